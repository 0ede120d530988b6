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
  /** It stands for a question that is about no call. */
  isQuestion?: boolean;
  /** The thread that asked for its approval, if that is another. The ledger there decides whether it runs. */
  home?: string;
  /** It did not run, but stands for another run's call with this key, and has that call's outcome. */
  copyOf?: string;
}

/** Names one answer to a user's message. A retry or a decision goes on with it, and a regeneration begins another. */
export interface AnswerAddress {
  /** The thread in which the answer began. Its ledger holds the answer's intents. */
  threadId: string;
  id: string;
  turn: string;
  /** The id that this request's history gives the answer. */
  messageId?: string;
}

/** A run's notice that it is about to start a call that may have an effect. */
export interface Intent {
  threadId: string;
  runId: string;
  key: string;
  name?: string;
}

/** What an approval request says, besides the call's name and input. */
export interface Terms {
  /** The arguments as text, where the protocol sends them so. */
  source?: string;
  /** The MCP server that has the tool. */
  server?: string;
  editable?: boolean;
}

/** An approval request, as it was made. */
export interface Question extends Terms, Pick<CallFacts, 'name' | 'input'> {
  /** The first approval of it, by the id of the run that brought it. */
  answer?: { by: string; edit?: unknown };
}

/** A look-up. The client may know only a part of the address. */
export interface CallQuery {
  toolCallId: string;
  runId?: string;
  messageId?: string;
  step?: number;
  approvalId?: string;
}

/** One request's share of a run. Only a native run, which its decisions continue, has more than one. */
export interface Leg {
  /** Names its event log, and lapses when its server stops working on it. */
  lease: string;
  protocol: Protocol;
  answer?: AnswerAddress;
}

type RunEntry =
  | ({ type: 'run'; runId: string; leg?: string } & Leg)
  | { type: 'guards' | 'cancel' | 'refused'; runId: string }
  | { type: 'finished' | 'reopened'; runId: string; lease: string }
  | { type: 'call'; runId: string; key: string; facts: CallFacts };

/** `key` names a call, as its `toolCallId` may be reused. */
export type CallEntry =
  | { type: 'start'; key: string; lease: string; copy?: { key: string; outcome: Outcome } }
  | { type: 'outcome'; key: string; outcome: Outcome }
  | { type: 'bar'; key: string; declined?: boolean }
  | ({ type: 'asked'; key: string; approvalId: string } & Terms)
  | { type: 'approved' | 'retracted'; key: string; approvalId: string; by: string; edit?: unknown };

export type Entry =
  | RunEntry
  | CallEntry
  | { type: 'bar-unseen'; query: CallQuery }
  | { type: 'intent'; answer: string; call: Intent }
  | { type: 'joined' | 'left'; lease: string; reader: string };

export interface RunRecord {
  runId: string;
  legs: Map<string | undefined, Leg>;
  /** The leases of the legs that have not finished. */
  open: Set<string>;
  /** The latest leg. Missing until the run arrives, and for good if its cancel came first. */
  began?: Leg;
  /** Its request reached this store, if only to be turned away. */
  arrived?: boolean;
  guards?: boolean;
  finished?: boolean;
  cancel?: { stopped: boolean };
  /** The store may have lost a part of what it did. */
  incomplete?: boolean;
  calls: Set<CallRecord>;
}

export interface CallRecord {
  key: string;
  facts: CallFacts;
  /** The last run that had it: for an approved call, the one that brought the approval. */
  run: RunRecord;
  /** The run whose model made it. */
  announcedBy: RunRecord;
  /** By approval id. */
  questions: Map<string, Question>;
  /** The ledger has a record of each approval that it has had. */
  gated?: boolean;
  startedBy?: string;
  barred?: boolean;
  declined?: boolean;
  /** The store may have lost its start. */
  untracked?: boolean;
  outcome?: Outcome;
}

export const isApproved = (call: CallRecord) => [...call.questions.values()].some(({ answer }) => answer);

/** It is barred, and cannot have run without the ledger's knowledge. */
export const neverRuns = (call: CallRecord) =>
  Boolean(call.barred && (call.facts.guarded || (call.gated && !isApproved(call))));

/** What this ledger has read may no longer be in the store. */
export class RolledBack extends Error {
  constructor() {
    super('The store may have lost records just now, after a restart or a failover.');
  }
}

