// A session whose thread is in a store. Of the tabs that have it open, the one with its lock leads: it alone reduces,
// makes requests and writes. The others show what it saves, and hand it their user's actions or take over its lock.
import { messageOf } from '../../session/errors.ts';
import { randomId } from '../../session/reducer.ts';
import { openSession } from '../../session/session.ts';
import type { Session, UserAction } from '../../session/types.ts';
import { createSaver } from './saver.ts';
import type { Notice, Tabs } from './tabs.ts';
import type { Problem, ThreadInfo, ThreadSessionOptions, ThreadStore } from './types.ts';

/** What a stored session needs from the list of threads that opened it. */
export interface StoredSessionHost {
  store: ThreadStore;
  tabs: Tabs;
  info(id: string): ThreadInfo | undefined;
  /** The thread is about to make a request. */
  used(id: string, session: Session): void;
  saved(id: string, waiting: ThreadInfo['waiting']): void;
  report(id: string, problem?: Omit<Problem, 'threadId'>): void;
}

export interface StoredSession {
  readonly session: Session;
  /** Rejects if the thread cannot be read. */
  readonly loaded: Promise<void>;
  hear?(notice: Notice): void;
  copy(): string;
  /** Whether all is saved, and no request, tool or action is under way. */
  isAtRest(): boolean;
  /** Whether its core has trapped. */
  hasFailed(): boolean;
  /** The bytes that the core holds for it. */
  memory(): number;
  flush(): Promise<unknown>;
  /** With `stop`, a run that this tab leads is stopped first. */
  close(stop?: boolean): void;
}

/** A user's action that this tab has asked the leading tab to perform. Notices name it by a random id, its ticket. */
interface DelegatedAction {
  action: UserAction;
  /** The leader has begun it, so it must not be performed again if another tab comes to lead. */
  taken: boolean;
  finish(): void;
}

export function openStoredSession(
  id: string,
  options: ThreadSessionOptions,
  host: StoredSessionHost,
  isNew: boolean,
): StoredSession {
  const { tabs } = host;
  const closing = new AbortController();
  const delegated = new Map<string, DelegatedAction>();
  const ticketsTaken = new Set<string>();
  let leading = false;
  let unlock: (() => void) | undefined;

  const { session, runner, engine, perform } = openSession(
    {
      ...options,
      threadId: id,
      messages: undefined,
      onInput(input) {
        if (leading) saver.changed('action' in input);
        return options.onInput?.(input);
      },
    },
    {
      route: (action) => (leading || closing.signal.aborted ? perform(action) : delegate(action)),
      beforeEffect(effect, signal) {
        host.used(id, session);
        return saver.beforeEffect(effect, signal);
      },
    },
  );

  const saver = createSaver(id, host.store, {
    info() {
      const info = leading ? host.info(id) : undefined;
      if (!info) return;
      const { status, working } = session.getSnapshot().run;
      const waits = !working && (status === 'awaiting_approval' || status === 'awaiting_input');
      return { id, title: info.title, updatedAt: info.updatedAt, ...(waits && { waiting: status }) };
    },
    isWorking: () => session.getSnapshot().run.working,
    load(entry) {
      runner.dispatch({ type: 'load', entry });
      if (engine.fault()) throw new Error(engine.fault());
    },
    save: engine.save,
    saved({ updatedAt, waiting }) {
      host.saved(id, waiting);
      tabs.tell({ type: 'saved', id, updatedAt, waiting });
    },
    report: (problem) => host.report(id, problem),
  });

  const catchUp = () =>
    saver.catchUp().catch((error) => host.report(id, { code: 'unreadable', message: messageOf(error) }));

  function delegate(action: UserAction): Promise<void> {
    return new Promise((finish) => {
      const ticket = randomId();
      delegated.set(ticket, { action, taken: false, finish });
      tabs.tell({ type: 'action', id, ticket, action });
    });
  }

  function lead(): void {
    leading = true;
    runner.dispatch({ type: 'lead' });
    tabs.tell({ type: 'leading', id });
    for (const { action, taken, finish } of delegated.values()) {
      if (taken) finish();
      else void perform(action).then(finish);
    }
    const looksForRun = delegated.size === 0 && options.resumeOnLoad !== false;
    delegated.clear();
    if (looksForRun && session.getSnapshot().messages.length > 0) void perform({ type: 'resume' });
  }

  async function awaitLock(): Promise<void> {
    unlock = await tabs.lock(id, closing.signal);
    if (leading) return;
    await catchUp();
    if (engine.fault()) unlock();
    else if (!closing.signal.aborted) lead();
  }

  function follow(): void {
    leading = false;
    runner.dispatch({ type: 'follow' });
  }

  /** A thread at rest goes to the tab where the user is, since that is where its page tools should run. */
  async function serve(ticket: string, action: UserAction): Promise<void> {
    if (ticketsTaken.has(ticket)) return;
    if (unlock && runner.isIdle() && saver.isSaved() && !session.getSnapshot().run.working) {
      follow();
      unlock();
      unlock = undefined;
      return awaitLock();
    }
    ticketsTaken.add(ticket);
    tabs.tell({ type: 'taken', id, ticket });
    await perform(action);
    await saver.flush();
    tabs.tell({ type: 'done', id, ticket });
  }

  function hearAsFollower(notice: Notice): void {
    const asked = 'ticket' in notice ? delegated.get(notice.ticket) : undefined;
    if (notice.type === 'saved') void catchUp();
    if (notice.type === 'taken' && asked) asked.taken = true;
    if (notice.type === 'done' && delegated.delete(notice.ticket)) void catchUp().then(asked?.finish);
    if (notice.type !== 'leading') return;
    for (const [ticket, { action, taken, finish }] of delegated) {
      if (!taken) tabs.tell({ type: 'action', id, ticket, action });
      else if (delegated.delete(ticket)) finish();
    }
  }

  // No other tab knows a new thread's id.
  if (isNew) lead();
  else follow();
  const loaded = isNew ? Promise.resolve() : saver.catchUp();
  loaded.then(awaitLock, () => {});

  return {
    session,
    loaded,
    hear(notice) {
      if (!leading) hearAsFollower(notice);
      else if (notice.type === 'action') void serve(notice.ticket, notice.action);
    },
    copy: engine.copy,
    isAtRest: () => runner.isIdle() && saver.isSaved() && delegated.size === 0,
    hasFailed: () => Boolean(engine.failure()),
    memory: engine.memory,
    flush: saver.flush,
    close(stop) {
      saver.close();
      if (stop && leading) session.stop();
      session.dispose();
      closing.abort();
      for (const { finish } of delegated.values()) finish();
    },
  };
}
