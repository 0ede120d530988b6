// What a device and the server that leads its threads say to each other. docs/thread-format.md describes it.
import type { ReducerOptions } from '../../../session/options.ts';
import type { Diagnostic, RunStatus } from '../../../session/snapshot.ts';
import type { UserAction } from '../../../session/types.ts';
import type { ThreadInfo } from '../types.ts';

/** In an entry, this and a hash stand for the URL of a file that is stored apart. */
export const FILE_REFERENCE = 'runglass-file/';

export interface ThreadRow extends ThreadInfo {
  readonly status: RunStatus;
  readonly working: boolean;
}

export interface ListPage {
  rows: ThreadRow[];
  hasMore: boolean;
}

/** What the server's session takes from a device's options. */
export interface DeviceSetup
  extends Pick<
    ReducerOptions,
    'protocol' | 'approvalMode' | 'state' | 'strict' | 'eventTypes' | 'startsInReasoning' | 'fileTypes'
  > {
  /** As the core takes them. */
  tools?: Record<string, unknown>;
  body?: Record<string, unknown>;
  implicitFeedback?: readonly ('copy' | 'regenerate' | 'edit')[];
}

export interface CallResult {
  type: 'result';
  ticket: string;
  value?: unknown;
  error?: string;
  cancelled?: boolean;
  viewData?: unknown;
}

/** By the key of each text in the last message, how long it was on the device. */
export type StopPoint = Record<number, number>;

export type DeviceAction = (UserAction & { shown?: StopPoint }) | { type: 'claim'; ticket: string } | CallResult;

export interface PostedAction {
  threadId: string;
  /** The same in each try, so that the action counts once. */
  actionId: string;
  action: DeviceAction;
  /** The key of the last message that the user saw. */
  seen?: number;
  device?: string;
  setup?: DeviceSetup;
}

export interface Receipt {
  /** The thread shows what came of the action from this revision on. */
  revision: number;
  /** Why nothing was done, if so. */
  refused?: string;
}

/** A page tool or an undo that the server wants one device to carry out. */
export interface DeviceCall {
  ticket: string;
  type: 'runTool' | 'undoTool';
  name: string;
  toolCallId: string;
  input: unknown;
  output?: unknown;
  /** The device that acted last, which gets a head start. */
  device?: string;
  taken?: boolean;
  aborted?: boolean;
}

/** What an entry says besides the conversation. `busy` and `calls` stand until a later entry replaces them. */
export interface Notes {
  /** By action id, why it was refused, or an empty text. */
  receipts?: [actionId: string, refused: string][];
  /** An action has yet to settle. */
  busy?: boolean;
  calls?: DeviceCall[];
  data?: [name: string, data: unknown][];
  diagnostics?: Diagnostic[];
}

/** The first line of an event on the follow stream. That of an entry is followed by the entry's text, unnumbered. */
export type FollowEvent =
  | [thread: number, revision: number, notes?: Notes]
  /** `account` stands for the owner, and `beatMs` is how often a device at work on a call must say so. */
  | ({ type: 'hello'; account: string; beatMs: number; refusesImports?: boolean } & ListPage)
  | { type: 'row'; row: ThreadRow }
  /** `orphaned`: its leader has died. `behind`: the store has less of it than the device. */
  | { type: 'deleted' | 'caught_up' | 'orphaned' | 'behind' | 'unreadable'; id: string }
  /** The stream has reached the end of its life. */
  | { type: 'bye' };
