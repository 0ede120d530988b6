import type { Core } from '../wasm/core.ts';
import { callPage } from './callbacks.ts';
import { type BeforeEffect, createEffectRunner, type EffectRunner } from './effects.ts';
import type { Engine } from './engine.ts';
import type { SessionOptions } from './options.ts';
import { openReducer } from './reducer.ts';
import { watchTurns } from './turns.ts';
import type { Action, Effect, Reducer, Session, SnapshotSource, UserAction } from './types.ts';
import { unnamed } from './unnamed.ts';

/** Tells the runner when the network is back, without keeping it from being collected. */
function watchNetwork(runner: WeakRef<EffectRunner>): () => void {
  const stop = () => globalThis.removeEventListener?.('online', listener);
  const listener = () => (runner.deref() ?? { dispatch: stop }).dispatch({ type: 'online' });
  globalThis.addEventListener?.('online', listener);
  return stop;
}

/** Where a stored thread steps into its session: before an effect starts, and before a user's action is reduced. */
export interface StorageHooks {
  beforeEffect: BeforeEffect;
  /** Gets each user action, to `perform` it here or leave it to another tab. */
  route(action: UserAction): Promise<void>;
}

export interface OpenSession {
  session: Session;
  runner: EffectRunner;
  engine: Engine;
  perform(action: Action): Promise<void>;
}

/** A session's methods, each of which hands its action to `route`. */
export function userActions(
  route: StorageHooks['route'],
  options: SessionOptions,
): Omit<Session, keyof SnapshotSource | 'getTimings'> {
  function dispatch(action: UserAction): Promise<void> {
    if (action.type !== 'send') return route(action);
    const { addedContext, ...send } = action;
    const context = send.context ?? callPage(() => options.context?.());
    return route({ ...send, context: addedContext?.length ? [...(context ?? []), ...addedContext] : context });
  }
  return {
    dispatch,
    send: (text, sendOptions) => dispatch({ ...sendOptions, type: 'send', text }),
    stop: () => void dispatch({ type: 'stop' }),
    retry: () => dispatch({ type: 'retry' }),
    resume: () => dispatch({ type: 'resume' }),
    regenerate: (messageId) => dispatch({ type: 'regenerate', messageId }),
    edit: (messageId, text, options) => dispatch({ type: 'edit', messageId, text, removeFiles: options?.removeFiles }),
    confirm: () => dispatch({ type: 'confirm' }),
    dismiss: () => void dispatch({ type: 'dismiss' }),
    switchBranch: (messageId) => void dispatch({ type: 'switchBranch', messageId }),
    approve: (toolCallId, given) => {
      const { input, inputText, forConversation } = given ?? {};
      return dispatch({ type: 'approve', toolCallId, input, inputText, forConversation });
    },
    revoke: (name) => void dispatch({ type: 'revoke', name }),
    reject: (toolCallId, reason) => dispatch({ type: 'reject', toolCallId, reason }),
    respond: (toolCallId, output) => dispatch({ type: 'respond', toolCallId, output }),
    undo: (toolCallId) => void dispatch({ type: 'undo', toolCallId }),
    resolveOutcome: (toolCallId, status) => void dispatch({ type: 'resolveOutcome', toolCallId, status }),
    sendQueued: (id) => dispatch({ type: 'sendQueued', id }),
    removeQueued: (id) => void dispatch({ type: 'removeQueued', id }),
    giveFeedback: (messageId, feedback) => void dispatch({ type: 'giveFeedback', messageId, feedback }),
  };
}

export function createSession<Metadata = unknown>(options: SessionOptions<Metadata>): Session<Metadata> {
  const { session } = openSession(options);
  if (options.threadId === undefined) unnamed.set(session, options.url ?? '');
  return session as Session<Metadata>;
}

/** A turn begins, goes on after a wait or ends only in a step that has one of these effects. */
const TURNING: Effect['type'][] = ['fetch', 'resume', 'call', 'runTool', 'settled'];

export function openSession(options: SessionOptions, hooks?: StorageHooks, wasm?: Core): OpenSession {
  if (!options.url && !options.transport)
    throw new TypeError('Runglass: createSession() needs a `url` or a `transport`.');
  const [reducer, snapshots, engine] = openReducer(options, wasm);
  /** Resolves the promise of each action that is still waiting for the run to end or to need the user. */
  const waiting: (() => void)[] = [];
  let disposed = false;
  let stopWatching: (() => void) | undefined;

  function resolveWaiting(): void {
    for (const resolve of waiting.splice(0)) snapshots.whenShown(resolve);
  }

  const turns = watchTurns(reducer.getSnapshot, options);
  function watched(effects: Effect[]): Effect[] {
    if (turns.awaitsContent() || effects.some(({ type }) => TURNING.includes(type))) turns.look();
    return effects;
  }
  const watchedReducer: Reducer = {
    ...reducer,
    dispatch: (action) => watched(reducer.dispatch(action)),
    feed: (bytes, request) => watched(reducer.feed(bytes, request)),
  };
  const runner = createEffectRunner(watchedReducer, options, resolveWaiting, hooks?.beforeEffect);

  function perform(action: Action): Promise<void> {
    if (disposed) return Promise.resolve();
    stopWatching ??= watchNetwork(new WeakRef(runner));
    const done = new Promise<void>((resolve) => waiting.push(resolve));
    runner.dispatch(action);
    return done;
  }

  const actions = userActions(hooks?.route ?? perform, options);
  if (options.messages?.length && options.resumeOnLoad !== false) queueMicrotask(actions.resume);

  const session: Session = {
    subscribe: reducer.subscribe,
    getSnapshot: reducer.getSnapshot,
    getTransitions: reducer.getTransitions,
    getTimings: turns.getTimings,
    ...actions,
    dispose() {
      disposed = true;
      stopWatching?.();
      reducer.dispose();
      runner.dispose();
      resolveWaiting();
    },
  };
  return { session, runner, engine, perform };
}
