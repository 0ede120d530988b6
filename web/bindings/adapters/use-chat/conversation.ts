// One session, seen as the AI SDK's state and callbacks.
import type { UIMessage } from 'ai';
import { callPage } from '../../../session/callbacks.ts';
import type { Run, Snapshot, ToolPart } from '../../../session/snapshot.ts';
import type { Session } from '../../../session/types.ts';
import { fallBackToInlinedCore } from '../../../wasm/inlined.ts';
import type { Line, LineHost, RequestOptions } from './line.ts';
import { MessageConverter, wireOf } from './messages.ts';
import type { ChatState, UseChatOptions } from './types.ts';

export const callsOf = ({ messages }: Snapshot): ToolPart[] =>
  messages.at(-1)?.parts.filter((part) => part.type === 'tool') ?? [];

export interface ConversationHost<UI extends UIMessage> {
  id: string;
  options(): UseChatOptions<UI>;
  changed(): void;
}

export class Conversation<UI extends UIMessage> {
  readonly session: Session;
  /** The request options of the latest action. */
  request: RequestOptions = {};
  readonly #line: Line;
  readonly #options: () => UseChatOptions<UI>;
  readonly #converter: MessageConverter<UI>;
  /** The keys of the calls that `onToolCall` has had, or that came with the history. */
  readonly #offered: Set<number>;
  /** Each resolves a promise of `rested`. */
  readonly #waiting: (() => void)[] = [];
  #shown: Snapshot['messages'];
  #state: ChatState<UI>;
  #runError: Run['error'];
  #error?: Error;
  #trouble?: Error;
  #reportedError?: Error;
  /** Whether `onFinish` has yet to hear of a response. */
  #responding = false;
  /** The reason that an earlier response of the same answer ended with. */
  #earlierReason?: string;

  constructor(host: ConversationHost<UI>, messages: UI[], open: (host: LineHost<UI>) => Line) {
    fallBackToInlinedCore();
    this.#options = host.options;
    this.#line = open({
      ...host,
      request: () => this.request,
      began: (followsOne) => {
        if (followsOne) this.#finish(false);
        if (!this.#responding) this.#earlierReason = this.session.getSnapshot().messages.at(-1)?.finishReason;
        this.#responding = true;
      },
      troubled: (error) => {
        if (error || this.#error === this.#trouble) this.setError(error);
        this.#trouble = error;
        queueMicrotask(host.changed);
      },
    });
    this.session = this.#line.session;
    const snapshot = this.session.getSnapshot();
    this.#shown = snapshot.messages;
    this.#converter = new MessageConverter(snapshot.messages, messages);
    this.#offered = new Set(callsOf(snapshot).map((call) => call.key));
    this.#state = { messages, status: 'ready', error: undefined, session: this.session };
  }

