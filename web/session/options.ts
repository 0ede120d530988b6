// What a page tells a session or a reducer, and what its backend answers.
import { PROTOCOLS } from '../wasm/generated/vocabulary.ts';
import type { Message, Risk, RunError, ToolLabels, ToolStatus } from './snapshot.ts';

export { PROTOCOLS };

export type Protocol = (typeof PROTOCOLS)[number];

export interface RunAddress {
  threadId: string;
  runId: string;
}

export interface CallAddress extends RunAddress {
  messageId: string;
  /** From 0: the steps (`start-step`, `STEP_STARTED`) that the message had before the call's own. */
  step: number;
  /** The server's id, with no suffix. */
  toolCallId: string;
  /** For a call from stored history, whose run is not known. */
  approvalId?: string;
}

export interface Operation {
  toolCallId: string;
  name?: string;
  status: 'running' | 'completed' | 'cancelled' | 'failed' | 'unknown';
  input?: unknown;
  output?: unknown;
  error?: string;
  /** Tells apart calls that share an id. */
  step?: number;
  approvalId?: string;
}

export interface CancelReply {
  /** The cancel ended the run. False for a run that had finished by itself. */
  stopped: boolean;
  operations?: Operation[];
  /** The backend may have missed some of what the run did, so the run stays unsettled. */
  unknown?: boolean;
  /** False if the backend has no record of the run. A page that has heard from it then keeps it unsettled. */
  arrived?: boolean;
}

export interface FeedbackEvent {
  trace_id: string;
  message_id: string;
  type: string;
  value: unknown;
  reason?: string;
  timestamp: string;
  /** Only for an answer that was stopped or broke off, of which the server may have sent more. */
  shown?: ShownAnswer;
}

/** What the page showed of an answer. */
export interface ShownAnswer {
  status: Message['status'];
  /** The size of its text and reasoning, in UTF-8. */
  textBytes: number;
  calls: { toolCallId: string; status: ToolStatus }[];
}

/** The part of Standard Schema, and of its JSON Schema extension, that a tool's input needs. */
export interface Schema<Value = unknown> {
  readonly '~standard': {
    readonly validate: (value: unknown) => Validated<Value> | Promise<Validated<Value>>;
    readonly jsonSchema?: { readonly input: (options: { target: 'draft-07' }) => Record<string, unknown> };
    readonly types?: { readonly output: Value } | undefined;
  };
}

type Validated<Value> =
  | { readonly value: Value; readonly issues?: undefined }
  | {
      readonly issues: ReadonlyArray<{ readonly message: string; readonly path?: ReadonlyArray<unknown> | undefined }>;
    };

export interface ToolContext {
  signal: AbortSignal;
  toolCallId: string;
  /** Keeps a JSON value with the call as its `viewData`, even if `run` then throws. The model never gets it. */
  keepForView?(data: unknown): void;
}

/** Irreversible and undeclared tools always wait for approval. With `ask`, reversible ones do too. */
export type ApprovalMode = 'auto' | 'ask';

export interface Tool<Input = unknown, Output = unknown> {
  /** A tool with a description, or with `run`, is offered to the model. */
  description?: string;
  /** What the reader sees in place of its name. */
  title?: string;
  labels?: ToolLabels;
  /** Its approval card offers "Allow for this conversation". */
  allowForConversation?: boolean;
  /** Irreversible unless declared. */
  risk?: Risk;
  input?: Schema<Input>;
  /** Types and checks the output that `toolComponent` hands to a component. */
  output?: Schema<Output>;
  /** Makes it a page tool. Without it, the entry only declares the risk of a backend's tool or a question to the user. */
  run?(input: Input, context: ToolContext): Output | Promise<Output>;
  /** Takes back a completed call of a reversible tool, the page's or the backend's, when the user asks. */
  undo?(input: Input, output: Output, context: ToolContext): unknown;
}

export interface Limits {
  memoryBytes?: number;
  eventBytes?: number;
  textBytes?: number;
  jsonDepth?: number;
  jsonValues?: number;
  reorderEvents?: number;
  diagnostics?: number;
  automaticSteps?: number;
  silenceMs?: number;
  reconnects?: number;
}

export type Input =
  | { options: Record<string, unknown> }
  | { now: number; bytes: Uint8Array; request: number }
  | { now: number; action: unknown };

