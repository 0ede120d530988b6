// A session whose thread a server leads. Like a tab that follows another, it loads what the leader stores, and hands it
// the user's actions.
import { callPage } from '../../../session/callbacks.ts';
import { nextFrame } from '../../../session/frame.ts';
import { openReducer } from '../../../session/reducer.ts';
import { userActions } from '../../../session/session.ts';
import type { Diagnostic, Snapshot } from '../../../session/snapshot.ts';
import { watchTurns } from '../../../session/turns.ts';
import type { UserAction } from '../../../session/types.ts';
import type { HomeHost } from '../home.ts';
import type { StoredSession } from '../stored-session.ts';
import { type DeviceCall, FILE_REFERENCE, type Notes } from './contract.ts';
import { type FileParts, fileParts } from './file-parts.ts';
import type { Trouble } from './link.ts';
import { ownActions, type Server } from './own-actions.ts';
import { createPageCalls } from './page-calls.ts';
import { withOwnChanges } from './unsent.ts';

const DIAGNOSTICS_MAX = 1000;

export interface FollowedSession extends StoredSession {
  readonly id: string;
  revision(): number;
  take(revision: number, notes: Notes | undefined, entry: string): void;
  hearServer(news: 'caught_up' | 'orphaned' | 'behind' | 'unreadable' | Trouble['code']): void;
  /** Whether it has loaded, and expects nothing from the server. */
  isQuiet(): boolean;
}

