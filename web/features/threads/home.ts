// Where threads live: in a store that the page writes, or on a server that leads them.
import type { Session } from '../../session/types.ts';
import { core } from '../../wasm/core.ts';
import { fallBackToInlinedCore } from '../../wasm/inlined.ts';
import type { StoredSession } from './stored-session.ts';
import type { ListedThread, Problem, ThreadInfo, ThreadSessionOptions } from './types.ts';

/** A problem with this in place of a thread's id is the list's, or the connection's. */
export const WHOLE_LIST = '';

export function requireStoringCore(): void {
  fallBackToInlinedCore();
  if (!core().canStore()) {
    throw new Error("Runglass: one protocol's wasm file keeps no threads. Give init() runglass/runglass.wasm.");
  }
}

/** What a home needs from the list that shows it. */
export interface HomeHost {
  optionsFor(id: string): ThreadSessionOptions;
  /** The listed threads. Call `publish` after changing them. */
  infos: Map<string, ListedThread>;
  publish(): void;
  /** The thread is about to make a request. */
  used(id: string, session: Pick<Session, 'getSnapshot'>): void;
  /** Called with no problem once it is over. */
  report(id: string, problem?: Omit<Problem, 'threadId'>): void;
  /** It has been deleted elsewhere. */
  forget(id: string): void;
  awake(id: string): StoredSession | undefined;
}

export interface Home {
  /** The same in tabs that share their threads. */
  readonly name?: string;
  open(id: string, isNew: boolean): StoredSession;
  /** Resolves once the list has loaded, or failed to. */
  readList(): Promise<void>;
  /** These two are for a list that comes in pages. */
  hasMore?(): boolean;
  loadMore?(): Promise<void>;
  refusesImports?(): boolean;
  search(words: string): Promise<ListedThread[]>;
  rename(id: string, title: string): Promise<void>;
  delete(id: string): Promise<void>;
  /** One whole entry. Without this, the thread's own session gives it. */
  copy?(id: string): Promise<string>;
  import(file: Blob | string): Promise<ThreadInfo>;
  close(): void;
}
