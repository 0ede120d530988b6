// A session whose thread a server leads. Like a tab that follows another, it loads what the leader stores, and hands it
// the user's actions.
import { writeAction } from '../../../session/action-text.ts';
import { settle } from '../../../session/backend.ts';
import { callPage } from '../../../session/callbacks.ts';
import { nextFrame } from '../../../session/frame.ts';
import type { SessionOptions } from '../../../session/options.ts';
import { describeTools, openReducer } from '../../../session/reducer.ts';
import { userActions } from '../../../session/session.ts';
import type { Diagnostic, Snapshot } from '../../../session/snapshot.ts';
import { watchTurns } from '../../../session/turns.ts';
import type { UserAction } from '../../../session/types.ts';
import type { HomeHost } from '../home.ts';
import type { StoredSession } from '../stored-session.ts';
import {
  type DeviceAction,
  type DeviceCall,
  type DeviceSetup,
  FILE_REFERENCE,
  type Notes,
  type Receipt,
} from './contract.ts';
import { type FileParts, fileParts } from './file-parts.ts';
import type { Link, Trouble } from './link.ts';
import { createPageCalls } from './page-calls.ts';
import { createPostbox, type Letter } from './postbox.ts';
import { hasContent, isTyped, shelfOf, withOwnChanges } from './unsent.ts';

const DIAGNOSTICS_MAX = 1000;
const FRAME_PATIENCE_MS = 50;
/** After these, their user wants to see the run that they began, on whichever branch. */
const BRANCHING: DeviceAction['type'][] = ['regenerate', 'edit', 'retry', 'confirm'];
/** A refusal of these is of no concern to the user. */
const UNREMARKED: DeviceAction['type'][] = ['resume', 'claim', 'result', 'giveFeedback'];

export interface Server {
  url: string;
  link: Link;
  device: string;
  beatMs: number;
  troubled(id: string, trouble?: Trouble): void;
  /** The follow stream is needed, even in a hidden tab. */
  wanted(): void;
}

export interface FollowedSession extends StoredSession {
  readonly id: string;
  revision(): number;
  take(revision: number, notes: Notes | undefined, entry: string): void;
  hearServer(news: 'caught_up' | 'orphaned' | 'behind' | 'unreadable' | 'lost'): void;
  /** Whether it has loaded, and expects nothing from the server. */
  isQuiet(): boolean;
}

async function setupOf(options: SessionOptions): Promise<DeviceSetup> {
  const { protocol, approvalMode, state, strict, eventTypes, startsInReasoning, implicitFeedback } = options;
  return {
    ...{ protocol, approvalMode, state, strict, eventTypes, startsInReasoning, implicitFeedback },
    tools: describeTools(options.tools ?? {}),
    body: await settle(options.body),
  };
}