export function followSession(id: string, server: Server, host: HomeHost, isNew: boolean, onClose: () => void) {
  const { link, device } = server;
  const options = host.optionsFor(id);
  const [reducer, , engine] = openReducer({ ...options, threadId: id, messages: undefined, feedback: server.url });
  const turns = watchTurns(reducer.getSnapshot, options);
  const listeners = new Set<() => void>();
  let diagnostics: Diagnostic[] = [];
  let calls: DeviceCall[] = [];
  let shown: { of: Snapshot; snapshot: Snapshot } | undefined;
  let announced: Snapshot | undefined;
  let files: FileParts | undefined;
  let revision = 0;
  /** How many entries the core has loaded since its last whole one. */
  let entries = 0;
  let lostBy: Trouble['code'] | undefined;
  let [isBusy, hasCaughtUp, isBehind, isClosed] = [false, isNew, false, false];
  let load!: { resolve(): void; reject(error: Error): void };
  const loaded = new Promise<void>((resolve, reject) => {
    load = { resolve, reject };
    if (isNew) resolve();
  });

  function getSnapshot(): Snapshot {
    const of = reducer.getSnapshot();
    if (shown?.of !== of) {
      const own = { letters: actions.letters(), cutOffBy: lostBy ?? actions.stalledBy(), diagnostics };
      shown = { of, snapshot: withOwnChanges(files?.fill(of) ?? of, own) };
    }
    return shown.snapshot;
  }

  function announce(): void {
    if (announced === getSnapshot()) return;
    announced = getSnapshot();
    for (const listener of [...listeners]) if (listeners.has(listener)) callPage(listener);
  }

  function changed(): void {
    shown = undefined;
    nextFrame(announce);
  }

  function diagnose(added: Diagnostic[]): void {
    diagnostics = [...diagnostics, ...added].slice(-DIAGNOSTICS_MAX);
    changed();
  }

  const actions = ownActions(id, server, options, {
    revision: () => revision,
    snapshot: reducer.getSnapshot,
    shown: getSnapshot,
    isSettled: () => !isBusy && !reducer.getSnapshot().run.working,
    changed,
    asked: turns.asked,
    refused(message, isMoot) {
      diagnose([{ code: 'action_not_allowed', message }]);
      if (!isMoot) host.report(id, { code: 'refused', message });
    },
    showRun: () => reducer.getSnapshot().run.confirmation ?? reducer.dispatch({ type: 'follow', server: true }),
  });

  async function route(action: UserAction): Promise<void> {
    if (isClosed) return;
    if (action.type === 'switchBranch') return void reducer.dispatch(action);
    if (!isBehind && !engine.fault()) host.report(id);
    const acting = actions.take(action);
    if (action.type === 'send' && revision === 0 && !host.infos.has(id) && getSnapshot().messages[0]?.parts[0])
      host.used(id, { getSnapshot });
    return acting;
  }

  /** The device may have had an entry's own news in place of a whole entry, so the server's numbers would not do. */
  function loadEntry(entry: string): void {
    if (entry.includes(FILE_REFERENCE)) files ??= fileParts(id, link, changed, () => isClosed);
    if (entry.startsWith('{"format"')) entries = 0;
    reducer.dispatch({ type: 'load', entry: `{"entry":${entries++},${entry.slice(1)}` });
  }

  const pageCalls = createPageCalls({
    device,
    tools: options.tools,
    post: actions.post,
    beat(ticket) {
      const stop = () => clearInterval(timer);
      const beat = () => link.ask({ op: 'beat', ticket }).catch(() => {});
      const timer = setInterval(() => (isClosed ? stop() : beat()), server.beatMs);
      return stop;
    },
  });

  function caughtUp(): void {
    if (!hasCaughtUp) reducer.dispatch({ type: 'follow', server: true });
    hasCaughtUp = true;
    turns.look();
    actions.unshelve();
    pageCalls.update(calls);
  }

  function unreadable(message: string): void {
    load.reject(new Error(message));
    host.report(id, { code: 'unreadable', message });
  }

  function close(stop?: boolean): void {
    if (isClosed) return;
    isClosed = true;
    actions.close(stop);
    pageCalls.update([]);
    getSnapshot();
    listeners.clear();
    reducer.dispose();
    load.resolve();
    onClose();
  }

  reducer.dispatch({ type: 'follow', server: true });
  reducer.subscribe(announce);

  return {
    id,
    loaded,
    session: {
      ...userActions(route, options),
      getSnapshot,
      getTransitions: reducer.getTransitions,
      getTimings: turns.getTimings,
      subscribe(listener) {
        const own = () => listener();
        listeners.add(own);
        return () => void listeners.delete(own);
      },
      dispose: () => close(),
    },
    revision: () => revision,
    take(next, notes = {}, entry) {
      if (isClosed || isBehind || next <= revision || engine.fault()) return;
      if (entry) loadEntry(entry);
      if (engine.fault()) return unreadable(engine.fault());
      revision = next;
      isBusy = notes.busy ?? isBusy;
      calls = notes.calls ?? calls;
      if (hasCaughtUp) {
        turns.look();
        if (notes.calls) pageCalls.update(calls);
        if (notes.diagnostics) diagnose(notes.diagnostics);
        for (const [name, data] of notes.data ?? []) callPage(() => options.onData?.(name, data));
      }
      for (const [actionId, refused] of notes.receipts ?? [])
        actions.answer(actionId, { revision, refused: refused || undefined });
      actions.review();
    },
    hearServer(news) {
      if (isClosed) return;
      if (news === 'orphaned') return void (actions.isWaiting() || actions.post({ type: 'resume' }));
      if (news === 'unreadable') return unreadable('The thread is damaged, or was stored by a newer version.');
      if (news === 'behind') {
        isBehind = true;
        return host.report(id, { code: 'behind', message: 'The store has fewer entries than this page.' });
      }
      if (news === 'caught_up') caughtUp();
      // With no server in reach the thread still opens, so that its user can type.
      load.resolve();
      const before = lostBy;
      lostBy = news === 'caught_up' ? undefined : news;
      if (lostBy !== before) changed();
    },
    isQuiet: () => hasCaughtUp && !actions.isWaiting() && !isBusy && !getSnapshot().run.working,
    copy: engine.copy,
    isAtRest: () => actions.isAtRest() && pageCalls.isIdle(),
    hasFailed: () => Boolean(engine.failure()),
    memory: () => engine.memory() + (files?.memory() ?? 0),
    flush: actions.flush,
    close,
  } satisfies FollowedSession as FollowedSession;
}
