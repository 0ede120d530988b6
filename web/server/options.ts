// What an app tells the kit, and what its agent gets.
import type { ApprovalMode, FeedbackEvent, Input, Operation, Protocol, RunAddress } from '../session/options.ts';
import type { GuardedTool, Risks } from './guard.ts';
import type { Json } from './http.ts';
import type { Store } from './store.ts';

export interface RunContext extends RunAddress {
  owner: string;
  /** The request's JSON, with the outcome of any call that its history has left open. Its stream has been read. */
  body: Json;
  request: Request;
  /** Aborts when the run is cancelled, on whichever server the cancel lands. */
  signal: AbortSignal;
  /**
   * The same tools, each of whose calls runs at most once and never after a cancel. Pass every tool. With `risks`,
   * each that the table does not declare safe gets the AI SDK's `needsApproval`.
   */
  guard<Tools extends Record<string, GuardedTool>>(tools: Tools, risks?: Risks, mode?: ApprovalMode): Tools;
  /** Hands an error to the kit's `onError`, and gives the sentence that the page may see. */
  onError(error: unknown): string;
  /** Present if the kit has the option `remote`. */
  remote?: RemoteAgent;
}

/** The run's side of an agent that works in another process. */
export interface RemoteAgent {
  /** Lets that process claim calls and report on them, for this run alone. */
  readonly token: string;
  /** Says that every call of these tools is claimed first, and that no other tool has an effect. */
  guarding(tools: Risks): void;
  /** Resolves once each call that has started, and may have an effect, has its outcome. */
  whenIdle(): Promise<void>;
  /** Why the result that a stream gives a guarded call is no success, for a protocol that does not tell them apart. */
  faultOf(toolCallId: string): Promise<string | undefined>;
  /** Nothing more will be heard. `isWhole` says that the agent is at rest, and made no call but its stream's and these. */
  end(isWhole: boolean, unseen?: Pick<Operation, 'toolCallId' | 'name' | 'input'>[]): void;
}

/** The protocol's events, as objects. */
export type Events = AsyncIterable<object> | ReadableStream<object>;

export interface RunEnd extends RunAddress {
  owner: string;
  /** What the stream said: `failed` after an error event, or an end with no final one. */
  outcome: 'finished' | 'cancelled' | 'failed';
  /** How many of the agent's events were sent. */
  events: number;
}

export interface NewThread {
  owner: string;
  threadId: string;
  /** The first message's. */
  text: string;
  /** In the protocol's own format. */
  messages: Json[];
}

export interface StoredThread {
  id: string;
  title: string;
  /** The branch of the latest run, in the protocol's own format. */
  messages: Json[];
}

export interface ThreadToImport {
  /** In the protocol's own format. */
  messages: unknown[];
  id?: string;
  title?: string;
  /** In epoch milliseconds. */
  updatedAt?: number;
  /** For a kit whose `protocol` is a function. */
  protocol?: Protocol;
}

export interface AgentServerOptions {
  /** `ai-sdk` by default. */
  protocol?: Protocol | ((body: Json) => Protocol);
  /** Who is asking. Nothing means 401. Only a run's owner can read, resume, cancel or look it up. */
  owner(request: Request): string | null | undefined | Promise<string | null | undefined>;
  /** The agent. It refuses a request by throwing an `HttpError`. */
  run(context: RunContext): Events | Promise<Events>;
  /**
   * Whether the kit keeps threads for `createThreads({ server })`, as it does by default. With `'only'` it takes no
   * history from a page: it serves no other route, and imports no file.
   */
  threads?: boolean | 'only';
  /** Names a new thread, once its first message is stored. By default its title is the start of that message. */
  title?(thread: NewThread): string | null | undefined | Promise<string | null | undefined>;
  /** Gives the messages that the agent gets in place of a kept thread's own, such as its last ones. */
  history?(turn: Omit<NewThread, 'text'>): Json[] | Promise<Json[]>;
  /** The agent works in another process, which `signal` may not stop. Adds the guard's routes, and `context.remote`. */
  remote?: boolean;
  /** Files in `.runglass/` by default. */
  store?: Store;
  /** Where conversations that name a trace are kept for `runglass review`: in `store` by default, or nowhere. */
  traces?: Store | false;
  /** By default a run goes on if its request had a `runId`, unless that id says that its page cannot cancel it. */
  onDisconnect?: 'cancel' | 'continue';
  /** Gets each event once. Without it, feedback stays in the store, for `readFeedback`. */
  onFeedback?(event: FeedbackEvent, owner: string): unknown;
  onRunEnd?(end: RunEnd): unknown;
  /** Hears what a kept thread's reducer on this server is told, as a session's `onInput` does. */
  onThreadInput?(heard: { owner: string; threadId: string; input: Input }): void;
  /**
   * Gets what the agent, a tool, a hook or the store throws or reports, and may return a string for the page. Logs by
   * default.
   */
  onError?(error: unknown): unknown;
  /** Gets the work that outlasts a response, for hosts that would otherwise stop it. */
  waitUntil?(work: Promise<unknown>): unknown;
  limits?: Partial<ServerLimits>;
}

export interface ServerLimits {
  /** The body of a run's request. */
  runBytes: number;
  /** The body of a cancel, a look-up or feedback. */
  controlBytes: number;
  /** How long a run can be resumed after its last event. */
  keepEventsMs: number;
  /** How long a thread's operations are remembered after its last run. */
  keepLedgerMs: number;
  /** How long a trace can be reviewed. */
  keepTracesMs: number;
  /** How long a server may be silent before its runs count as crashed. */
  leaseMs: number;
  /** How long a device may follow its threads before `owner` is asked again. */
  followMs: number;
  /** What one owner's threads and their files may add up to. */
  ownerBytes: number;
}

export interface AgentServer {
  /** Serves every route. It never rejects. */
  fetch(request: Request): Promise<Response>;
  /** A thread's tool calls, oldest first. Unlike a look-up, it bars nothing. */
  readOperations(owner: string, threadId: string): Promise<Operation[]>;
  readFeedback(): Promise<{ owner: string; event: FeedbackEvent }[]>;
  /** Nothing if the owner has no such thread. */
  readThread(owner: string, threadId: string): Promise<StoredThread | undefined>;
  /** Adds a thread from history that the app already has, and gives its id. It starts nothing. */
  importThread(owner: string, thread: ThreadToImport): Promise<string>;
  /** Stops its run, and removes all that the kit has of it. */
  deleteThread(owner: string, threadId: string): Promise<void>;
}
