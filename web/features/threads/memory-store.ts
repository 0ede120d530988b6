import type { Entry, ThreadInfo, ThreadStore } from './types.ts';

/** Lasts as long as the page. */
export function memoryStore(): ThreadStore {
  const threads = new Map<string, { info: ThreadInfo; entries: Entry[] }>();
  return {
    list: async () => [...threads.values()].map(({ info }) => info),
    read: async (id, after) => threads.get(id)?.entries.filter(({ revision }) => revision > after) ?? [],
    async write(thread, entry) {
      const { info = thread, entries = [] } = threads.get(thread.id) ?? {};
      if (entry.revision !== (entries.at(-1)?.revision ?? 0) + 1) return false;
      if (entry.whole) entries.length = 0;
      entries.push(entry);
      threads.set(thread.id, { info: { ...thread, title: info.title }, entries });
      return true;
    },
    async rename(id, title) {
      const stored = threads.get(id);
      if (stored) stored.info = { ...stored.info, title };
    },
    delete: async (id) => void threads.delete(id),
  };
}
