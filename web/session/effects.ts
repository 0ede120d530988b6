// Carries out a reducer's effects, and reports back what came of each.
import { createBackend } from './backend.ts';
import { callPage } from './callbacks.ts';
import { messageOf, ToolCancelled } from './errors.ts';
import type { SessionOptions, Tool } from './options.ts';
import { createOutbox } from './outbox.ts';
import { runTool, undoTool, withValidInput } from './page-tools.ts';
import { readBody, readIterable } from './sources.ts';
import type { Action, Effect, Reducer, Report } from './types.ts';

export interface EffectRunner {
  dispatch(action: Action): void;
  /** Whether no request or tool is under way. */
  isIdle(): boolean;
  dispose(): void;
}

type EffectOf<Type> = Extract<Effect, { type: Type }>;

/** Holds back a request or a page tool until it resolves. A stored thread uses it to save first. */
export type BeforeEffect = (
  effect: EffectOf<'fetch' | 'runTool' | 'undoTool'>,
  signal: AbortSignal,
) => Promise<unknown>;

const READ_HEADERS = [
  'content-type',
  'content-location',
  'retry-after',
  'retry-after-ms',
  'x-should-retry',
  'traceparent',
];

export function createEffectRunner(
  reducer: Reducer,
  options: SessionOptions,
  onSettled: () => void,
  beforeEffect?: BeforeEffect,
): EffectRunner {
  const outbox = options.feedback ? createOutbox(options) : undefined;
  const backend = createBackend(options, outbox?.forget);
  const history = () => reducer.getSnapshot().messages;
  outbox?.opened(history);
  const running = new Map<number, AbortController>();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const queue: Effect[] = [];

  // An effect may dispatch, as a tool that calls stop() does. What that brings waits its turn.
  function perform(effects: Effect[]): void {
    const busy = queue.length > 0;
    queue.push(...effects);
    if (busy) return;
    for (const effect of queue) handlers[effect.type](effect as never);
    queue.length = 0;
  }

  function dispatch(action: Action): void {
    if (action.type === 'online') outbox?.flush();
    // A stored thread has been loaded by the time that its page leads it.
    if (action.type === 'lead') outbox?.opened(history);
    perform(reducer.dispatch(action));
  }

  function track(
    id: number,
    report: 'end' | 'reply',
    work: (signal: AbortSignal) => Promise<unknown>,
    more?: object,
  ): void {
    const controller = new AbortController();
    running.set(id, controller);
    work(controller.signal)
      .then(
        (value) => ({ value }),
        (error) => ({
          error: messageOf(error),
          status: typeof error?.status === 'number' ? error.status : undefined,
          cancelled: error instanceof ToolCancelled || undefined,
        }),
      )
      .then((result) => {
        running.delete(id);
        dispatch({ type: report, id, ...result, ...more } as Report);
      });
  }

  async function awaitGoAhead(...[effect, signal]: Parameters<BeforeEffect>): Promise<void> {
    await beforeEffect?.(effect, signal);
    signal.throwIfAborted();
    if (effect.once) dispatch({ type: 'released', id: effect.id });
  }

  async function stream(effect: EffectOf<'fetch' | 'resume'>, signal: AbortSignal): Promise<void> {
    const { id } = effect;
    const take = (bytes: Uint8Array) => perform(reducer.feed(bytes, id));
    if (beforeEffect && effect.type === 'fetch') await awaitGoAhead(effect, signal);
    if (options.transport && effect.type === 'fetch') {
      const body = JSON.parse(await backend.body(effect));
      signal.throwIfAborted();
      const items = await options.transport({
        body,
        signal,
        loading: (state) => dispatch({ ...state, type: 'loading', id }),
      });
      return readIterable(items, signal, take);
    }
    const response = await (effect.type === 'fetch' ? backend.post(effect, signal) : backend.resume(effect, signal));
    const headers = Object.fromEntries(READ_HEADERS.map((name) => [name, response.headers.get(name) ?? '']));
    dispatch({ type: 'response', id, status: response.status, headers });
    return readBody(response, signal, take);
  }

  const toolNamed = (name: string) => options.tools?.[name] as Tool;

  function callTool(call: EffectOf<'runTool' | 'undoTool'>, work: typeof runTool): void {
    const kept = {};
    const keepForView = (viewData: unknown) => void Object.assign(kept, { viewData });
    const carryOut = async (signal: AbortSignal) => {
      if (beforeEffect) await awaitGoAhead(call, signal);
      return work(toolNamed(call.name), call, { signal, toolCallId: call.toolCallId, keepForView });
    };
    track(call.id, 'reply', carryOut, kept);
  }

  const handlers: { [Type in Effect['type']]: (effect: EffectOf<Type>) => void } = {
    fetch: (effect) => track(effect.id, 'end', (signal) => stream(effect, signal)),
    resume: (effect) => track(effect.id, 'end', (signal) => stream(effect, signal)),
    call: (effect) => track(effect.id, 'reply', (signal) => backend.call(effect, signal)),
    cancel: ({ id, threadId, runId }) => track(id, 'reply', () => backend.ask(options.cancel, { threadId, runId })),
    lookup: ({ type: _, id, ...call }) => track(id, 'reply', (signal) => backend.ask(options.lookup, call, signal)),
    feedback({ id, event }) {
      outbox?.add(event, (error) => dispatch({ type: 'reply', id, error: error ? messageOf(error) : undefined }));
    },
    checkInput: ({ id, name, input }) => track(id, 'reply', () => withValidInput(toolNamed(name), input, () => {})),
    runTool: (call) => callTool(call, runTool),
    undoTool: (call) => callTool(call, undoTool),
    data: ({ name, data }) => queueMicrotask(() => callPage(() => options.onData?.(name, data))),
    abort: ({ id }) => running.get(id)?.abort(),
    wake({ after }) {
      clearTimeout(timer);
      if (after !== undefined) timer = setTimeout(dispatch, after, { type: 'tick' });
    },
    settled: onSettled,
  };

  return {
    dispatch,
    isIdle: () => running.size === 0,
    dispose() {
      clearTimeout(timer);
      outbox?.dispose();
      for (const controller of running.values()) controller.abort();
    },
  };
}