  /** The same object until something in it changes. */
  state(): ChatState<UI> {
    const { run, messages: shown } = this.session.getSnapshot();
    if (run.error !== this.#runError) {
      this.#runError = run.error;
      this.#error = run.error && (this.#line.cause?.() ?? new Error(run.error.message, { cause: run.error }));
    }
    const old = this.#state;
    const error = this.#error;
    // The app's own messages show for as long as a thread on the server has brought none.
    const isOutdated = this.#converter.follow(run) || (shown !== this.#shown && shown.length + this.#shown.length > 0);
    const messages = isOutdated ? shown.map((message) => this.#converter.convert(message, shown)) : old.messages;
    const waiting = run.status === 'waiting' || run.status === 'queued';
    const status = error ? 'error' : !this.#isBusy() ? 'ready' : waiting ? 'submitted' : 'streaming';
    this.#shown = shown;
    if (messages !== old.messages || status !== old.status || error !== old.error) {
      this.#state = { ...old, messages, status, error };
    }
    return this.#state;
  }

  setError(error?: Error): void {
    this.state();
    this.#error = error;
  }

  /** Shows the error of the conversation that this one replaces, of which `onError` has heard. */
  inheritError({ error }: ChatState<UI>): void {
    this.setError(error);
    this.#reportedError = error;
  }

  restoreError(): void {
    if (!this.state().error) this.#error = this.session.getSnapshot().run.error && this.#reportedError;
  }

  /** Whether a call that the stored history left open still lacks its result. */
  awaitsStoredCall(): boolean {
    return callsOf(this.session.getSnapshot()).some((call) => this.#converter.isLeftOpen(call));
  }

  /** Ends the run, or the response that is still open after the run's end. */
  stop(): void {
    if (this.session.getSnapshot().run.working) this.session.stop();
    else if (this.#isBusy()) {
      this.#line.hangUp();
      this.#finish(true);
    }
  }

  /** Resolves once no response is open or due. */
  async rested(): Promise<void> {
    if (this.#line.isOpen() && this.#isBusy()) await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  /** Calls the app's callbacks for what has happened since the last time. `isOwnTurn` lets `onToolCall` hear. */
  report(isOwnTurn: boolean): void {
    this.#line.review?.();
    const { error } = this.state();
    const { onError, onToolCall } = this.#options();
    if (error && error !== this.#reportedError) {
      this.#reportedError = error;
      callPage(() => onError?.(error));
    }
    // `onToolCall` hears only of calls that the server has left to the page. So no tool runs in both places, and none
    // runs after a stop.
    for (const { key } of isOwnTurn ? callsOf(this.session.getSnapshot()) : []) {
      const call = callsOf(this.session.getSnapshot()).find((call) => call.key === key);
      if (call?.status !== 'awaiting_input' || this.#offered.has(key)) continue;
      this.#offered.add(key);
      const { dynamic, title, toolMetadata, callProviderMetadata: providerMetadata } = wireOf(call).fields ?? {};
      const extras = Object.entries({ dynamic, title, toolMetadata, providerMetadata }).filter(([, value]) => value);
      const named = { type: 'tool-input-available', toolCallId: call.id, toolName: call.name, input: call.input };
      callPage(() => onToolCall?.({ toolCall: { ...named, ...Object.fromEntries(extras) } as never }));
    }
    if (this.#isBusy()) return;
    this.#finish(this.session.getSnapshot().run.status === 'interrupted');
    for (const resolve of this.#waiting.splice(0)) resolve();
  }

  dispose(): void {
    this.session.dispose();
    for (const resolve of this.#waiting.splice(0)) resolve();
  }

  #isBusy(): boolean {
    const { working, status } = this.session.getSnapshot().run;
    return working || (this.#line.isOpen() && status !== 'interrupted' && status !== 'error' && status !== 'idle');
  }

  #finish(isAbort: boolean): void {
    if (!this.#responding) return;
    this.#responding = false;
    const { run, messages: shown } = this.session.getSnapshot();
    const all = this.state().messages;
    // A message that waited for this response may be on its way already.
    const messages = run.working && all.at(-1)?.role === 'user' ? all.slice(0, -1) : all;
    const last = messages.at(-1);
    const brokeOff = run.status === 'error' || run.status === 'interrupted';
    const answer = shown[messages.length - 1];
    // After a regeneration that brought nothing, the answer that shows is the earlier one.
    const isAnswered = last?.role === 'assistant' && !(brokeOff && answer?.status === 'done');
    const reason = isAnswered ? answer?.finishReason : undefined;
    callPage(() =>
      this.#options().onFinish?.({
        message: isAnswered ? last : ({ id: run.id, role: 'assistant', parts: [] } as unknown as UI),
        messages,
        isAbort,
        isDisconnect: run.error?.code === 'connection_lost' || run.error?.code === 'network_error',
        isError: run.status === 'error',
        finishReason: (brokeOff && reason === this.#earlierReason ? undefined : reason) as never,
      }),
    );
  }
}
