import type { Core } from '../wasm/core.ts';
import { callPage } from './callbacks.ts';
import { createEngine, type Engine } from './engine.ts';
import type { Input, ReducerOptions, SessionOptions, Tool } from './options.ts';
import { checkedMode } from './policy.ts';
import { createSnapshotFeed, type SnapshotFeed } from './snapshot-feed.ts';
import type { Action, Reducer } from './types.ts';

// Not randomUUID, which pages served over plain http lack.
export function randomId(): string {
  const digit = () => ((crypto.getRandomValues(new Uint8Array(1))[0] as number) & 15).toString(16);
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, digit);
}

/** The schema of a tool that is not offered only labels its approval, which can do without one that JSON cannot hold. */
function jsonSchemaOf({ input }: Tool, isOffered: unknown): object | undefined {
  try {
    return input?.['~standard'].jsonSchema?.input({ target: 'draft-07' });
  } catch (error) {
    if (isOffered) throw error;
    return undefined;
  }
}

function describeTool(tool: Tool): object {
  const { title, labels, description, risk, input, run, undo } = tool;
  const isOffered = run || description;
  return {
    title,
    labels,
    allowable: tool.allowForConversation,
    description,
    risk,
    parameters: jsonSchemaOf(tool, isOffered),
    runs: Boolean(run),
    validates: isOffered && input && true,
    undoes: undo && true,
  };
}

export const describeTools = (tools: Record<string, Tool>): Record<string, object> =>
  Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, describeTool(tool)]));

/** The core gets data alone: of the ways to reach the backend, only whether they exist. */
function engineOptions(options: SessionOptions): Record<string, unknown> {
  const {
    protocol = 'ai-sdk',
    threadId = randomId(),
    messages,
    state,
    strict,
    limits,
    eventTypes,
    startsInReasoning,
  } = options;
  return {
    ...{ protocol, threadId, messages, state, strict, limits, eventTypes, startsInReasoning },
    fileTypes: options.fileTypes,
    wireFields: options.wireFields,
    implicitFeedback: options.implicitFeedback,
    approvalMode: checkedMode(options.approvalMode),
    seed: randomId().slice(-12),
    tools: describeTools(options.tools ?? {}),
    cancel: Boolean(options.cancel),
    lookup: Boolean(options.lookup),
    resume: Boolean(options.resume),
    feedback: Boolean(options.feedback),
  };
}

/** A reducer, with the feed of snapshots and the engine behind it. */
export function openReducer(options: SessionOptions, wasm?: Core): [Reducer, SnapshotFeed, Engine] {
  const settings = engineOptions(options);
  const engine = createEngine(settings, wasm);
  const snapshots = createSnapshotFeed(engine);
  const { subscribe, getSnapshot, getTransitions, dispose } = snapshots;
  const log = (input: Input) => void callPage(() => options.onInput?.(input));
  log({ options: settings });

  function dispatch(action: Action) {
    const now = Date.now();
    snapshots.changed();
    return engine.dispatch(action, now, (action) => log({ now, action }));
  }

  function feed(bytes: Uint8Array, request = 0) {
    if (!ArrayBuffer.isView(bytes)) throw new TypeError('Runglass: feed() takes a Uint8Array.');
    const now = Date.now();
    log({ now, bytes, request });
    snapshots.changed();
    return engine.feed(bytes, request, now);
  }

  const end = (id?: number) => dispatch({ type: 'end', id });
  return [{ subscribe, getSnapshot, getTransitions, dispose, dispatch, feed, end }, snapshots, engine];
}

/** For a page that owns its fetch. With `cancel`, `lookup`, `resume` or `feedback`, it gets those effects too. */
export function createReducer(
  options: ReducerOptions & Partial<Record<'cancel' | 'lookup' | 'resume' | 'feedback', boolean>> = {},
): Reducer {
  return openReducer(options as SessionOptions)[0];
}
