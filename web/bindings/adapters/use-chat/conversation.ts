// One session, seen as the AI SDK's state and callbacks.
import type { ChatRequestOptions, UIMessage, UIMessageChunk } from 'ai';
import { createSession } from '../../../session/session.ts';
import type { Run, Snapshot, ToolPart } from '../../../session/snapshot.ts';
import type { Session } from '../../../session/types.ts';
import { fallBackToInlinedCore } from '../../../wasm/inlined.ts';
import { MessageConverter, wireOf } from './messages.ts';
import { sdk } from './peer.ts';
import { fetchBeside, respondWith } from './transport.ts';
import type { ChatState, UseChatOptions } from './types.ts';

// Made-up URLs, by which the `fetch` below tells what to hand to the SDK's transport.
const SEND = 'transport:send';
const RESUME = 'transport:resume';

export const callsOf = ({ messages }: Snapshot): ToolPart[] =>
  messages.at(-1)?.parts.filter((part) => part.type === 'tool') ?? [];

export class Conversation<UI extends UIMessage> {
  readonly session: Session;
  /** The request options of the latest action. They apply to every request that follows from it. */
  request: ChatRequestOptions = {};
  readonly #converter: MessageConverter<UI>;
  /** The keys of the calls that `onToolCall` has had, or that came with the history. */
  readonly #offered: Set<number>;
  #shown: Snapshot['messages'];
  #state: ChatState<UI>;
  #runError: Run['error'];
  #error?: Error;
  #reportedError?: Error;
  #transportError?: Error;
  #responding = false;

  constructor(
    private readonly id: string,
    messages: UI[],
    readonly resumable: boolean,
    private readonly options: () => UseChatOptions<UI>,
  ) {
    fallBackToInlinedCore();
    const { cancel, lookup, tools } = options();
    this.session = createSession({
      ...{ threadId: id, messages, cancel, lookup, tools, url: SEND, wireFields: true, resumeOnLoad: false },
      resume: resumable ? RESUME : undefined,
      fetch: (url, init = {}) =>
        url === SEND || url === RESUME
          ? this.#fetch(url, init)
          : fetchBeside(options().transport, url, init, this.request.headers),
    });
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
      this.#error = run.error && (this.#transportError ?? new Error(run.error.message, { cause: run.error }));
    }
    const old = this.#state;
    const error = this.#error;
    const messages = shown === this.#shown ? old.messages : shown.map((message) => this.#converter.convert(message));
    const waiting = run.status === 'waiting' || run.status === 'queued';
    const status = error ? 'error' : !run.working ? 'ready' : waiting ? 'submitted' : 'streaming';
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

  restoreError(): void {
    if (!this.state().error) this.#error = this.session.getSnapshot().run.error && this.#reportedError;
  }

  /** Calls the app's callbacks for what has happened since the last time. */
  report(): void {
    const { messages, error } = this.state();
    const snapshot = this.session.getSnapshot();
    const { onError, onToolCall } = this.options();
    if (error && error !== this.#reportedError) {
      this.#reportedError = error;
      onError?.(error);
    }
    if (!snapshot.run.working) this.#finish(messages, snapshot);
    // `onToolCall` hears only of calls that the server has left to the page. So no tool runs in both places, and none
    // runs after a stop.
    for (const { key } of callsOf(snapshot)) {
      const call = callsOf(this.session.getSnapshot()).find((call) => call.key === key);
      if (call?.status !== 'awaiting_input' || this.#offered.has(key)) continue;
      this.#offered.add(key);
      const dynamic = wireOf(call).fields?.dynamic && { dynamic: true };
      const toolCall = { toolCallId: call.id, toolName: call.name, input: call.input, ...(dynamic as object) };
      void onToolCall?.({ toolCall: toolCall as never });
    }
  }

  #finish(messages: UI[], { run, messages: shown }: Snapshot): void {
    if (!this.#responding) return;
    this.#responding = false;
    const last = messages.at(-1);
    this.options().onFinish?.({
      message: last?.role === 'assistant' ? last : ({ id: run.id, role: 'assistant', parts: [] } as unknown as UI),
      messages,
      isAbort: run.status === 'interrupted',
      isDisconnect: run.error?.code === 'connection_lost' || run.error?.code === 'network_error',
      isError: run.status === 'error',
      finishReason: shown.at(-1)?.finishReason as never,
    });
  }

  async #fetch(url: string, { body, headers, signal }: RequestInit): Promise<Response> {
    const { transport = new (sdk().DefaultChatTransport)(), onData } = this.options();
    const cursor = new Headers(headers).get('last-event-id');
    const common = { ...this.request, chatId: this.id, abortSignal: signal ?? undefined };
    if (cursor) common.headers = { ...Object.fromEntries(new Headers(common.headers)), 'last-event-id': cursor };
    const hearData = (chunk: UIMessageChunk) => {
      if (chunk.type.startsWith('data-') && !signal?.aborted) this.options().onData?.(chunk as never);
    };
    this.#transportError = undefined;
    this.#responding ||= url === SEND;
    try {
      const response = await respondWith(
        transport,
        (opened) => {
          if (url === RESUME) return opened.reconnectToStream(common);
          const { id: _, messages, trigger, messageId, ...address } = JSON.parse(body as string);
          return opened.sendMessages({ ...common, messages, trigger, messageId, body: { ...address, ...common.body } });
        },
        onData && hearData,
      );
      this.#responding ||= response.status === 200 && !signal?.aborted;
      return response;
    } catch (error) {
      if (!signal?.aborted && error instanceof Error) this.#transportError = error;
      const { statusCode: status, responseBody } = Object(error);
      if (status >= 400) return new Response(responseBody, { status });
      throw error;
    }
  }
}
