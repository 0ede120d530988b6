export { createDevtools } from '../devtools/devtools.ts';
export { LogError } from '../devtools/log.ts';
export { mountDevtoolsPanel } from '../devtools/panel.ts';
export type * from '../devtools/types.ts';
