// The list of threads, and a session for each that this page has opened.
import { callPage } from '../../session/callbacks.ts';
import { messageOf } from '../../session/errors.ts';
import { randomId } from '../../session/reducer.ts';
import type { Session } from '../../session/types.ts';
import { core } from '../../wasm/core.ts';
import { fallBackToInlinedCore } from '../../wasm/inlined.ts';
import { fromFile, toFile } from './files.ts';
import type { HeldThread } from './held-thread.ts';
import { memoryStore } from './memory-store.ts';
import { openThreads } from './open-threads.ts';
import { openStoredSession, type StoredSessionHost } from './stored-session.ts';
import { joinTabs, type Notice } from './tabs.ts';
import type { ListedThread, Problem, ThreadInfo, Threads, ThreadsOptions, ThreadsSnapshot } from './types.ts';

const TITLE_LENGTH = 80;
const WHOLE_LIST = '';

function titleOf(session: Session): string {
  const texts = session.getSnapshot().messages[0]?.parts.map((part) => {
    if (part.type === 'text') return part.text;
    return part.type === 'file' ? part.filename : undefined;
  });
  const words = (texts?.find(Boolean) ?? '').trim().slice(0, 2 * TITLE_LENGTH);
  return [...words.replace(/\s+/g, ' ')].slice(0, TITLE_LENGTH).join('');
}

/** Gets, or sets, the thread that this tab shows. Where sessionStorage is forbidden, a reload shows the latest. */
function tabsThread(storeName: string | undefined, id?: string): string | null | undefined {
  try {
    if (storeName === undefined) return;
    const key = `runglass:thread:${storeName}`;
    if (id) sessionStorage.setItem(key, id);
    return sessionStorage.getItem(key);
  } catch {
    return;
  }
}

export function createThreads(options: ThreadsOptions): Threads {
  fallBackToInlinedCore();
  if (!core().canStore()) {
    throw new Error("Runglass: one protocol's wasm file keeps no threads. Give init() runglass/runglass.wasm.");
  }
  const { store = memoryStore(), session: sessionOptions } = options;
  const optionsFor = (id: string) => (typeof sessionOptions === 'function' ? sessionOptions(id) : sessionOptions);
  const infos = new Map<string, ThreadInfo>();
  const opened = openThreads({
    open: (id, isNew) => openStoredSession(id, optionsFor(id), sessionHost, isNew),
    // A thread with no message is in no store.
    isNeeded: (id) => id === current.currentId || !infos.has(id),
    statusChanged: publish,
    unreadable: (id, error) => report(id, { code: 'unreadable', message: messageOf(error) }),
  });
  const problems = new Map<string, Problem>();
  const listeners = new Set<() => void>();
  const tabs = joinTabs(store.name, hear);
  const lifetime = new AbortController();
  let current: Pick<ThreadsSnapshot, 'currentId' | 'session'> = {};
  /** The thread that `create` made last. It is shown again, in place of another new one, until it has a message. */
  let blankId = '';
  let snapshot: ThreadsSnapshot = { threads: [], problems: [] };

  const latestFirst = () => [...infos.values()].sort((a, b) => b.updatedAt - a.updatedAt);

  function listed(info: ThreadInfo): ListedThread {
    const run = opened.runOf(info.id);
    return run ? { ...info, status: run.status, working: run.working } : info;
  }

  function publish(): void {
    snapshot = { ...current, threads: latestFirst().map(listed), problems: [...problems.values()] };
    for (const listener of [...listeners]) callPage(listener);
  }

  function report(id: string, problem?: Omit<Problem, 'threadId'>): void {
    if (problems.get(id)?.code === problem?.code) return;
    if (problem) problems.set(id, { ...problem, threadId: id || undefined });
    else problems.delete(id);
    publish();
  }

  const sessionHost: StoredSessionHost = {
    store,
    tabs,
    report(id, problem) {
      report(id, problem);
      opened.tidy();
    },
    info: (id) => infos.get(id),
    used(id, session) {
      infos.set(id, { id, title: infos.get(id)?.title ?? titleOf(session), updatedAt: Date.now() });
      publish();
    },
  };

  async function readList(): Promise<void> {
    try {
      for (const info of await store.list()) infos.set(info.id, info);
      problems.delete(WHOLE_LIST);
    } catch (error) {
      problems.set(WHOLE_LIST, { code: 'unlisted', message: messageOf(error) });
    }
    publish();
  }

  function hear(notice: Notice): void {
    const isNews = notice.type === 'saved' && notice.updatedAt !== infos.get(notice.id)?.updatedAt;
    if (isNews || notice.type === 'renamed') void readList();
    if (notice.type === 'deleted') void forget(notice.id);
    opened.awake(notice.id)?.hear(notice);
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
    tabsThread(store.name, currentId);
    opened.tidy();
    publish();
  }

  function create(): Session {
    if (infos.has(blankId) || !opened.has(blankId)) blankId = randomId();
    const { session } = opened.use(blankId, true);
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
    await readList();
    if (current.currentId || lifetime.signal.aborted) return;
    await openOrCreate(options.threadId ?? tabsThread(store.name) ?? undefined);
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
    async rename(id, title) {
      infoOf(id);
      await store.rename(id, title);
      infos.set(id, { ...infoOf(id), title });
      tabs.tell({ type: 'renamed', id });
      publish();
    },
    async delete(id) {
      await store.delete(id);
      tabs.tell({ type: 'deleted', id });
      await forget(id);
    },
    async export(id) {
      const info = infoOf(id);
      const entry = (await load(id)).wake().copy();
      opened.tidy();
      if (!entry) throw new Error(problems.get(id)?.message);
      return toFile(info, entry);
    },
    async import(file) {
      const [info, entry] = await fromFile(file, optionsFor);
      if (infos.has(info.id) || !(await store.write(info, entry))) throw new Error('That thread is already here.');
      infos.set(info.id, info);
      tabs.tell({ type: 'saved', id: info.id, updatedAt: info.updatedAt });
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
      tabs.close();
    },
  };
}
