// All that threads on the server ask of storage.
import type { ThreadRow } from '../../features/threads/remote/contract.ts';
import type { Entry } from '../../features/threads/types.ts';

export type { Entry as ThreadEntry, ThreadRow };

export interface ThreadHead extends ThreadRow {
  /** That of its latest entry. */
  readonly revision: number;
  /** The lease of the server that is at work on it, if one is. */
  readonly leader?: string;
  readonly deleted?: boolean;
}

export interface ThreadChange {
  /** Its title counts only for a new thread. */
  row: ThreadRow;
  leader?: string;
  /** Its text is one line. */
  entry: Entry;
  /** Text for a search to find. Each replaces the thread's earlier passage with that key, which is above 0. */
  passages: [key: number, text: string][];
  /** It must outlive the machine, and not only the process. */
  flush?: boolean;
}

/** `entry` is the one that was just written, where the store has it at hand. */
export type HeadListener = (head: ThreadHead, entry?: Entry) => void;

/** An owner, an id and a title are any text, so a store must escape them. */
export interface ThreadTable {
  /** The head, and the entries with a revision above `after`, oldest first, as they all were at one moment. */
  read(owner: string, id: string, after: number): Promise<{ head: ThreadHead; entries: Entry[] } | undefined>;
  /**
   * In one transaction: gives false if the thread is deleted or the entry's revision is not the next, or else makes the
   * change. A whole entry takes the place of those before it. This is what keeps a stale server from writing.
   */
  write(owner: string, change: ThreadChange): Promise<boolean>;
  /** False if there is no such thread, or if `from` is given and is not its title. */
  rename(owner: string, id: string, title: string, from?: string): Promise<boolean>;
  /** Removes its entries, passages and title, and leaves a head that is `deleted`, even if there was none. */
  delete(owner: string, id: string): Promise<void>;
  /** The latest first. With `after`, those that come after that row. */
  list(owner: string, limit: number, after?: Pick<ThreadRow, 'id' | 'updatedAt'>): Promise<ThreadRow[]>;
  /** The latest threads in whose title and passages each of the words begins a word. They are in lower case. */
  search(owner: string, words: string[], limit: number): Promise<ThreadRow[]>;
  /** Calls `listener` after an owner's threads change, until the result is called. It may skip to the latest head. */
  watch(owner: string, listener: HeadListener): Promise<() => void>;
}

export const rowOf = ({ id, title, updatedAt, status, working }: ThreadRow): ThreadRow => ({
  id,
  title,
  updatedAt,
  status,
  working,
});

export const tombstone = (id: string): ThreadHead => ({
  id,
  title: '',
  updatedAt: 0,
  status: 'idle',
  working: false,
  revision: 0,
  deleted: true,
});

/** The head after a change, or nothing if the change must be refused. */
export function headAfter(head: ThreadHead | undefined, { row, leader, entry }: ThreadChange): ThreadHead | undefined {
  if (head?.deleted || entry.revision !== (head?.revision ?? 0) + 1) return;
  return { ...row, title: head?.title ?? row.title, revision: entry.revision, ...(leader && { leader }) };
}

export const mayRename = (head: ThreadHead | undefined, from?: string): head is ThreadHead =>
  head !== undefined && !head.deleted && (from ?? head.title) === head.title;

type Place = Pick<ThreadRow, 'id' | 'updatedAt'>;

const latestFirst = (a: Place, b: Place) => b.updatedAt - a.updatedAt || Number(b.id > a.id) - Number(b.id < a.id);

/** `list`, for a store that has all of an owner's rows at hand. */
export const pageOf = (rows: ThreadRow[], limit: number, after?: Place): ThreadRow[] =>
  rows
    .filter((row) => !after || latestFirst(after, row) < 0)
    .sort(latestFirst)
    .slice(0, limit)
    .map(rowOf);
