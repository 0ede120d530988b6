// The objects that a page holds, and the actions and effects that pass between it and the core.
import type { CallAddress, ContextItem, FeedbackEvent, RunAddress, Timings } from './options.ts';
import type { Snapshot } from './snapshot.ts';

export interface Attachment {
  /** A `data:` URL, or where the file was uploaded. */
  url: string;
  mediaType: string;
  filename?: string;
}

export interface SendOptions<Metadata = unknown> {
  /** Takes the place of the session's `context` for this message. */
  context?: readonly ContextItem[];
  /** Goes with the message besides that. */
  addedContext?: readonly ContextItem[];
  files?: readonly Attachment[];
  /** While the agent works: wait for it (the default), or stop it first. */
  whenWorking?: 'queue' | 'interrupt';
  /** Fields to add to this turn's request bodies. */
  body?: Record<string, unknown>;
  /** Becomes the message's `metadata`. */
  metadata?: Metadata;
}

export interface Feedback {
  type: string;
  value: unknown;
  reason?: string;
}

export type Outcome = 'completed' | 'failed' | 'cancelled';

/** The order of a message's parts, in place of its `text` and then its files. `{}` stands for the next file. */
export type PartOrder = readonly { text?: string; providerMetadata?: unknown }[];

/** An edit's `files` and `metadata` take the place of the original's. */
type EditContent = Pick<SendOptions, 'files' | 'metadata' | 'body'> & { parts?: PartOrder };

export type UserAction =
  | ({ type: 'send'; text: string; parts?: PartOrder } & SendOptions)
  | { type: 'stop' | 'retry' | 'continue' | 'resume' | 'confirm' | 'dismiss' }
  | { type: 'regenerate'; messageId?: string; body?: SendOptions['body'] }
  | { type: 'switchBranch'; messageId: string }
  | ({ type: 'edit'; messageId: string; text: string; removeFiles?: readonly number[] } & EditContent)
  | { type: 'approve'; toolCallId: string; input?: unknown; inputText?: string; forConversation?: boolean }
  | { type: 'revoke'; name: string }
  | { type: 'reject'; toolCallId: string; reason?: string }
  /** With `unasked`, it also answers a call whose response is still open, or that was cut off. */
  | { type: 'respond'; toolCallId: string; output?: unknown; error?: string; unasked?: boolean }
  | { type: 'undo'; toolCallId: string }
  | { type: 'resolveOutcome'; toolCallId: string; status: Outcome }
  | { type: 'sendQueued' | 'removeQueued'; id: string }
  | { type: 'giveFeedback'; messageId: string; feedback: Feedback };

/** What the page reports about an effect, named by that effect's `id`, or about its surroundings. */
export type Report =
  | { type: 'response'; id?: number; status: number; headers?: Record<string, string> }
  | { type: 'loading'; id?: number; text?: string; progress?: number }
  | { type: 'end'; id?: number; error?: string }
  | {
      type: 'reply';
      id: number;
      value?: unknown;
      error?: string;
      status?: number;
      cancelled?: boolean;
      viewData?: unknown;
    }
  /** An effect marked `once` has been saved, and goes ahead now. */
  | { type: 'released'; id: number }
  | { type: 'tick' | 'online' };

/** For a stored conversation, which one page leads while any others follow. `runglass/threads` dispatches these. */
export type StorageAction =
  | { type: 'load'; entry: string }
  | { type: 'follow'; server?: boolean }
  | { type: 'lead'; imported?: boolean }
  /** The rest are for a server that leads. core/store/served.hpp says what each does. */
  | { type: 'equip'; page?: object; server: object; asks: boolean }
  | { type: 'relay'; action: UserAction; seen?: number }
  | { type: 'vanish'; id: number }
  | { type: 'recite' };

export type Action = UserAction | Report | StorageAction;

interface Unrepeatable {
  /** In a stored conversation: save first, or a reload could do this a second time. */
  once?: true;
}

interface PageCall {
  id: number;
  name: string;
  toolCallId: string;
  input: unknown;
}

/**
 * `append`: both are arrays, and the body's items come first. `under`: both are objects, and the body's keys win.
 * `keep`: the page's field is left out, even if the body has none.
 */
export type MergeRule = 'append' | 'under' | 'keep';

