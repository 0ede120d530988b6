/** A store of threads that outlives one `createThreads`, as a browser's database outlives a page. */
export function mapStore() {
  const threads = new Map();
  return {
    list: async () => [...threads.values()].map(({ info }) => info),
    read: async (id, after) => threads.get(id)?.entries.filter(({ revision }) => revision > after) ?? [],
    async write(info, entry) {
      const entries = threads.get(info.id)?.entries ?? [];
      if (entry.revision !== (entries.at(-1)?.revision ?? 0) + 1) return false;
      threads.set(info.id, { info, entries: entry.whole ? [entry] : [...entries, entry] });
      return true;
    },
    rename: async () => {},
    delete: async (id) => void threads.delete(id),
  };
}
