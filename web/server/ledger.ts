// The ledger is the record of what one user's thread has done: which runs arrived, which tool calls they made, and
// what became of each. Every claim that the kit makes to a page comes from here.
//
// Why it is a log
// ---------------
// A run, its cancel and a look-up may each land on a different server at the same moment. A `Store` has no locks and
// no transactions. All that it promises is that every server reads a log's entries in the same order. So nobody checks
// first and writes after. A server appends what it wants to do, reads the log back, and replays it by the rules in this
// file to learn whether it won. Every server replays the same entries, and so all reach the same answer.
//
//     server A appends   start(call 1)            server B appends   cancel(run)
//
//     start, cancel:  A runs the tool, and B answers "running".
//     cancel, start:  the start has no effect. A runs nothing, and B answers "cancelled".
//
// The life of a call
// ------------------
//     announced --> asked --> approved --> started --> has an outcome
//         |           |          |
//         +-----------+----------+--> barred
//
// A call that needs no approval goes straight from announced to started. To *bar* a call is to forbid its start for
// good. A cancel, a denial and a look-up each do that, and it is what makes "never ran" safe to say: without the bar,
// the call could start a moment after the answer. A bar that comes after the start changes nothing. A bar binds only a
// *guarded* call, whose tool asks the ledger before it runs (guard.ts), or one whose approval must pass through the
// kit (admission.ts).
//
// What the ledger cannot know
// ---------------------------
// A server may die between a start and its outcome. So it holds a *lease* while it works: a small log of its own, which
// expires unless it is renewed. A started call with no outcome is `running` while its lease lasts, and then `unknown`.
// A store may also lose its latest entries in a crash. It reports where, and each call that could have started in the
// gap becomes `unknown` and never runs.
//
// More words
// ----------
// A *run* is the agent's work for one request, and a *turn* is everything that follows one message of the user.
// A *key* is the kit's own name for a call, since models reuse their `toolCallId`s.
//
// Entries outlive the version that wrote them. New types and fields may be added, but none may change its name.
import type { Operation, Protocol } from '../session/options.ts';
import type { Logs } from './store.ts';

/** What became of a call. */
export type Outcome = Pick<Operation, 'status' | 'output' | 'error'>;

/** What is known of a call. It comes in pieces, from the stream and from the guard, which the ledger merges. */
export interface CallFacts {
  toolCallId: string;
  name?: string;
  input?: unknown;
  /** The id of the user's message that the call answers. */
  turn?: string;
  messageId?: string;
  step?: number;
  approvalId?: string;
  /** The stream has shown it. */
  announced?: boolean;
  /** Its tool went through `guard`, so it cannot run unless the ledger lets it start. */
  guarded?: boolean;
  /** It is not a real call. It holds the place of an AG-UI interrupt that asks about something else. */
  isQuestion?: boolean;
  /**
   * The thread that asked for its approval, if the answer came under another id. That ledger decides whether it runs.
   */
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
  /** The turn before it in the request's history. */
  previousTurn?: string;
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
  /** Whether the user may approve other arguments than these. Missing where the protocol does not say. */
  editable?: boolean;
}

/** An approval request, as it was made. */
export interface Question extends Terms, Pick<CallFacts, 'name' | 'input'> {
  /** The first approval of it. `by` is the id of the run that brought it, and `edit` the user's own arguments. */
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

/**
 * The part of a run that one request began. Most runs have one. On the native protocol a decision is posted under the
 * id of the run that asked, and so adds a segment to that run.
 */
export interface Segment {
  /** The id of its server's lease, which also names the log of its events. */
  lease: string;
  protocol: Protocol;
  answer?: AnswerAddress;
  /** It starts no tool while nobody reads it. See attendance.ts. */
  held?: boolean;
  /** Its agent works in another process, which a cancel may not reach. */
  remote?: boolean;
  /** Set once nothing more will be heard of that agent: whether the ledger then has all of its calls. */
  isWhole?: boolean;
}

/**
 * - `run`: a request claims a segment. `leg` is the id of the approval that it answers, if it is not the run's first.
 * - `guards`: the agent has passed its tools through `guard`.
 * - `refused`: the request was turned away before it began.
 * - `finished`, `reopened`: the stream has sent its final event, or has gone on after it.
 * - `halted`: nothing more will be heard of a segment's remote agent.
 */
type RunEntry =
  | ({ type: 'run'; runId: string; leg?: string } & Segment)
  | { type: 'guards' | 'cancel' | 'refused'; runId: string }
  | { type: 'finished' | 'reopened'; runId: string; lease: string }
  | { type: 'halted'; runId: string; lease: string; isWhole: boolean }
  | { type: 'call'; runId: string; key: string; facts: CallFacts };

/** A `start` with `copy` runs nothing, and gives the call another's outcome. `retracted` takes back an `approved`. */
export type CallEntry =
  | { type: 'start'; key: string; lease: string; copy?: { key: string; outcome: Outcome } }
  | { type: 'outcome'; key: string; outcome: Outcome }
  | { type: 'bar'; key: string; declined?: boolean }
  | { type: 'left-behind'; key: string }
  | ({ type: 'asked'; key: string; approvalId: string } & Terms)
  | { type: 'approved' | 'retracted'; key: string; approvalId: string; by: string; edit?: unknown };

/**
 * - `bar-unseen`: a look-up found no such call, and bars it in case it is still to come.
 * - `intent`: see answer.ts.
 * - `joined`, `left`: a page has begun or ceased to read a run's events. See attendance.ts.
 */
export type Entry =
  | RunEntry
  | CallEntry
  | { type: 'bar-unseen'; query: CallQuery }
  | { type: 'intent'; answer: string; call: Intent }
  | { type: 'joined' | 'left'; lease: string; reader: string };

export interface RunRecord {
  runId: string;
  /** By the id of the approval that each answers. The first has none. */
  segments: Map<string | undefined, Segment>;
  /** The leases of the segments that have not finished. */
  open: Set<string>;
  /** The latest segment. Missing until the run arrives, and for good if its cancel came first. */
  began?: Segment;
  /** Its request reached this store, if only to be turned away. */
  arrived?: boolean;
  /** Its tools are guarded, so a call that the ledger has not heard of cannot have run. */
  guards?: boolean;
  finished?: boolean;
  /** `stopped` is false if the run had finished before its cancel came. */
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
  /** Any approval of it is in the ledger. That is not so for a call that version 0.1.0 asked about. */
  approvalsRecorded?: boolean;
  /** The lease of the server that won the right to run it. */
  startedBy?: string;
  barred?: boolean;
  /** It was barred by the user's denial, and not by a cancel or a look-up. */
  declined?: boolean;
  /** It was still free to start when the store lost entries, so its start may be among them. */
  mayHaveStarted?: boolean;
  /** A page has shown it, and gone on along another branch. */
  leftBehind?: boolean;
  outcome?: Outcome;
}

export const isApproved = (call: CallRecord) => [...call.questions.values()].some(({ answer }) => answer);

/** Whether the call has not run and never will: it is barred, and has no way to run behind the ledger's back. */
export const neverRuns = (call: CallRecord) =>
  Boolean(call.barred && (call.facts.guarded || (call.approvalsRecorded && !isApproved(call))));

/** What this ledger has read may no longer be in the store. */
export class RolledBack extends Error {
  constructor() {
    super('The store may have lost records just now, after a restart or a failover.');
  }
}

export class Ledger {
  readonly runs = new Map<string, RunRecord>();
  readonly calls = new Map<string, CallRecord>();
  /** By lease, the last page that rejoined a segment's stream, and whether it has left again. */
  readonly readers = new Map<string, { reader: string; left?: boolean }>();
  /** In the order that they were written, each with the id of its answer. */
  readonly intents: (Intent & { answer: string })[] = [];
  /** The run that began last. */
  latest: RunRecord | undefined;
  /** The store lost entries not long ago, so a run that is missing here may still have arrived. */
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