export type Effect =
  /** Opens a stream. `path` is relative to the session's URL. Report `response`, feed the bytes, report `end`. */
  | ({
      type: 'fetch';
      id: number;
      path?: string;
      readonly body: Record<string, unknown>;
      /** The body as text, which is quicker to post. */
      json: string;
      extra?: Record<string, unknown>;
      /** How a field that the page adds joins the body's field of that name. It replaces any that is not listed. */
      merge?: Record<string, MergeRule>;
    } & Unrepeatable)
  | ({ type: 'resume'; id: number; path?: string; lastEventId?: string; turn?: string } & RunAddress)
  /** A request that the protocol itself defines. Its JSON answer is the `reply`. */
  | { type: 'call'; id: number; method: string; path: string; body?: unknown }
  | ({ type: 'cancel'; id: number } & RunAddress)
  | ({ type: 'lookup'; id: number } & CallAddress)
  /** Before the user is asked about a call. Reply with an `error` if its input is not valid. */
  | ({ type: 'checkInput' } & PageCall)
  | ({ type: 'runTool' } & PageCall & Unrepeatable)
  | ({ type: 'undoTool'; output?: unknown } & PageCall & Unrepeatable)
  | { type: 'feedback'; id: number; event: FeedbackEvent }
  /** Data that the stream sent for the moment only. */
  | { type: 'data'; id: number; name: string; data: unknown }
  /** Aborts the effect that has this id. */
  | { type: 'abort'; id: number }
  /** Replaces the one timer: report `tick` after so many milliseconds, or not at all. */
  | { type: 'wake'; after?: number }
  /** The run has ended, or waits for the user. */
  | { type: 'settled' };

/** One change of a run's status or, with `toolCallId`, of a call's. */
export interface Transition {
  /** How many events the streams had brought. */
  event: number;
  toolCallId?: string;
  from?: string;
  to: string;
  trigger: string;
  source: string;
}

/** A conversation that can be watched, in the sense of React's `useSyncExternalStore`. */
export interface SnapshotSource<Metadata = unknown> {
  /** The listener hears at most once an animation frame, inside that frame. */
  subscribe(listener: () => void): () => void;
  getSnapshot(): Snapshot<Metadata>;
  getTransitions(): Transition[];
  dispose(): void;
}

export interface Reducer extends SnapshotSource {
  /** `request` is the id of the `fetch` or `resume` effect that the bytes answer. By default, the latest. */
  feed(bytes: Uint8Array, request?: number): Effect[];
  end(request?: number): Effect[];
  dispatch(action: Action): Effect[];
}

/** Each promise resolves once the run has ended or waits for the user. None rejects. */
export interface Session<Metadata = unknown> extends SnapshotSource<Metadata> {
  /** Of the turn that is under way, or else of the last one that this page saw. */
  getTimings(): Timings | undefined;
  send(text: string, options?: SendOptions<Metadata>): Promise<void>;
  stop(): void;
  retry(): Promise<void>;
  /** Rejoins a run that is still live on the backend. */
  resume(): Promise<void>;
  regenerate(messageId?: string): Promise<void>;
  /** `removeFiles` are places among the files that the user attached to the message, from 0. The others stay. */
  edit(messageId: string, text: string, options?: { removeFiles?: readonly number[] }): Promise<void>;
  /** Goes ahead with `run.confirmation`. */
  confirm(): Promise<void>;
  /** Drops `run.confirmation`. */
  dismiss(): void;
  /** Shows the branch that holds this message. */
  switchBranch(messageId: string): void;
  /** `inputText` gives the edited arguments as JSON text, which keeps every digit of a long number. */
  approve(
    toolCallId: string,
    options?: { input?: unknown; inputText?: string; forConversation?: boolean },
  ): Promise<void>;
  /** Takes back an approval that was given with `forConversation`, by the tool's name. */
  revoke(name: string): void;
  reject(toolCallId: string, reason?: string): Promise<void>;
  respond(toolCallId: string, output: unknown): Promise<void>;
  /** Takes back a call that is `undoable`. Its part shows how that goes, and the next request tells the model. */
  undo(toolCallId: string): void;
  resolveOutcome(toolCallId: string, status: Outcome): void;
  sendQueued(id: string): Promise<void>;
  removeQueued(id: string): void;
  giveFeedback(messageId: string, feedback: Feedback): void;
  /** Any of the above, as data. */
  dispatch(action: UserAction): Promise<void>;
}
