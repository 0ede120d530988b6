import { type Store, Watchers } from '../store.ts';
import { memoryThreads } from './memory-threads.ts';

/** Keeps nothing past the process: for tests, and for a backend that runs in a page. One server uses it. */
export function memoryStore(): Store {
  return {
    shared: false,
    threads: memoryThreads(),
    open(_kind, { keepMs }) {
      // In the order of the last append, so that expired logs are at the front.
      const logs = new Map<string, { records: string[]; expires: number }>();
      const watchers = new Watchers();
      const sweep = () => {
        for (const [id, { expires }] of logs) {
          if (expires > Date.now()) break;
          logs.delete(id);
        }
      };
      return {
        async append(id, added) {
          sweep();
          const records = logs.get(id)?.records ?? [];
          records.push(...added);
          logs.delete(id);
          logs.set(id, { records, expires: Date.now() + keepMs });
          watchers.notify(id);
        },
        async read(id, cursor) {
          sweep();
          const records = logs.get(id)?.records.slice(cursor) ?? [];
          return { records, cursor: cursor + records.length };
        },
        watch: watchers.watch,
        delete: async (id) => void logs.delete(id),
      };
    },
  };
}
