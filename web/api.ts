// What `runglass`, `runglass/slim` and `runglass/nowasm` all export.

export { ToolCancelled } from './session/errors.ts';
export type * from './session/options.ts';
export { createReducer } from './session/reducer.ts';
export { createSession } from './session/session.ts';
export type * from './session/snapshot.ts';
export type * from './session/types.ts';
export * from './views/markdown/index.ts';
