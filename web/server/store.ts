// All that the kit asks of storage: append-only logs that every server sees in the same order, and a table of
// threads.
import type { ThreadTable } from './threads/table.ts';

export interface Store {
  /**
   * False if another server of the app may have a store of its own, as with files or memory. Then a run that is not
   * in this one may be in another, and the kit does not confirm its stop.
   */
  readonly shared?: boolean;
  /** The logs of one kind. `kind` is a lower-case word. */
  open(kind: string, options: LogOptions): Logs;
  /** Without it, the kit keeps no threads. */
  readonly threads?: ThreadTable;
}

export interface LogOptions {
  /** A log expires this long after its last append. May be `Infinity`. */
  keepMs: number;
  /** An append must outlive the machine, and not only the process. */
  flush?: boolean;
  /** A store that can lose what it has accepted must say so in `Page.losses`. */
  reportsLosses?: boolean;
}

export interface Page {
  records: string[];
  /** Where the next read goes on. The first starts at 0. */
  cursor: number;
  losses?: Losses;
}

/** From a store that a restart or a failover can take back to an earlier state. */
export interface Losses {
  /** Changes each time that may have happened. */
  epoch: string;
  /** The indexes of this page's records after which others may be missing. */
  after: number[];
  /** It may have happened within `keepMs`, so a whole log may be missing. */
  recent: boolean;
}

/** An `id` is any text, so a store must escape it. A record is one line of JSON. */
export interface Logs {
  append(id: string, records: string[]): Promise<void>;
  read(id: string, cursor: number): Promise<Page>;
  /** Calls `listener` after appends, until the result is called. A missed call only delays the reader. */
  watch(id: string, listener: () => void): Promise<() => void>;
  /** Removes a log at once. A store that has `threads` needs it. */
  delete?(id: string): Promise<void>;
}

/** The listeners of a store whose appends happen in this process. */
export class Watchers<News extends unknown[] = []> {
  readonly #byId = new Map<string, Set<(...news: News) => void>>();

  readonly watch = async (id: string, listener: (...news: News) => void): Promise<() => void> => {
    const listeners = this.#byId.get(id) ?? new Set();
    this.#byId.set(id, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#byId.delete(id);
    };
  };

  /** Those that have a listener. */
  ids(): string[] {
    return [...this.#byId.keys()];
  }

  notify(id: string, ...news: News): void {
    for (const listener of this.#byId.get(id) ?? []) listener(...news);
  }
}
