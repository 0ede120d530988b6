// What a page can know about a conversation: plain, immutable data.

export type RunStatus =
  | 'idle'
  | 'queued'
  | 'waiting'
  | 'streaming'
  | 'running_tool'
  | 'awaiting_approval'
  | 'awaiting_input'
  | 'validating'
  | 'done'
  | 'interrupted'
  | 'error';

export type ToolStatus =
  | 'input_streaming'
  | 'awaiting_approval'
  | 'awaiting_input'
  | 'running'
  | 'cancelling'
  | 'completed'
  | 'failed'
  | 'cancelled'
  | 'rejected';

/** What a call's card shows: its status, or a state that says more. `approved` and `declining` wait for the backend. */
export type ToolLook = ToolStatus | 'empty' | 'unknown' | 'expired' | 'approved' | 'declining' | 'undone' | 'replaced';

export type ConnectionStatus = 'idle' | 'live' | 'stale' | 'gap' | 'reconnecting' | 'lost';

export type MessageStatus = 'streaming' | 'done' | 'interrupted' | 'error';

export type Risk = 'read' | 'reversible' | 'irreversible';

export type AllowedAction =
  | 'send'
  | 'stop'
  | 'retry'
  | 'regenerate'
  | 'edit'
  | 'switchBranch'
  | 'approve'
  | 'reject'
  | 'respond'
  | 'resolveOutcome'
  | 'confirm';

export interface Diagnostic {
  readonly code: string;
  readonly message: string;
}

export interface RunError extends Diagnostic {
  readonly recoverable: boolean;
  /** The HTTP status, for the code `http_error`. */
  readonly status?: number;
  /** When the server will take a retry, in epoch milliseconds. */
  readonly retryAt?: number;
}

export interface Check {
  readonly name: string;
  readonly outcome: 'pending' | 'passed' | 'failed';
}

/** What a Stop came to. The lists hold the `key` of each call that does more than read. */
export interface StopOutcome {
  /** `stopped` claims no more than that the answer has ended. */
  readonly verdict: 'checking' | 'unknown' | 'went_through' | 'nothing_happened' | 'stopped';
  readonly wentThrough?: readonly number[];
  readonly neverRan?: readonly number[];
  readonly inDoubt?: readonly number[];
}

/** What a call's card and its approval say. Each is made from the tool's title or name if it is left out. */
export interface ToolLabels {
  /** "Searching your notes" */
  readonly running?: string;
  /** "Searched your notes" */
  readonly done?: string;
  /** The button that approves it: "Refund the order" */
  readonly action?: string;
}

export interface Run {
  readonly status: RunStatus;
  readonly allowed: readonly AllowedAction[];
  /** Whether the agent is at work, so that a message sent now would be queued. */
  readonly working: boolean;
  readonly id?: string;
  readonly stop?: 'requested' | 'confirmed' | 'unconfirmed';
  readonly error?: RunError;
  /** Why the shown branch broke off, while the run is another branch's. */
  readonly branchError?: RunError;
  /** For a Stop that came before the answer had any content. Otherwise the message has it. */
  readonly stopOutcome?: StopOutcome;
  /** The tools that the user has allowed for this conversation. */
  readonly allowedTools?: readonly { readonly name: string; readonly title?: string }[];
  readonly phase?: string;
  /** The backend's latest line on what it is doing. */
  readonly activity?: string;
  /** A transport that is not ready, such as a model that still loads. `progress` runs from 0 to 1. */
  readonly loading?: { readonly text?: string; readonly progress?: number };
  /** The first call that waits for the user. */
  readonly blocker?: {
    readonly type: 'approval' | 'input';
    readonly toolCallId: string;
    readonly name: string;
    readonly title?: string;
  };
  readonly lastArtifact?: string;
  readonly checks?: readonly Check[];
  /** A request that could repeat these irreversible calls, or unknown work, and waits for `confirm()`. */
  readonly confirmation?: {
    readonly action: 'regenerate' | 'edit' | 'retry';
    readonly messageId: string;
    /** A run broke off, and nobody could say what it did after the cut. */
    readonly unsettled?: boolean;
    readonly tools: readonly { readonly id: string; readonly name: string; readonly title?: string }[];
  };
}

interface Keyed {
  /** Unique in the conversation and never changed, unlike a server's id. */
  readonly key: number;
}

export interface Citation {
  readonly url?: string;
  readonly title?: string;
  readonly citedText?: string;
  /** Offsets into the part's text, as the provider gave them. */
  readonly start?: number;
  readonly end?: number;
}

export interface TextPart<Type extends 'text' | 'reasoning' = 'text' | 'reasoning'> extends Keyed {
  readonly type: Type;
  readonly text: string;
  readonly status: 'streaming' | 'done' | 'interrupted';
  readonly citations?: readonly Citation[];
  /** The server refused the history that held it, so later requests go without it. */
  readonly notSent?: boolean;
  /** Its label, if the page added this part to the user's message. */
  readonly context?: string;
}

export interface Approval {
  /** Absent until the user answers. Answers are posted together, after the last one. */
  readonly decision?: 'approved' | 'rejected';
  /** What the backend says about the request. */
  readonly prompt?: string;
  /** What the user said in rejecting it. */
  readonly reason?: string;
  /** Whether edited arguments can run as they are. Otherwise an edit declines the call and asks for the change. */
  readonly editable: boolean;
  readonly requestedInput?: unknown;
  readonly responseSchema?: unknown;
  readonly scope?: readonly string[];
  readonly expiresAt?: number;
  readonly expired?: boolean;
  /** While it waits: the JSON Schema of the tool's `input`, if the page declared one. */
  readonly inputSchema?: unknown;
  /** It can be approved with `forConversation`. */
  readonly allowable?: boolean;
  /** It was approved because its tool is allowed for this conversation. */
  readonly byAllowance?: boolean;
  /** Its tool is allowed for this conversation, but this call needs the user's own word. */
  readonly asksAgain?: boolean;
}

