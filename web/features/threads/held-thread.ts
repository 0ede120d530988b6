// The session that an app holds for a thread. It outlives the stored session behind it, which is closed while the
// thread is idle, or after its core has trapped, and is opened from the store again when it is next used.
import { callPage } from '../../session/callbacks.ts';
import type { Snapshot } from '../../session/snapshot.ts';
import type { Session, Transition } from '../../session/types.ts';
import type { StoredSession } from './stored-session.ts';

export interface HeldThread {
  readonly session: Session;
  /** Absent while the thread rests. */
  awake(): StoredSession | undefined;
  wake(): StoredSession;
  /** Whether closing it now would lose nothing, and nobody is watching. */
  isIdle(): boolean;
  /** Frees its memory. The session keeps its last snapshot. */
  rest(): void;
  /** For good. With `stop`, a run that this tab leads is stopped first. */
  close(stop?: boolean): void;
}

const ENDED_RUNS = ['idle', 'done', 'interrupted', 'error'];

/** A pending confirmation, a reconnection and unsent feedback are not stored, so closing would lose them. */
function hasUnstoredWork({ run, connection, messages }: Snapshot): boolean {
  const owesFeedback = messages.some(({ feedback }) => feedback?.status && feedback.status !== 'sent');
  return Boolean(run.confirmation) || connection.status === 'reconnecting' || owesFeedback;
}

/** `first` is open already, and `reopen` opens the thread from the store. */
export function holdThread(first: StoredSession, reopen: () => StoredSession): HeldThread {
  const listeners = new Set<() => void>();
  let stored: StoredSession | undefined;
  /** What shows while the thread rests, and until it has loaded again. */
  let kept: { snapshot: Snapshot; transitions: Transition[] } | undefined;
  let closed = false;

  function announce(): void {
    for (const listener of [...listeners]) if (listeners.has(listener)) callPage(listener);
  }

  function attach(opened: StoredSession): StoredSession {
    stored = opened;
    opened.session.subscribe(() => kept || announce());
    const showIt = () => {
      if (stored !== opened || !kept) return;
      kept = undefined;
      announce();
    };
    opened.loaded.then(showIt, () => {});
    return opened;
  }

  const thread: HeldThread = {
    session: { ...first.session },
    awake: () => stored,
    wake: () => stored ?? attach(reopen()),
    isIdle() {
      if (!stored || kept || listeners.size > 0 || !stored.isAtRest()) return false;
      const snapshot = stored.session.getSnapshot();
      return ENDED_RUNS.includes(snapshot.run.status) && !hasUnstoredWork(snapshot);
    },
    rest() {
      if (!stored) return;
      const snapshot = stored.session.getSnapshot();
      // After a trap the core allows nothing, but here a message opens the thread again.
      const run = stored.hasFailed() ? { ...snapshot.run, allowed: ['send' as const] } : snapshot.run;
      kept ??= {
        snapshot: run === snapshot.run ? snapshot : { ...snapshot, run },
        transitions: stored.session.getTransitions(),
      };
      stored.close();
      stored = undefined;
      announce();
    },
    close(stop) {
      closed = true;
      listeners.clear();
      stored?.close(stop);
    },
  };

  const actions = thread.session as unknown as Record<string, (...args: unknown[]) => unknown>;
  for (const name of Object.keys(actions)) {
    actions[name] = (...args) =>
      closed && !stored ? Promise.resolve() : (thread.wake().session as unknown as typeof actions)[name]?.(...args);
  }
  Object.assign(thread.session, {
    getSnapshot: () => kept?.snapshot ?? thread.wake().session.getSnapshot(),
    getTransitions: () => kept?.transitions ?? thread.wake().session.getTransitions(),
    getTimings: () => stored?.session.getTimings(),
    subscribe(listener) {
      const own = () => listener();
      listeners.add(own);
      if (!closed) thread.wake();
      return () => void listeners.delete(own);
    },
    dispose() {
      closed = true;
      listeners.clear();
      stored?.session.dispose();
    },
  } satisfies Partial<Session>);
  attach(first);
  return thread;
}