export function followSession(id: string, server: Server, host: HomeHost, isNew: boolean, onClose: () => void) {
  const { link, device } = server;
  const options = host.optionsFor(id);
  const [reducer, , engine] = openReducer({ ...options, threadId: id, messages: undefined, feedback: server.url });
  const turns = watchTurns(reducer.getSnapshot, options);
  const shelf = shelfOf(server.url, id);
  const listeners = new Set<() => void>();
  /** Those whose outcome does not show yet, and refused messages. Each has whoever waits for it. */
  const letters = new Map<Letter, ((receipt: Receipt) => void) | undefined>();
  /** Each resolves an action's promise, once the run has ended or waits for the user. */
  const unsettled: (() => void)[] = [];
  /** Left by an earlier page. They are posted once the server has said who is signed in. */
  let shelved: Letter[] = shelf.read();
  let diagnostics: Diagnostic[] = [];
  let calls: DeviceCall[] = [];
  let shown: { of: Snapshot; snapshot: Snapshot } | undefined;
  let announced: Snapshot | undefined;
  let files: FileParts | undefined;
  let revision = 0;
  let [isBusy, hasCaughtUp, isLost, isStalled, isBehind, isClosed] = [false, isNew, false, false, false, false];
  let load!: { resolve(): void; reject(error: Error): void };
  const loaded = new Promise<void>((resolve, reject) => {
    load = { resolve, reject };
    if (isNew) resolve();
  });

  function getSnapshot(): Snapshot {
    const of = reducer.getSnapshot();
    if (shown?.of !== of) {
      const own = { letters: [...letters.keys()], isCutOff: isLost || isStalled, diagnostics };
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

  function lettersChanged(): void {
    shelf.write([...shelved, ...letters.keys()]);
    changed();
  }

  function diagnose(added: Diagnostic[]): void {
    diagnostics = [...diagnostics, ...added].slice(-DIAGNOSTICS_MAX);
    changed();
  }

  function settleActions(): void {
    const settled = unsettled.splice(0);
    if (settled.length === 0) return;
    // The listeners come first, unless no frame comes, as in a hidden tab.
    const resolve = () => {
      clearTimeout(timer);
      for (const each of settled) each();
    };
    const timer = setTimeout(resolve, FRAME_PATIENCE_MS);
    nextFrame(resolve);
  }

  /** Lets go of each action whose outcome now shows. */
  function review(): void {
    for (const [letter, finish] of letters) {
      const { action, receipt } = letter;
      if (!receipt || receipt.revision > revision || !finish) continue;
      const { refused } = receipt;
      const isKept = refused !== undefined && isTyped(letter) && hasContent(letter);
      if (isKept) letters.set(letter, undefined);
      else letters.delete(letter);
      if (refused !== undefined && !UNREMARKED.includes(action.type)) {
        diagnose([{ code: 'action_not_allowed', message: refused }]);
        // A Stop that came after the end has nothing left to do.
        const isMoot = action.type === 'stop' && receipt.revision > 0;
        if (!isMoot) host.report(id, { code: 'refused', message: refused });
      }
      const begins = refused === undefined && BRANCHING.includes(action.type);
      if (begins && !reducer.getSnapshot().run.confirmation) reducer.dispatch({ type: 'follow', server: true });
      lettersChanged();
      finish(receipt);
    }
    if (unsettled.length > 0 && !isBusy && !reducer.getSnapshot().run.working) settleActions();
  }

  const impatient = new Set<() => void>();
  const postbox = createPostbox(link, {
    async post({ id: actionId, action, seen }) {
      const isOwn = action.type === 'claim' || action.type === 'result';
      const setup = isOwn ? {} : { device, setup: await setupOf(options) };
      return link.ask({ op: 'act', threadId: id, actionId, action, seen, ...setup });
    },
    answered: review,
    troubled(trouble) {
      if (isClosed || (!trouble && !isStalled)) return;
      isStalled = Boolean(trouble);
      server.troubled(id, trouble);
      changed();
    },
    outOfPatience() {
      for (const resolve of impatient) resolve();
    },
  });

  /** Resolves once the thread shows what came of it. */
  function post(action: DeviceAction, seen?: number, actionId?: string): Promise<Receipt> {
    return new Promise((finish) => {
      if (isClosed) return finish({ revision, refused: 'The session is closed.' });
      letters.set(postbox.add(action, seen, actionId), finish);
      lettersChanged();
      server.wanted();
    });
  }

  function act(action: DeviceAction, seen?: number): Promise<void> {
    return new Promise((resolve) => {
      impatient.add(resolve);
      void post(action, seen).then(({ refused }) => {
        impatient.delete(resolve);
        if (refused !== undefined || isClosed) return resolve();
        unsettled.push(resolve);
        review();
      });
    });
  }

  async function route(given: UserAction): Promise<void> {
    if (isClosed) return;
    if (given.type === 'switchBranch') return void reducer.dispatch(given);
    if (!isBehind && !engine.fault()) host.report(id);
    const action = JSON.parse(writeAction(given)[1]) as UserAction;
    if (action.type === 'send' || action.type === 'edit') action.text = String(action.text ?? '');
    const queuedId = action.type === 'sendQueued' || action.type === 'removeQueued' ? action.id : undefined;
    const own = [...letters.keys()].find((letter) => letter.id === queuedId);
    if (own) {
      const isRefused = own.receipt?.refused !== undefined;
      if (action.type === 'sendQueued' && !isRefused) return link.hurry();
      postbox.remove(own);
      letters.get(own)?.({ revision, refused: 'It was removed.' });
      letters.delete(own);
      lettersChanged();
      return action.type === 'sendQueued' ? act(own.action, own.seen) : undefined;
    }
    // A second press, before the first has had time to show. With another action between them, it means something new.
    const pending = [...letters.keys()].filter(({ receipt }) => !receipt?.refused);
    if (action.type !== 'send' && JSON.stringify(pending.at(-1)?.action) === JSON.stringify(action)) return;
    // A message that follows an edit belongs on the edit's branch, which this device has yet to be shown.
    const isMoving = action.type === 'send' && pending.some((letter) => BRANCHING.includes(letter.action.type));
    if (action.type === 'send' || BRANCHING.includes(action.type)) turns.asked();
    const acting = act(action, isMoving ? undefined : reducer.getSnapshot().messages.at(-1)?.key);
    if (action.type === 'send' && revision === 0 && !host.infos.has(id) && getSnapshot().messages[0]?.parts[0])
      host.used(id, { getSnapshot });
    return acting;
  }

  const pageCalls = createPageCalls({
    device,
    tools: options.tools,
    post,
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
    const left = shelved.filter(({ account = link.account }) => account === link.account);
    shelved = shelved.filter((letter) => !left.includes(letter));
    for (const letter of left) {
      if (letter.receipt?.refused === undefined) void post(letter.action, letter.seen, letter.id);
      else letters.set(letter, undefined);
      changed();
    }
    pageCalls.update(calls);
  }

  function unreadable(message: string): void {
    load.reject(new Error(message));
    host.report(id, { code: 'unreadable', message });
  }

  function close(stop?: boolean): void {
    if (isClosed) return;
    isClosed = true;
    if (stop) shelf.write([]);
    postbox.close();
    pageCalls.update([]);
    server.troubled(id);
    getSnapshot();
    listeners.clear();
    reducer.dispose();
    for (const finish of letters.values()) finish?.({ revision, refused: 'The session is closed.' });
    for (const resolve of unsettled.splice(0)) resolve();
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
      if (entry.includes(FILE_REFERENCE)) files ??= fileParts(id, link, changed, () => isClosed);
      if (entry) reducer.dispatch({ type: 'load', entry });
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
        postbox.answer(actionId, { revision, refused: refused || undefined });
      review();
    },
    hearServer(news) {
      if (isClosed) return;
      if (news === 'orphaned') return void ([...letters.values()].some(Boolean) || post({ type: 'resume' }));
      if (news === 'unreadable') return unreadable('The thread is damaged, or was stored by a newer version.');
      if (news === 'behind') {
        isBehind = true;
        return host.report(id, { code: 'behind', message: 'The store has fewer entries than this page.' });
      }
      if (news === 'caught_up') caughtUp();
      // With no server in reach the thread still opens, so that its user can type.
      load.resolve();
      if (isLost !== (news === 'lost')) changed();
      isLost = news === 'lost';
    },
    isQuiet: () => hasCaughtUp && ![...letters.values()].some(Boolean) && !isBusy && !getSnapshot().run.working,
    copy: engine.copy,
    isAtRest: () => letters.size === 0 && unsettled.length === 0 && pageCalls.isIdle(),
    hasFailed: () => Boolean(engine.failure()),
    memory: () => engine.memory() + (files?.memory() ?? 0),
    flush: postbox.flush,
    close,
  } satisfies FollowedSession as FollowedSession;
}