/** The type arguments are the page's word. Nothing checks them, unless `toolComponent` is given schemas. */
export interface ToolPart<Input = unknown, Output = unknown> extends Keyed {
  readonly type: 'tool';
  readonly id: string;
  readonly name: string;
  readonly status: ToolStatus;
  /** Present only where the card should say more than `status`. */
  readonly look?: ToolLook;
  /** Grows while the arguments arrive. Arguments that are not JSON are a string. */
  readonly input: Input;
  /** The arguments as JSON text, if they hold a number that `input` may have rounded. */
  readonly inputText?: string;
  readonly output?: Output;
  readonly error?: string;
  /** What a page tool gave to `keepForView`. */
  readonly viewData?: unknown;
  readonly risk: Risk;
  readonly title?: string;
  readonly labels?: ToolLabels;
  /** The call is routine, so a view may fold it into one line with its neighbours. */
  readonly folds?: boolean;
  /** The output is progress, not the result. */
  readonly preliminary?: boolean;
  /** The call completed and found nothing. */
  readonly empty?: boolean;
  /** Nothing says whether the call took effect: ask the user to check. */
  readonly outcomeUnknown?: boolean;
  /** The status is the user's word, from `resolveOutcome`. */
  readonly resolvedByUser?: boolean;
  readonly approval?: Approval;
  /** `undo` can be called for it now. */
  readonly undoable?: boolean;
  /** How the user's undo went. It is `unknown` if the page was closed meanwhile. */
  readonly undo?: 'running' | 'done' | 'failed' | 'unknown';
  readonly undoError?: string;
  /** As for a text. */
  readonly notSent?: boolean;
}

export interface SourcePart extends Keyed {
  readonly type: 'source';
  readonly id: string;
  /** Present only if it passed the link policy. */
  readonly url?: string;
  readonly title?: string;
  readonly passage?: string;
  /**
   * Present if it has taken an earlier source's id: the first of the answer's text parts, from 0, in which a marker means
   * this source.
   */
  readonly fromText?: number;
  readonly mediaType?: string;
  readonly filename?: string;
}

export interface FilePart extends Keyed {
  readonly type: 'file';
  readonly mediaType: string;
  /** Present only if it passed the link policy. Load it only when the user asks. */
  readonly url?: string;
  /** The content in base64, for a file that came inline. */
  readonly data?: string;
  /** Its label, if the page added this part to the user's message. */
  readonly context?: string;
  readonly filename?: string;
  /** The server refused the request that brought it, so later requests go without it. */
  readonly notSent?: boolean;
}

export interface DataPart<Data = unknown> extends Keyed {
  readonly type: 'data';
  readonly name: string;
  readonly id?: string;
  readonly data: Data;
}

export interface SubagentPart extends Keyed {
  readonly type: 'subagent';
  readonly id: string;
  readonly name: string;
  readonly description?: string;
  /** The call that started it. */
  readonly toolCallId?: string;
  /** The `key` of that call, if it is among this part's siblings. The sub-agent is shown right after it. */
  readonly after?: number;
  readonly status: 'running' | 'suspended' | 'done' | 'interrupted' | 'error';
  readonly output?: unknown;
  readonly error?: string;
  readonly parts: readonly Part[];
}

export type Part =
  TextPart<'text'> | TextPart<'reasoning'> | ToolPart | SourcePart | FilePart | DataPart | SubagentPart;

export interface Usage {
  readonly inputTokens?: number;
  readonly outputTokens?: number;
  readonly usd?: number;
}

export interface Message<Metadata = unknown> extends Keyed {
  readonly id: string;
  readonly role: 'user' | 'assistant' | 'system';
  readonly status: MessageStatus;
  readonly parts: readonly Part[];
  /** In epoch milliseconds. History that came from a backend has none. */
  readonly createdAt?: number;
  /** For an answer that was interrupted. */
  readonly stopOutcome?: StopOutcome;
  readonly traceId?: string;
  readonly metadata?: Metadata;
  readonly usage?: Usage;
  readonly finishReason?: string;
  /** An event could not be read, so part of the message is missing. */
  readonly incomplete?: boolean;
  /** The ids of this message and its alternatives, oldest first, if there are any. */
  readonly branches?: readonly string[];
  /** Present once feedback can be given: the backend supplied both ids, and there is somewhere to send it. */
  readonly feedback?: { readonly value?: unknown; readonly status?: 'sending' | 'sent' | 'failed' };
}

export interface QueuedMessage {
  readonly id: string;
  readonly text: string;
  readonly files: number;
  /** The run before it was stopped or failed, so it goes only on `sendQueued`. */
  readonly held: boolean;
}

export interface Snapshot<Metadata = unknown> {
  readonly threadId: string;
  readonly run: Run;
  /** A thread on a server has `signedOut` while it is `reconnecting` because the server refuses the user. */
  readonly connection: { readonly status: ConnectionStatus; readonly signedOut?: boolean };
  /** The shown branch. A turn is one assistant message, and shows once it has content. */
  readonly messages: readonly Message<Metadata>[];
  readonly queue: readonly QueuedMessage[];
  readonly state: unknown;
  /**
   * By the `key` of a call or of reasoning: when it began, and when it ended or else the same again, in epoch
   * milliseconds. History that came from a backend has none.
   */
  readonly stepTimes?: Readonly<Record<number, readonly [start: number, end: number]>>;
  readonly diagnostics: readonly Diagnostic[];
  /** The media types of the files that a message can carry besides UTF-8 text. Absent for any. */
  readonly fileTypes?: readonly string[];
}
