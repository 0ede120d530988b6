// What the reviewer's server gives its page.
import type { RecordedRun } from '../../server/traces.ts';
import type { Operation, ShownAnswer } from '../../session/options.ts';

export type Filter = 'negative' | 'task' | 'labelled' | 'all';

export interface Label {
  traceId: string;
  verdict: 'pass' | 'fail';
  tags: string[];
  /** Words that a right answer must contain. */
  expected?: string;
  labelledBy?: string;
}

export interface Signal {
  type: string;
  value: string;
  reason?: string;
  at: number;
  negative: boolean;
}

export interface TraceRow {
  traceId: string;
  /** False for feedback whose run is not in the logs. */
  recorded: boolean;
  at: number;
  prompt?: string;
  task?: string;
  label?: Label;
  /** The `shown` of the latest feedback, as it came. */
  shown?: unknown;
  /** The latest first. */
  signals: Signal[];
}

export interface Trace {
  /** None if the trace is not in the logs. */
  runs: RecordedRun[];
  shown?: ShownAnswer;
  /** What the ledger says of the turn's calls, if it is in the same folder. */
  operations?: Operation[];
}

export interface Task {
  task: string;
  attempts: number;
  completed: number;
  failed: number;
  medianMs?: number;
}

export interface Summary {
  counts: Record<Filter, number>;
  events: number;
  /** Events whose trace is not in the logs. */
  unmatched: number;
  tasks: Task[];
  /** Lines that could not be read. */
  problems: string[];
  /** Where the answers' relative links lead. */
  app?: string;
}