  /** Appends the entries and reads the log back. Afterwards the records show whether they took effect. */
  async record(...entries: Entry[]): Promise<void> {
    await this.#logs.append(
      this.#id,
      entries.map((entry) => JSON.stringify(entry)),
    );
    await this.refresh();
  }

  /** Replays the entries that are new since the last read. Reads queue up, so that each entry is applied once. */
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

  /** The run's record, which is empty if the ledger has not heard of it. */
  run(runId: string): RunRecord {
    const run = this.runs.get(runId) ?? { runId, segments: new Map(), open: new Set(), calls: new Set() };
    this.runs.set(runId, run);
    return run;
  }

  /** Entries may be missing at this point of the log. Outcomes so far stand, but any waiting call may have started. */
  #loseTrack(): void {
    for (const call of this.calls.values()) call.mayHaveStarted ||= !call.startedBy && !call.barred && !call.outcome;
    for (const run of this.runs.values()) {
      const mayGoOn = !run.finished || [...run.calls].some((call) => call.mayHaveStarted && call.questions.size > 0);
      run.incomplete ||= mayGoOn && !run.cancel;
    }
  }

  #apply(entry: Entry): void {
    if ('runId' in entry) this.#applyToRun(this.run(entry.runId), entry);
    else if ('key' in entry) {
      const call = this.calls.get(entry.key);
      if (call) this.#applyToCall(call, entry);
    } else if (entry.type === 'bar-unseen') this.#barredUnseen.push(entry.query);
    else if (entry.type === 'intent') this.intents.push({ ...entry.call, answer: entry.answer });
    else if (entry.type === 'joined' || this.readers.get(entry.lease)?.reader === entry.reader) {
      this.readers.set(entry.lease, { reader: entry.reader, left: entry.type === 'left' });
    }
  }

  #applyToRun(run: RunRecord, entry: RunEntry): void {
    switch (entry.type) {
      case 'run':
        run.arrived = true;
        if (run.cancel || run.segments.has(entry.leg)) break;
        run.segments.set(entry.leg, entry);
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
      case 'halted':
        for (const segment of run.segments.values()) if (segment.lease === entry.lease) segment.isWhole = entry.isWhole;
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
        if (call.barred || call.mayHaveStarted || this.#wasBarredUnseen(call)) bar(call);
        else if (!call.startedBy) {
          call.startedBy = entry.lease;
          call.facts.copyOf = entry.copy?.key;
          call.outcome ??= entry.copy?.outcome;
        }
        break;
      case 'outcome':
        // An agent may write a result for a call that was declined, to say so.
        if (!call.declined && (call.outcome?.status ?? 'unknown') === 'unknown') call.outcome = entry.outcome;
        break;
      case 'bar':
        bar(call);
        call.declined ||= entry.declined && neverRuns(call);
        break;
      case 'left-behind':
        call.leftBehind = true;
        break;
      case 'asked':
        call.approvalsRecorded = true;
        ask(call, entry.approvalId, entry);
        break;
      case 'approved': {
        const question = call.questions.get(entry.approvalId);
        if (!question || question.answer || call.barred || call.mayHaveStarted) break;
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
  if (!call.startedBy && !call.mayHaveStarted) call.barred = true;
}

function ask({ facts, questions }: CallRecord, approvalId: string, { source, server, editable }: Terms): void {
  facts.approvalId = approvalId;
  const { name, input } = facts;
  if (!questions.has(approvalId)) questions.set(approvalId, { name, input, source, server, editable });
}
