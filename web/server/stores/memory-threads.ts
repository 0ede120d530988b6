import { matches } from '../../features/threads/words.ts';
import { Watchers } from '../store.ts';
import {
  headAfter,
  mayRename,
  pageOf,
  type ThreadEntry,
  type ThreadHead,
  type ThreadTable,
  tombstone,
} from '../threads/table.ts';

interface Kept {
  head: ThreadHead;
  entries: ThreadEntry[];
  passages: Map<number, string>;
}

export function memoryThreads(): ThreadTable {
  const owners = new Map<string, Map<string, Kept>>();
  const watchers = new Watchers<[ThreadHead, ThreadEntry?]>();
  const find = (owner: string, id: string) => owners.get(owner)?.get(id);
  const living = (owner: string) => [...(owners.get(owner)?.values() ?? [])].filter(({ head }) => !head.deleted);
  const headsOf = (threads: Kept[]) => threads.map(({ head }) => head);

  function keep(owner: string, thread: Kept, entry?: ThreadEntry): true {
    owners.set(owner, (owners.get(owner) ?? new Map()).set(thread.head.id, thread));
    watchers.notify(owner, thread.head, entry);
    return true;
  }

  return {
    async read(owner, id, after) {
      const thread = find(owner, id);
      return thread && { head: thread.head, entries: thread.entries.filter(({ revision }) => revision > after) };
    },
    async write(owner, change) {
      const { head: before, entries = [], passages = new Map() } = find(owner, change.row.id) ?? {};
      const head = headAfter(before, change);
      if (!head) return false;
      if (change.entry.whole) entries.length = 0;
      entries.push(change.entry);
      for (const [key, text] of change.passages) passages.set(key, text);
      return keep(owner, { head, entries, passages }, change.entry);
    },
    async rename(owner, id, title, from) {
      const thread = find(owner, id);
      return mayRename(thread?.head, from) && keep(owner, { ...thread, head: { ...thread.head, title } });
    },
    delete: async (owner, id) => void keep(owner, { head: tombstone(id), entries: [], passages: new Map() }),
    list: async (owner, limit, after) => pageOf(headsOf(living(owner)), limit, after),
    async search(owner, words, limit) {
      const found = living(owner).filter(({ head, passages }) => matches(words, [head.title, ...passages.values()]));
      return pageOf(headsOf(found), limit);
    },
    watch: watchers.watch,
  };
}
