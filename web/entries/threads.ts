export { type AttachOptions, attachSession } from '../features/threads/attach.ts';
export { indexedDbStore } from '../features/threads/indexed-db-store.ts';
export { mountThreadList, type ThreadListOptions } from '../features/threads/list-view.ts';
export { memoryStore } from '../features/threads/memory-store.ts';
export { mountThreads, type ThreadsViewOptions } from '../features/threads/mount.ts';
export type { ThreadListStrings } from '../features/threads/strings.ts';
export { createThreads } from '../features/threads/threads.ts';
export type * from '../features/threads/types.ts';
