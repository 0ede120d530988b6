// What the operator's console shows, as core/inspect/console projects it. Times are in milliseconds.

import type { Observable } from '../../features/trust/observable.ts';
import type { Input, Protocol, SessionOptions } from '../../session/options.ts';
import type { Check, ConnectionStatus, Run, RunError, RunStatus, ToolStatus, Usage } from '../../session/snapshot.ts';
import type { Session, UserAction } from '../../session/types.ts';

export type OperatorAction = 'resume' | 'approve' | 'reject' | 'respond' | 'resolveOutcome' | 'retry' | 'stop';
export type NextStep =
  'decide' | 'answer' | 'resume' | 'checkOutcome' | 'stop' | 'retry' | 'startOver' | 'wait' | 'none';

export type Blocker =
  | { readonly type: 'approval' | 'input' | 'outcome' | 'expired'; readonly toolCallId: string; readonly name: string }
  | { readonly type: 'connection' };

export interface Acceptance {
  /** `missing`: the run ended before a check that it had named. */
  readonly state: 'none' | 'pending' | 'passed' | 'failed' | 'missing';
  readonly finished: number;
  readonly total: number;
  readonly checks: readonly Check[];
}

/** One run of a check. Each has a log of its own. */
export interface CheckRun extends Check {
  /** Counts this check's runs from 1, over the whole conversation. */
  readonly attempt: number;
}

export interface Step {
  readonly name: string;
  readonly status: 'active' | 'finished' | 'failed' | 'unfinished';
}

export interface Status {
  readonly status: RunStatus;
  readonly connection: ConnectionStatus;
  readonly stop?: Run['stop'];
  readonly phase?: string;
  readonly activity?: string;
  readonly blocker?: Blocker;
  readonly lastArtifact?: string;
  /** The latest 20. */
  readonly artifacts: readonly string[];
  readonly acceptance: Acceptance;
  /** The turn's earlier failures of checks, of its latest 20, and then the latest run of each check. */
  readonly checkRuns: readonly CheckRun[];
  readonly failure?: RunError;
  /** A call that has failed more than once with the same input, and has not succeeded since. */
  readonly repetition?: { readonly name: string; readonly count: number; readonly error?: string };
  readonly steps: readonly Step[];
  readonly actions: readonly OperatorAction[];
  readonly next: NextStep;
  readonly usage?: Usage;
}

export interface ApprovalRecord {
  readonly scope: readonly string[];
  readonly prompt?: string;
  readonly decision?: 'approved' | 'denied' | 'answered' | 'withdrawn' | 'expired';
  readonly reason?: string;
  readonly expiresAt?: number;
}

export interface InboxItem extends ApprovalRecord {
  readonly runId: string;
  readonly toolCallId: string;
  readonly name: string;
  /** JSON, redacted and bounded. */
  readonly input?: string;
  readonly state: 'unseen' | 'seen' | 'parked' | 'expired';
  readonly waitedMs?: number;
}

export interface TimelineRow {
  readonly id: number;
  readonly kind: 'run' | 'phase' | 'call' | 'artifact' | 'check' | 'note' | 'connection' | 'problem';
  readonly name?: string;
  readonly status?: string;
  readonly detail?: string;
  readonly sequence?: number;
  /** By the clock that `Latency` names. Absent where that clock did not see it, as is `durationMs`. */
  readonly at?: number;
  readonly durationMs?: number;
  /** The server's own `durationMs`. */
  readonly reportedMs?: number;
  /** The `id` of the row that this one retries, and of the one that retries it. */
  readonly replaces?: number;
  readonly replacedBy?: number;
  /** How many times in a row this call has failed with this input, if more than once. */
  readonly repeats?: number;
  readonly toolCallId?: string;
  readonly outcomeUnknown?: true;
  readonly approval?: ApprovalRecord;
}

export interface RowDetails extends TimelineRow {
  /** JSON, redacted and bounded. */
  readonly input?: string;
  readonly output?: string;
  readonly changes?: readonly { readonly status: ToolStatus; readonly at?: number }[];
}

export interface TimelineRange {
  from?: number;
  count?: number;
  /** Adds the changes of the run's status that a call's or a phase's own row already tells. */
  all?: boolean;
}

export type SpanKind = 'queue' | 'model' | 'tools' | 'person' | 'validation';

export interface Span {
  readonly kind: SpanKind;
  readonly name?: string;
  readonly startMs: number;
  readonly durationMs: number;
}

/** Of the latest turn, to its latest event. The totals add up to `elapsedMs`. */
export interface Latency {
  /** Absent if nothing was timed. */
  readonly clock?: 'server' | 'page';
  readonly elapsedMs: number;
  readonly firstTokenMs?: number;
  readonly totals: Readonly<Record<SpanKind | 'unobserved', number>>;
  /** The longest 40. The totals count the omitted ones too. */
  readonly spans: readonly Span[];
  readonly omittedSpans: number;
  /** Those with an end that was not observed, which count for nothing. */
  readonly unmeasuredSpans: number;
}

