import type { SnapshotSource } from './types.ts';

/**
 * The sessions whose thread id is random and stored nowhere, so that a reload will not find it again. Each has a name
 * that the next page load gives to its successor.
 */
export const unnamed = new WeakMap<SnapshotSource, string>();
