// The chat beside a list of stored threads.
import 'runglass/styles.css';
import 'runglass/threads.css';
import { createThreads, memoryStore, mountThreads } from 'runglass/threads';
import type { Mount } from './adapter.ts';

export const besideList =
  (length: number): Mount =>
  async ({ root, fetch }) => {
    const rows = Array.from({ length }, (_, n) => ({ id: `t${n}`, title: `Thread ${n}`, updatedAt: 1e12 - n * 1e7 }));
    const store = { ...memoryStore(), list: async () => rows };
    const threads = createThreads({ store, session: { url: '/api/chat', fetch } });
    await threads.ready;
    const session = threads.create();
    root.style.height = '100vh';
    mountThreads(root, threads);
    return () => session.send('Question');
  };
