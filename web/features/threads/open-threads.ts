// The threads that this page has opened. The least recently shown of the idle ones rest, so that memory follows what
// is in use and not all that was ever opened.
import type { Run } from '../../session/snapshot.ts';
import { type HeldThread, holdThread } from './held-thread.ts';
import type { StoredSession } from './stored-session.ts';

const IDLE_THREADS_MAX = 16;
const IDLE_BYTES_MAX = 64 * 2 ** 20;

export interface OpenThreadsHost {
  open(id: string, isNew: boolean): StoredSession;
  /** Whether the thread must stay awake, though it is idle. */
  isNeeded(id: string): boolean;
  statusChanged(): void;
  /** A resting thread could not be read when it was used again. */
  unreadable(id: string, error: unknown): void;
}

export interface OpenThreads {
  /** Opens it, or wakes it. */
  use(id: string, isNew?: boolean): HeldThread;
  has(id: string): boolean;
  awake(id: string): StoredSession | undefined;
  allAwake(): StoredSession[];
  runOf(id: string): Pick<Run, 'status' | 'working'> | undefined;
  /** Call when a thread may have become idle. */
  tidy(): void;
  close(id: string, stop?: boolean): void;
  closeAll(): void;
}

export function openThreads(host: OpenThreadsHost): OpenThreads {
  /** The least recently used first. */
  const awake = new Map<string, HeldThread>();
  /** Held weakly: a resting thread is collected unless the app still holds its session. */
  const resting = new Map<string, { thread: WeakRef<HeldThread>; status: Run['status'] }>();
  const find = (id: string) => awake.get(id) ?? resting.get(id)?.thread.deref();

  function rest(id: string, thread: HeldThread): void {
    awake.delete(id);
    resting.set(id, { thread: new WeakRef(thread), status: thread.session.getSnapshot().run.status });
    thread.rest();
  }

  function restIdleThreads(): void {
    let count = 0;
    let bytes = 0;
    for (const [id, thread] of [...awake].reverse()) {
      if (host.isNeeded(id) || !thread.isIdle()) continue;
      const size = thread.awake()?.memory() ?? 0;
      if (count >= IDLE_THREADS_MAX || bytes + size > IDLE_BYTES_MAX) rest(id, thread);
      else [count, bytes] = [count + 1, bytes + size];
    }
  }

  const tidy = () => queueMicrotask(restIdleThreads);

  function open(id: string, isNew: boolean): StoredSession {
    const stored = host.open(id, isNew);
    let status: string | undefined;
    stored.session.subscribe(() => {
      const before = status;
      status = stored.session.getSnapshot().run.status;
      if (status !== before) host.statusChanged();
      if (status !== before) tidy();
      if (stored.hasFailed()) queueMicrotask(() => restIfOpen(id, stored));
    });
    return stored;
  }

  function restIfOpen(id: string, stored: StoredSession): void {
    const thread = awake.get(id);
    if (thread?.awake() === stored) rest(id, thread);
  }

  function reopen(id: string): StoredSession {
    const stored = open(id, false);
    awake.set(id, find(id) as HeldThread);
    resting.delete(id);
    stored.loaded.catch((error) => {
      restIfOpen(id, stored);
      host.unreadable(id, error);
    });
    return stored;
  }

  function close(id: string, stop?: boolean): void {
    find(id)?.close(stop);
    awake.delete(id);
    resting.delete(id);
  }

  return {
    use(id, isNew = false) {
      const before = awake.get(id)?.awake();
      if (before?.hasFailed()) restIfOpen(id, before);
      const known = find(id);
      known?.wake();
      const thread = known ?? holdThread(open(id, isNew), () => reopen(id));
      resting.delete(id);
      awake.delete(id);
      awake.set(id, thread);
      return thread;
    },
    has: (id) => awake.has(id) || resting.has(id),
    awake: (id) => awake.get(id)?.awake(),
    allAwake: () => [...awake.values()].flatMap((thread) => thread.awake() ?? []),
    runOf(id) {
      const status = resting.get(id)?.status;
      return status ? { status, working: false } : awake.get(id)?.session.getSnapshot().run;
    },
    tidy,
    close,
    closeAll() {
      for (const id of [...awake.keys(), ...resting.keys()]) close(id);
    },
  };
}
