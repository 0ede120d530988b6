export { indexedDbStore } from '../threads/indexed-db-store.ts';
export { memoryStore } from '../threads/memory-store.ts';
export { mountThreadList, mountThreads, type ThreadListOptions, type ThreadsViewOptions } from '../threads/mount.ts';
export type { ThreadListStrings } from '../threads/strings.ts';
export { createThreads } from '../threads/threads.ts';
export type * from '../threads/types.ts';
