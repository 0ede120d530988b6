// The list of threads, and a session for each that this page has opened.
import { callPage } from '../../session/callbacks.ts';
import { messageOf } from '../../session/errors.ts';
import { randomId } from '../../session/reducer.ts';
import type { Session } from '../../session/types.ts';
import { unnamed } from '../../session/unnamed.ts';
import { browserHome } from './browser-home.ts';
import { deferredServerHome } from './deferred-home.ts';
import { toFile } from './files.ts';
import type { HeldThread } from './held-thread.ts';
import { type HomeHost, requireStoringCore, WHOLE_LIST } from './home.ts';
import { memoryStore } from './memory-store.ts';
import { openThreads } from './open-threads.ts';
import { asTitle, firstWords } from './title.ts';
import type { ListedThread, Problem, ThreadInfo, Threads, ThreadsOptions, ThreadsSnapshot } from './types.ts';

/**
 * Gets, or sets, the id of the thread that this tab shows, or of its blank one. Where sessionStorage is forbidden, a
 * reload shows the latest.
 */
function tabsThread(which: 'thread' | 'blank', storeName: string | undefined, id?: string): string | null | undefined {
  try {
    if (storeName === undefined) return;
    const key = `runglass:${which}:${storeName}`;
    if (id !== undefined) sessionStorage.setItem(key, id);
    return sessionStorage.getItem(key);
  } catch {
    return;
  }
}

