// The same chat on a thread in IndexedDB, which it reads to open and writes as the answer comes.
import type { Session } from 'runglass';
import { mountChat } from 'runglass/dom';
import { createThreads, indexedDbStore, type Threads } from 'runglass/threads';
import type { Stage } from '../adapter.ts';
import { fillPage, options } from './chat.ts';

const store = indexedDbStore('bench');
let threads: Threads | undefined;

export async function keep({ stored }: Stage): Promise<void> {
  await threads?.dispose();
  if (stored) for (const entry of stored.entries) await store.write(stored.info, entry);
}

export default async function mount({ root, fetch, stored }: Stage) {
  threads = createThreads({ store, threadId: stored?.info.id, session: { url: '/api/chat', fetch } });
  await threads.ready;
  const session = stored ? (threads.getSnapshot().session as Session) : threads.create();
  // As `mountThreads` mounts it.
  mountChat(fillPage(root), session, { ...options, endFirst: true });
  return () => session.send('Question');
}
