export { createDevtools } from '../dev/devtools/devtools.ts';
export { LogError } from '../dev/devtools/log.ts';
export { mountDevtoolsPanel } from '../dev/devtools/panel.ts';
export type * from '../dev/devtools/types.ts';
