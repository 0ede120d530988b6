import type { SessionOptions } from '../../session/options.ts';
import type { RunStatus } from '../../session/snapshot.ts';
import type { Session } from '../../session/types.ts';

export interface ThreadInfo {
  readonly id: string;
  readonly title: string;
  /** When its latest request was made, in epoch milliseconds. */
  readonly updatedAt: number;
  /** In a browser's store: present if the thread waits for the user. */
  readonly waiting?: 'awaiting_approval' | 'awaiting_input';
}

export interface Entry {
  /** 1 for a thread's first entry, and one more for each after it. */
  readonly revision: number;
  readonly text: string;
  /** It holds the whole thread, and takes the place of the earlier entries. */
  readonly whole: boolean;
}

/** A list of entries for each thread. Any method may reject. */
export interface ThreadStore {
  /** Tabs whose stores have one name share their threads. Leave it out for a store that is this page's alone. */
  readonly name?: string;
  list(): Promise<ThreadInfo[]>;
  /** The entries with a revision above `after`, oldest first. */
  read(id: string, after: number): Promise<Entry[]>;
  /**
   * In one transaction: gives false unless the entry's revision is the next, or else adds it and sets `updatedAt`
   * and `waiting`. The title counts only for a new thread.
   */
  write(thread: ThreadInfo, entry: Entry): Promise<boolean>;
  rename(id: string, title: string): Promise<void>;
  delete(id: string): Promise<void>;
}

export interface Problem {
  readonly code:
    | 'full'
    | 'not_saved'
    | 'conflict'
    | 'unreadable'
    | 'unlisted'
    | 'offline'
    | 'signed_out'
    | 'refused'
    | 'behind';
  /** What the store, the server or the core said. */
  readonly message: string;
  readonly threadId?: string;
}

export interface ListedThread extends ThreadInfo {
  /** A server gives both for every thread. Otherwise only a wait for the user is known before this page has opened it. */
  readonly status?: RunStatus;
  readonly working?: boolean;
}

export interface ThreadsSnapshot<Metadata = unknown> {
  /** The latest first. A new thread is listed with its first message. */
  readonly threads: readonly ListedThread[];
  /** Whether `loadMore` would list more. */
  readonly hasMore?: boolean;
  /** The server takes no thread from a page, so a list should not offer to import one. */
  readonly refusesImports?: boolean;
  readonly currentId?: string;
  /** The current thread's. Absent while it loads, or if it cannot be read. */
  readonly session?: Session<Metadata>;
  /** Each goes away once it is over. */
  readonly problems: readonly Problem[];
}

export type ThreadSessionOptions<Metadata = unknown> = Omit<SessionOptions<Metadata>, 'threadId' | 'messages'>;

export interface ThreadsOptions<Metadata = unknown> {
  /** With a `server` it is optional, and a function is also called with an empty id, for the requests' own options. */
  session?: ThreadSessionOptions<Metadata> | ((threadId: string) => ThreadSessionOptions<Metadata>);
  /** The URL of a server kit that keeps the threads. It takes the place of `store`, and of the session's routes. */
  server?: string;
  /** Without one, threads last as long as the page. */
  store?: ThreadStore;
  /** The thread to begin with. By default the one that this tab showed last, or else the latest. */
  threadId?: string;
}

export interface Threads<Metadata = unknown> {
  subscribe(listener: () => void): () => void;
  getSnapshot(): ThreadsSnapshot<Metadata>;
  /** Resolves once the list and the first thread have loaded, or failed to. */
  readonly ready: Promise<void>;
  /** Shows an empty thread. */
  create(): Session<Metadata>;
  /** The thread that showed goes on with its run. Gives nothing if this one cannot be read: see `problems`. */
  open(id: string): Promise<Session<Metadata> | undefined>;
  /** This and the next five reject if they fail, and then change nothing. It lists the next page, if there is one. */
  loadMore(): Promise<void>;
  /** The latest threads in whose title or text each of the words begins a word. */
  search(words: string): Promise<ListedThread[]>;
  rename(id: string, title: string): Promise<void>;
  /** Stops its run too. */
  delete(id: string): Promise<void>;
  /** The thread as the text of a JSON file. */
  export(id: string): Promise<string>;
  /** Adds an exported thread, and gives its id. */
  import(file: Blob | string): Promise<string>;
  /** Saves what is unsaved, and lets go of every thread. Runs go on in the backend. */
  dispose(): Promise<void>;
}
