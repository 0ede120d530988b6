export { createDevtools } from '../devtools/devtools.ts';
export { LogError } from '../devtools/log.ts';
export type * from '../devtools/types.ts';
