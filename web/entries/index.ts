export * from '../markdown/index.ts';
export type * from '../session/options.ts';
export type * from '../session/snapshot.ts';
export type * from '../session/types.ts';
