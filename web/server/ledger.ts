// What one owner's thread has done. It is a single log, so its order settles every race between servers: a writer
// appends its claim, reads the log back, and learns whether a cancel, a bar or another claim came first.
import type { Operation, Protocol } from '../session/options.ts';
import type { Logs } from './store.ts';

export type Outcome = Pick<Operation, 'status' | 'output' | 'error'>;

export interface CallFacts {
  toolCallId: string;
  name?: string;
  input?: unknown;
  /** The id of the user's message that the call answers. */
  turn?: string;
  messageId?: string;
  step?: number;
  approvalId?: string;
  /** It cannot run on this backend without the ledger's leave. */
  guarded?: boolean;
}

/** A look-up. The client may know only a part of the address. */
export interface CallQuery {
  toolCallId: string;
  runId?: string;
  messageId?: string;
  step?: number;
}

/** One request's share of a run. Only a native run, which its decisions continue, has more than one. */
export interface Leg {
  /** Names its event log, and lapses when its server stops working on it. */
  lease: string;
  protocol: Protocol;
}

/** `key` names a call, as its `toolCallId` may be reused. */
export type Entry =
  | ({ type: 'run'; runId: string; leg?: string } & Leg)
  | { type: 'guards' | 'cancel'; runId: string }
  | { type: 'finished' | 'reopened'; runId: string; lease: string }
  | { type: 'call'; runId: string; key: string; facts: CallFacts }
  | { type: 'start'; key: string; lease: string }
  | { type: 'outcome'; key: string; outcome: Outcome }
  | { type: 'bar'; key: string }
  | { type: 'bar-unseen'; query: CallQuery };

export interface RunRecord {
  runId: string;
  legs: Map<string | undefined, Leg>;
  /** The latest leg. Missing until the run arrives, and for good if its cancel came first. */
  began?: Leg;
  guards?: boolean;
  finished?: boolean;
  cancel?: { stopped: boolean };
  calls: Set<CallRecord>;
}

export interface CallRecord {
  key: string;
  facts: CallFacts;
  /** The last run that had it: for an approved call, the one that brought the approval. */
  run: RunRecord;
  startedBy?: string;
  barred?: boolean;
  outcome?: Outcome;
}

export class Ledger {
  readonly runs = new Map<string, RunRecord>();
  readonly calls = new Map<string, CallRecord>();
  readonly #barredUnseen: CallQuery[] = [];
  readonly #logs: Logs;
  readonly #id: string;
  #cursor = 0;
  #reading: Promise<unknown> = Promise.resolve();

  constructor(logs: Logs, id: string) {
    this.#logs = logs;
    this.#id = id;
  }

  /** Appends, and then takes in everything up to these entries. */
  async record(...entries: Entry[]): Promise<void> {
    await this.#logs.append(
      this.#id,
      entries.map((entry) => JSON.stringify(entry)),
    );
    await this.refresh();
  }

  refresh(): Promise<void> {
    const read = async () => {
      const { records, cursor } = await this.#logs.read(this.#id, this.#cursor);
      this.#cursor = cursor;
      for (const record of records) this.#apply(JSON.parse(record));
    };
    const done = this.#reading.then(read, read);
    this.#reading = done;
    return done;
  }

  watch(listener: () => void): Promise<() => void> {
    return this.#logs.watch(this.#id, listener);
  }

  run(runId: string): RunRecord {
    const run = this.runs.get(runId) ?? { runId, legs: new Map(), calls: new Set() };
    this.runs.set(runId, run);
    return run;
  }

  #apply(entry: Entry): void {
    if ('runId' in entry) this.#applyToRun(this.run(entry.runId), entry);
    else if (entry.type === 'bar-unseen') this.#barredUnseen.push(entry.query);
    else {
      const call = this.calls.get(entry.key);
      if (!call) return;
      if (entry.type === 'outcome') call.outcome ??= entry.outcome;
      else if (entry.type === 'start' && !call.barred && !this.#wasBarredUnseen(call)) call.startedBy ??= entry.lease;
      else bar(call);
    }
  }

  #applyToRun(run: RunRecord, entry: Extract<Entry, { runId: string }>): void {
    switch (entry.type) {
      case 'run':
        if (run.cancel || run.legs.has(entry.leg)) break;
        run.legs.set(entry.leg, entry);
        run.began = entry;
        run.finished = false;
        break;
      case 'guards':
        run.guards = true;
        break;
      case 'finished':
      case 'reopened':
        if (entry.lease === run.began?.lease) run.finished = entry.type === 'finished';
        break;
      case 'cancel':
        run.cancel ??= { stopped: !run.finished };
        run.calls.forEach(bar);
        break;
      case 'call': {
        const call = this.calls.get(entry.key) ?? { key: entry.key, facts: entry.facts, run };
        Object.assign(call.facts, entry.facts);
        call.run = run;
        this.calls.set(call.key, call);
        run.calls.add(call);
        if (run.cancel) bar(call);
      }
    }
  }

  #wasBarredUnseen({ facts, run }: CallRecord): boolean {
    return this.#barredUnseen.some(
      ({ toolCallId, runId, messageId = facts.messageId }) =>
        toolCallId === facts.toolCallId && (runId ? runId === run.runId : messageId === facts.messageId),
    );
  }
}

function bar(call: CallRecord): void {
  if (!call.startedBy) call.barred = true;
}