export interface Recovery {
  readonly connection: ConnectionStatus;
  /** How many were accepted. */
  readonly events: number;
  readonly lastSequence?: number;
  /** By the page's clock, while the connection is in trouble. */
  readonly lastHeardAt?: number;
  /** The first missing sequences, and how many later events wait for them. */
  readonly gap?: { readonly from: number; readonly to: number; readonly held: number };
  readonly lastArtifact?: string;
  readonly actions: readonly OperatorAction[];
}

export interface Reference {
  readonly kind: 'artifact' | 'check';
  /** The backend's words: check them before you put them in a URL or a path. */
  readonly ref: string;
  /** Of a check: which of its runs is meant, from 1. */
  readonly attempt?: number;
}

export interface EvidenceLine {
  readonly kind: 'plain' | 'added' | 'removed' | 'hunk' | 'header' | 'failure' | 'omitted';
  readonly text: string;
  /** Line numbers. A log has only `after`. */
  readonly before?: number;
  readonly after?: number;
  /** How many lines are omitted here. */
  readonly count?: number;
}

export interface Evidence {
  readonly format: 'diff' | 'log';
  readonly lines: readonly EvidenceLine[];
}

export interface RunSummary extends Status {
  readonly id: string;
  readonly title: string;
  /** Its log has passed `retention.logBytes`, so an export ends early. */
  readonly logCut: boolean;
}

export interface WatchedRun extends Observable<RunSummary> {
  readonly id: string;
  /** Whether `dispatch` reaches a session. A loaded log has none. */
  readonly interactive: boolean;
  /** It came from `load`, so it shows the past. */
  readonly recorded: boolean;
  /** Whether its references can be opened. */
  readonly resolves: boolean;
  /** Give this to a session or a reducer as its `onInput`. */
  onInput(input: Input): void;
  dispatch(action: UserAction): void;
  timeline(range?: TimelineRange): { total: number; rows: TimelineRow[] };
  details(rowId: number): RowDetails | undefined;
  latency(): Latency;
  recovery(): Recovery;
  approvals(): InboxItem[];
  markSeen(toolCallId: string): void;
  /** Asks the page's resolver. */
  fetchEvidence(reference: Reference, signal?: AbortSignal): Promise<Evidence>;
  /** Redacted and bounded. `load`, the devtools and `runglass replay` read it. */
  exportLog(): string;
  /** Takes it off the console. Its session goes on. */
  remove(): void;
}

/** As `createNotifications().offer` takes it. */
export interface RunNotice {
  readonly id: string;
  readonly type: 'run-ended' | 'run-needs-you';
  readonly runId: string;
  readonly title: string;
  readonly body: string;
}

export interface Retention {
  /** Of one value in a view, and of one string in an export: 16 KiB. */
  payloadBytes?: number;
  /** Of a run's log, as kept for export: 64 MiB. */
  logBytes?: number;
  /** How many ended runs stay when another is added: 500. The oldest go. */
  endedRuns?: number;
}

export interface ConsoleOptions {
  /** Gives a unified diff or any other text. It is called only when someone opens the reference. */
  resolve?(
    reference: Reference & { runId: string; signal?: AbortSignal },
  ): string | Response | Promise<string | Response>;
  /** Paths to hide, besides the secrets that go by default. */
  redact?: readonly string[];
  retention?: Retention;
  /** When a waiting approval counts as parked: after 10 minutes. */
  parkedAfterMs?: number;
  /** Hears when a run that has lasted `longRunMs`, 30 seconds by default, ends or needs the user. */
  onNotice?(notice: RunNotice): void;
  longRunMs?: number;
}

export interface RunOptions {
  id?: string;
  title?: string;
}

export interface LoadOptions {
  protocol?: Protocol;
  title?: string;
  /** False keeps its references from `resolve`, for a log from a backend that the resolver does not know. */
  resolves?: boolean;
}

export interface ConsoleSnapshot {
  readonly runs: readonly RunSummary[];
  /** Of the runs that are not recorded. The longest wait first, and expired ones last. */
  readonly inbox: readonly InboxItem[];
}

export interface OperatorConsole extends Observable<ConsoleSnapshot> {
  /** A session whose runs show here, under its `threadId` unless it has an `id`. */
  createSession(options: SessionOptions & RunOptions): Session;
  /** For a session or a reducer that the page makes itself. */
  add(options?: RunOptions & { onAction?(action: UserAction): void }): WatchedRun;
  /** An exported log or a recorded stream. A native stream gives a run for each `runId`. */
  load(log: string | Uint8Array, options?: LoadOptions): WatchedRun[];
  run(id: string): WatchedRun | undefined;
  dispose(): void;
}