export class Ledger {
  readonly runs = new Map<string, RunRecord>();
  readonly calls = new Map<string, CallRecord>();
  /** By lease, the latest reader to rejoin a leg. */
  readonly readers = new Map<string, { reader: string; left?: boolean }>();
  /** By the id of an answer, its intents in the order that they were written. */
  readonly intents = new Map<string, Intent[]>();
  /** The run that began last. */
  latest: RunRecord | undefined;
  /** A run of which there is no record here may still have arrived. */
  mayHaveLost = false;
  readonly #barredUnseen: CallQuery[] = [];
  readonly #logs: Logs;
  readonly #id: string;
  #cursor = 0;
  #epoch: string | undefined;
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
      const { records, cursor, losses } = await this.#logs.read(this.#id, this.#cursor);
      this.#epoch ??= losses?.epoch;
      if (this.#epoch !== losses?.epoch) throw new RolledBack();
      this.#cursor = cursor;
      this.mayHaveLost = losses?.recent === true;
      for (const [index, record] of records.entries()) {
        this.#apply(JSON.parse(record));
        if (losses?.after.includes(index)) this.#loseTrack();
      }
    };
    const done = this.#reading.then(read, read);
    this.#reading = done;
    return done;
  }

  watch(listener: () => void): Promise<() => void> {
    return this.#logs.watch(this.#id, listener);
  }

  run(runId: string): RunRecord {
    const run = this.runs.get(runId) ?? { runId, legs: new Map(), open: new Set(), calls: new Set() };
    this.runs.set(runId, run);
    return run;
  }

  /** Records may be missing from here. What was settled stands, and whatever could still happen may have. */
  #loseTrack(): void {
    for (const call of this.calls.values()) call.untracked ||= !call.startedBy && !call.barred && !call.outcome;
    for (const run of this.runs.values()) {
      const mayGoOn = !run.finished || [...run.calls].some((call) => call.untracked && call.questions.size > 0);
      run.incomplete ||= mayGoOn && !run.cancel;
    }
  }

  #apply(entry: Entry): void {
    if ('runId' in entry) this.#applyToRun(this.run(entry.runId), entry);
    else if ('key' in entry) {
      const call = this.calls.get(entry.key);
      if (call) this.#applyToCall(call, entry);
    } else if (entry.type === 'bar-unseen') this.#barredUnseen.push(entry.query);
    else if (entry.type === 'intent') {
      this.intents.set(entry.answer, [...(this.intents.get(entry.answer) ?? []), entry.call]);
    } else if (entry.type === 'joined' || this.readers.get(entry.lease)?.reader === entry.reader) {
      this.readers.set(entry.lease, { reader: entry.reader, left: entry.type === 'left' });
    }
  }

  #applyToRun(run: RunRecord, entry: RunEntry): void {
    switch (entry.type) {
      case 'run':
        run.arrived = true;
        if (run.cancel || run.legs.has(entry.leg)) break;
        run.legs.set(entry.leg, entry);
        run.open.add(entry.lease);
        run.began = entry;
        run.finished = false;
        this.latest = run;
        break;
      case 'refused':
        run.arrived = true;
        break;
      case 'guards':
        run.guards = true;
        break;
      case 'finished':
      case 'reopened':
        run.open[entry.type === 'finished' ? 'delete' : 'add'](entry.lease);
        run.finished = run.open.size === 0;
        break;
      case 'cancel':
        run.cancel ??= { stopped: !run.finished };
        run.calls.forEach(bar);
        break;
      case 'call': {
        const { key, facts } = entry;
        const call = this.calls.get(key) ?? { key, facts, run, announcedBy: run, questions: new Map() };
        Object.assign(call.facts, facts);
        call.run = run;
        this.calls.set(key, call);
        run.calls.add(call);
        if (facts.approvalId) ask(call, facts.approvalId, {});
        if (run.cancel) bar(call);
      }
    }
  }

  #applyToCall(call: CallRecord, entry: CallEntry): void {
    switch (entry.type) {
      case 'start':
        if (call.barred || call.untracked || this.#wasBarredUnseen(call)) bar(call);
        else if (!call.startedBy) {
          call.startedBy = entry.lease;
          call.facts.copyOf = entry.copy?.key;
          call.outcome ??= entry.copy?.outcome;
        }
        break;
      case 'outcome':
        // An agent may write a result for a call that was declined, to say so.
        if (!call.declined) call.outcome ??= entry.outcome;
        break;
      case 'bar':
        bar(call);
        call.declined ||= entry.declined && neverRuns(call);
        break;
      case 'asked':
        call.gated = true;
        ask(call, entry.approvalId, entry);
        break;
      case 'approved': {
        const question = call.questions.get(entry.approvalId);
        if (!question || question.answer || call.barred || call.untracked) break;
        question.answer = entry;
        call.facts.input = entry.edit ?? call.facts.input;
        break;
      }
      case 'retracted': {
        const question = call.questions.get(entry.approvalId);
        if (question?.answer?.by !== entry.by || call.startedBy) break;
        question.answer = undefined;
        call.facts.input = question.input;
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
  if (!call.startedBy && !call.untracked) call.barred = true;
}

function ask({ facts, questions }: CallRecord, approvalId: string, { source, server, editable }: Terms): void {
  facts.approvalId = approvalId;
  const { name, input } = facts;
  if (!questions.has(approvalId)) questions.set(approvalId, { name, input, source, server, editable });
}