export interface ReducerOptions {
  protocol?: Protocol;
  threadId?: string;
  /** Earlier history, in the protocol's own format. */
  messages?: readonly unknown[];
  /** The shared state to start from. */
  state?: unknown;
  tools?: Record<string, Tool>;
  /** `auto` by default. */
  approvalMode?: ApprovalMode;
  /** Fails a stream that breaks its protocol's order, where the default keeps the content. */
  strict?: boolean;
  limits?: Limits;
  /** Native protocol: further event types, which become data parts. */
  eventTypes?: readonly string[];
  /** OpenAI Chat: the model's first tokens are reasoning, closed by `</think>`. */
  startsInReasoning?: boolean;
  /** The media types of the files that the model takes besides text, as `audio/ogg` or `video/*`. The protocol has a default. */
  fileTypes?: readonly string[];
  /** Gives each part a `wire` field with what its protocol sent and the snapshot otherwise leaves out. */
  wireFields?: boolean;
  /** Hears all that the core is told. The same inputs give the same state, so they make a log that replays. */
  onInput?(input: Input): void;
}

/** Something that the page adds to a message: text, or an image. */
export type ContextItem = { label: string } & ({ text: string } | { url: string; mediaType: string });

export interface TransportRequest {
  body: Record<string, unknown>;
  signal: AbortSignal;
  /** Shows that the transport is not ready yet, until its first event. */
  loading(state: { text?: string; progress?: number }): void;
}

/** Yields bytes or text in SSE or NDJSON framing, or whole events, as objects or as JSON. */
export type Transport = (request: TransportRequest) => AsyncIterable<unknown> | Promise<AsyncIterable<unknown>>;

type Lazy<Value> = Value | (() => Value | Promise<Value>);

/** Of one turn, by this page's clock. Durations count from `startedAt`. */
export interface Timings {
  /** In epoch milliseconds. */
  readonly startedAt: number;
  /** Until the first text, reasoning or call. */
  readonly firstContentMs?: number;
  /** How much of the turn was spent waiting for the user. */
  readonly waitedMs: number;
  /** Present once the turn has ended. */
  readonly totalMs?: number;
}

export interface FinishEvent<Metadata = unknown> {
  status: 'done' | 'interrupted' | 'error';
  /** The answer, unless nothing of it arrived. */
  message?: Message<Metadata>;
  error?: RunError;
  timings: Timings;
}

export interface SessionOptions<Metadata = unknown> extends ReducerOptions {
  url?: string;
  fetch?: typeof fetch;
  /** Takes the place of `url` and `fetch`. */
  transport?: Transport;
  headers?: Lazy<Record<string, string> | Headers>;
  /** Called on a 401, to renew the credentials. Unless it gives `false` or throws, the request is made once more. */
  onUnauthorized?(): unknown;
  /** Fields to add to each request's body. */
  body?: Lazy<Record<string, unknown>>;
  /** A URL gets a POST with the argument as JSON, and answers JSON. So do `lookup` and `feedback`. */
  cancel?: string | ((run: RunAddress) => CancelReply | Promise<CancelReply>);
  lookup?: string | ((call: CallAddress) => Operation | Promise<Operation>);
  /** Gets a GET with `Last-Event-ID`. In a string, `{threadId}` and `{runId}` are filled in. */
  resume?: string | ((run: RunAddress) => string | Promise<string>);
  /** Whether a session with `messages` and `resume` looks for a live run by itself. True by default. */
  resumeOnLoad?: boolean;
  feedback?: string | ((event: FeedbackEvent) => unknown);
  /** Which events are sent without the user rating anything. All three by default, and `[]` leaves thumbs alone. */
  implicitFeedback?: readonly ('copy' | 'regenerate' | 'edit')[];
  /** Asked as each message is sent, for what the page adds to it. */
  context?(): readonly ContextItem[];
  /** Hears data that the stream sends for the moment only, such as the AI SDK's transient parts. */
  onData?(name: string, data: unknown): void;
  /** Called once when a turn has ended, however it did. A wait for the user is no end. */
  onFinish?(event: FinishEvent<Metadata>): void;
  /** Called before `onFinish`, if the turn failed. */
  onError?(error: RunError): void;
}