export function createThreads<Metadata = unknown>(options: ThreadsOptions<Metadata>): Threads<Metadata>;
export function createThreads(options: ThreadsOptions): Threads {
  requireStoringCore();
  const { server, store, session: sessionOptions = {} } = options;
  if (server === undefined ? !options.session : typeof server !== 'string' || !server || store) {
    throw new TypeError('Runglass: createThreads() needs a `session`, or the URL of a `server` and no `store`.');
  }
  const optionsFor = (id: string) => (typeof sessionOptions === 'function' ? sessionOptions(id) : sessionOptions);
  const infos = new Map<string, ListedThread>();
  const opened = openThreads({
    open: (id, isNew) => home.open(id, isNew),
    // A thread with no message is in no store.
    isNeeded: (id) => id === current.currentId || !infos.has(id),
    statusChanged: publish,
    unreadable: (id, error) => report(id, { code: 'unreadable', message: messageOf(error) }),
  });
  const problems = new Map<string, Problem>();
  const listeners = new Set<() => void>();
  const lifetime = new AbortController();
  let current: Pick<ThreadsSnapshot, 'currentId' | 'session'> = {};
  /** The thread that `create` made last. Until it has a message it is shown again, with its draft, also after a reload. */
  let blankId: string;
  let snapshot: ThreadsSnapshot = { threads: [], problems: [] };

  const latestFirst = () => [...infos.values()].sort((a, b) => b.updatedAt - a.updatedAt);

  function listed(info: ListedThread): ListedThread {
    const run = opened.runOf(info.id);
    if (info.waiting && (!run || run.status === 'idle')) return { ...info, status: info.waiting, working: false };
    return run ? { status: run.status, working: run.working, ...info } : info;
  }

  function publish(): void {
    if (infos.has(blankId)) setBlank('');
    const more = home.hasMore?.() && { hasMore: true };
    const refusal = home.refusesImports?.() && { refusesImports: true };
    snapshot = {
      ...current,
      ...more,
      ...refusal,
      threads: latestFirst().map(listed),
      problems: [...problems.values()],
    };
    for (const listener of [...listeners]) callPage(listener);
  }

  function report(id: string, problem?: Omit<Problem, 'threadId'>): void {
    if (problems.get(id)?.code === problem?.code) return;
    if (problem) problems.set(id, { ...problem, threadId: id === WHOLE_LIST ? undefined : id });
    else problems.delete(id);
    publish();
  }

  const host: HomeHost = {
    optionsFor,
    infos,
    publish,
    report(id, problem) {
      report(id, problem);
      opened.tidy();
    },
    used(id, session) {
      const title = infos.get(id)?.title ?? asTitle(firstWords(session.getSnapshot()));
      infos.set(id, { id, title, updatedAt: Date.now() });
      publish();
    },
    forget: (id) => void forget(id),
    awake: opened.awake,
  };
  const home = server ? deferredServerHome(server, host) : browserHome(store ?? memoryStore(), host);
  blankId = tabsThread('blank', home.name) ?? '';

  function setBlank(id: string): void {
    blankId = id;
    tabsThread('blank', home.name, id);
  }

  async function load(id: string): Promise<HeldThread> {
    const wasOpened = opened.has(id);
    const thread = opened.use(id);
    try {
      await thread.wake().loaded;
    } catch (error) {
      if (!wasOpened) opened.close(id);
      throw error;
    }
    return thread;
  }

  function show(currentId: string, session?: Session): void {
    // A thread that could not be read is a problem only while it is the one on screen.
    if (current.currentId && !opened.awake(current.currentId)) problems.delete(current.currentId);
    current = { currentId, session };
    tabsThread('thread', home.name, currentId);
    opened.tidy();
    publish();
  }

  function create(): Session {
    // One from before a reload is read like any other, since a copy of this tab may have used it.
    const isNew = !blankId || infos.has(blankId);
    if (isNew) setBlank(randomId());
    const { session } = opened.use(blankId, isNew);
    if (home.name === undefined) unnamed.set(session, 'threads');
    show(blankId, session);
    return session;
  }

  async function open(id: string): Promise<Session | undefined> {
    if (id === current.currentId && current.session && opened.awake(id)?.hasFailed() === false) return current.session;
    show(id);
    let thread: HeldThread;
    try {
      thread = await load(id);
    } catch (error) {
      if (current.currentId === id) report(id, { code: 'unreadable', message: messageOf(error) });
      return;
    }
    if (current.currentId === id) show(id, thread.session);
    return thread.session;
  }

  async function openOrCreate(id = latestFirst()[0]?.id): Promise<void> {
    if (id) await open(id);
    else create();
  }

  async function forget(id: string): Promise<void> {
    if (id === blankId) setBlank('');
    opened.close(id, true);
    infos.delete(id);
    problems.delete(id);
    if (current.currentId === id) await openOrCreate();
    else publish();
  }

  function infoOf(id: string): ThreadInfo {
    const info = infos.get(id);
    if (!info) throw new Error('There is no thread with that id.');
    return info;
  }

  async function begin(): Promise<void> {
    await home.readList();
    if (current.currentId || lifetime.signal.aborted) return;
    await openOrCreate(options.threadId ?? tabsThread('thread', home.name) ?? undefined);
  }

  const flush = () => Promise.all(opened.allAwake().map((thread) => thread.flush()));
  globalThis.document?.addEventListener('visibilitychange', flush, { signal: lifetime.signal });

  return {
    ready: begin(),
    getSnapshot: () => snapshot,
    subscribe(listener) {
      const own = () => listener();
      listeners.add(own);
      return () => void listeners.delete(own);
    },
    create,
    open,
    loadMore: async () => home.loadMore?.(),
    search: async (words) => (await home.search(words)).map(listed),
    async rename(id, title) {
      if (!server) infoOf(id);
      await home.rename(id, title);
      if (infos.has(id)) infos.set(id, { ...infoOf(id), title });
      publish();
    },
    async delete(id) {
      await home.delete(id);
      await forget(id);
    },
    async export(id) {
      if (!home.copy) infoOf(id);
      const thread = await load(id);
      const entry = home.copy ? await home.copy(id) : thread.wake().copy();
      opened.tidy();
      if (!entry) throw new Error(problems.get(id)?.message);
      return toFile(infoOf(id), entry);
    },
    async import(file) {
      const info = await home.import(file);
      infos.set(info.id, info);
      // It may have been open as an empty thread, by its id.
      opened.close(info.id);
      if (current.currentId === info.id) show(info.id);
      await open(info.id);
      return info.id;
    },
    async dispose() {
      lifetime.abort();
      listeners.clear();
      await flush();
      opened.closeAll();
      home.close();
    },
  };
}
