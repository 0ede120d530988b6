// One owner's thread. It answers cancels and look-ups from its ledger, and says `unknown` where that proves nothing.
import type { CancelReply, Operation } from '../session/options.ts';
import {
  type CallEntry,
  type CallQuery,
  type CallRecord,
  type Entry,
  Ledger,
  neverRuns,
  type Outcome,
  type RunRecord,
} from './ledger.ts';
import type { Logs } from './store.ts';
import { sleep } from './waiting.ts';

/** The kinds of log that threads need, each opened from the `Store`. */
export interface ThreadLogs {
  ledgers: Logs;
  /** For each owner and approval id, the threads that asked. A page may answer under another thread id. */
  approvals: Logs;
  events: Logs;
  leases: Logs;
  /** Every server that a run can reach uses these logs. */
  shared: boolean;
  /**
   * How often a server renews its leases, sends a keep-alive comment, and rereads a log in case `watch` missed a
   * change.
   */
  tickMs: number;
}

/** A call, with the thread whose ledger decides whether it runs. */
export interface Located {
  thread: Thread;
  call: CallRecord;
}

/** How many of the threads that used one approval id are searched. Only an agent that reuses ids has more than one. */
const ASKING_THREADS_MAX = 32;
const ASK_AGAIN_MS = 100;
/** Well inside the 3 s for which a page waits for a cancel's reply. */
const HALT_MS = 2000;

/** Filters by each test in turn, but skips a test that would leave nothing. Earlier tests thus weigh more. */
export function narrowed<Item>(items: Item[], ...tests: ((item: Item) => unknown)[]): Item[] {
  return tests.reduce((left, test) => (left.some(test) ? left.filter(test) : left), items);
}

export class Thread {
  readonly ledger: Ledger;
  readonly logs: ThreadLogs;
  readonly owner: string;
  readonly threadId: string;
  readonly #siblings = new Map<string, Thread>();

  constructor(logs: ThreadLogs, owner: string, threadId: string) {
    this.logs = logs;
    this.owner = owner;
    this.threadId = threadId;
    // The owner is part of the address, so nobody else can name this thread at all.
    this.ledger = new Ledger(logs.ledgers, JSON.stringify([owner, threadId]));
  }

  /** Whether the server that has this lease is still renewing it. */
  async isHeld(lease: string): Promise<boolean> {
    return (await this.logs.leases.read(lease, 0)).records.length > 0;
  }

  /** Records entries here, and passes on those about a call that another thread decides. */
  async record(...entries: Entry[]): Promise<void> {
    await this.ledger.record(...entries);
    for (const entry of entries) {
      const call = 'key' in entry && entry.type !== 'call' && this.ledger.calls.get(entry.key);
      if (!call) continue;
      const { home = this.threadId } = call.facts;
      const passed = entry.type === 'start' && call.barred ? { type: 'bar', key: call.key } : entry;
      if (home !== this.threadId) await this.sibling(home).ledger.record(passed as CallEntry);
      if (entry.type === 'asked') {
        await this.logs.approvals.append(JSON.stringify([this.owner, entry.approvalId]), [JSON.stringify(home)]);
      }
    }
  }

  /** The calls for which this approval was asked, oldest first: in this thread, or else in the owner's others. */
  async askedAs(approvalId: string): Promise<Located[]> {
    const askedIn = ({ ledger }: Thread) =>
      [...ledger.calls.values()].filter(({ questions }) => questions.has(approvalId));
    const here = askedIn(this);
    if (here.length > 0) return Promise.all(here.map((call) => this.locate(call)));

    const { records } = await this.logs.approvals.read(JSON.stringify([this.owner, approvalId]), 0);
    const found: Located[] = [];
    for (const record of new Set(records.slice(-ASKING_THREADS_MAX))) {
      const thread = this.sibling(JSON.parse(record));
      await thread.ledger.refresh();
      found.push(...askedIn(thread).map((call) => ({ thread, call })));
    }
    return found;
  }

  /**
   * The call as the ledger that decides it has it. That is this one, unless its approval was asked in another thread.
   */
  async locate(call: CallRecord): Promise<Located> {
    if (!call.facts.home) return { thread: this, call };
    const thread = this.sibling(call.facts.home);
    await thread.ledger.refresh();
    // The other ledger may have expired, or lost the call.
    return { thread, call: thread.ledger.calls.get(call.key) ?? { ...call, barred: false, mayHaveStarted: true } };
  }

  async cancel(runId: string): Promise<CancelReply & { unknown?: true; arrived?: false }> {
    await this.ledger.record({ type: 'cancel', runId });
    const run = this.ledger.run(runId);
    await this.barElsewhere(run);
    const isWhole = await this.#hasHeardAll(run);
    const operations = await this.operations(run.calls);
    // A reply with no list counts as one from a backend that keeps no ledger.
    if (!isWhole) return { stopped: false, ...(operations.length > 0 && { unknown: true, operations }) };
    if (!run.arrived && this.#mayHaveMissedRuns()) return { stopped: false, unknown: true, operations };
    // A page that has heard from the run can tell from this that the record has expired, or was lost unnoticed.
    if (!run.arrived) return { stopped: true, arrived: false, operations };
    return { stopped: run.cancel?.stopped === true, ...(run.incomplete && { unknown: true }), operations };
  }

  /** For a page that joined the thread's live run after a reload, and was never told its id. */
  async cancelLatest(): ReturnType<Thread['cancel']> {
    await this.ledger.refresh();
    const { latest } = this.ledger;
    return latest ? this.cancel(latest.runId) : { stopped: false, unknown: true, operations: [] };
  }

  /** Removes the ledger and its runs' events. An approval that comes later finds no record, and is refused. */
  async erase(): Promise<void> {
    const { events, approvals, ledgers } = this.logs;
    await this.ledger.refresh();
    for (const { segments } of this.ledger.runs.values()) {
      await Promise.all([...segments.values()].map(({ lease }) => events.delete?.(lease)));
    }
    for (const { questions } of this.ledger.calls.values()) {
      for (const approvalId of questions.keys()) await approvals.delete?.(JSON.stringify([this.owner, approvalId]));
    }
    await ledgers.delete?.(JSON.stringify([this.owner, this.threadId]));
  }

  /** Bars a cancelled run's calls in the other threads that decide them, where the cancel itself is not recorded. */
  async barElsewhere(run: RunRecord): Promise<void> {
    for (const { key, facts } of run.calls) if (facts.home) await this.record({ type: 'bar', key });
  }

  /** Says what became of a call. One that has not started is barred first, so that the answer stays true. */
  async lookup(query: CallQuery): Promise<Operation> {
    const { toolCallId, runId } = query;
    await this.ledger.refresh();
    if ((await this.#matches(query)).length === 0) await this.ledger.record({ type: 'bar-unseen', query });

    const [match, rival] = await this.#matches(query);
    if (rival) return { toolCallId, status: 'unknown' };
    if (!match) {
      // With no record of the run, the record may have expired: then the call's absence proves nothing.
      const run = runId === undefined ? undefined : this.ledger.run(runId);
      return { toolCallId, status: run?.guards && !run.incomplete && !query.approvalId ? 'cancelled' : 'unknown' };
    }
    const { thread, call } = match;
    if (call.facts.home || (!call.startedBy && !call.barred)) await thread.record({ type: 'bar', key: call.key });
    return thread.operation(call);
  }

  operations(calls: Iterable<CallRecord>): Promise<Operation[]> {
    return Promise.all([...calls].filter(({ facts }) => !facts.isQuestion).map((call) => this.operation(call)));
  }

  async operation(call: CallRecord): Promise<Operation> {
    const outcome = await this.outcomeOf(call);
    const { toolCallId, name, input, step } = call.facts;
    return { toolCallId, name, input, step, ...outcome };
  }

  /** The run that a page which has just loaded should join. */
  async liveRun(): Promise<RunRecord | undefined> {
    const run = this.ledger.latest;
    return run && (await this.#isLive(run)) ? run : undefined;
  }

  /**
   * The live run, unless it answers another message than `turn`, where a page would show it as that one's answer.
   * An app may store messages under ids of its own, so an id that no run has answered rules nothing out.
   */
  async liveRunFor(turn: string | undefined): Promise<RunRecord | undefined> {
    const live = await this.liveRun();
    const answers = ({ began }: RunRecord) => began?.answer?.turn === turn;
    return live && turn && !answers(live) && [...this.ledger.runs.values()].some(answers) ? undefined : live;
  }

  async outcomeOf(local: CallRecord): Promise<Outcome> {
    const { thread, call } = await this.locate(local);
    if (call.outcome) return call.outcome;
    if (call.mayHaveStarted) return { status: 'unknown' };
    if (call.startedBy) {
      if (await this.isHeld(call.startedBy)) return { status: 'running' };
      // Its server is gone, but may have recorded the outcome first.
      await thread.ledger.refresh();
      return call.outcome ?? { status: 'unknown' };
    }
    if (neverRuns(call)) return { status: 'cancelled' };
    return { status: (await this.#isLive(local.run)) ? 'running' : 'unknown' };
  }

  /** Waits for a call that is at work. It gives `running` only if `signal` aborts first. */
  async finalOutcomeOf(call: CallRecord, signal: AbortSignal): Promise<Outcome> {
    for (;;) {
      await this.ledger.refresh();
      const outcome = await this.outcomeOf(call);
      if (outcome.status !== 'running' || signal.aborted) return outcome;
      await sleep(ASK_AGAIN_MS, signal);
    }
  }

  /** Another thread of the same owner, or this one. */
  sibling(threadId: string): Thread {
    const thread = this.#siblings.get(threadId) ?? new Thread(this.logs, this.owner, threadId);
    this.#siblings.set(threadId, thread);
    return threadId === this.threadId ? this : thread;
  }

  /** Whether a cancelled run can make no call behind the ledger's back. A remote agent gets a moment to say so. */
  async #hasHeardAll(run: RunRecord): Promise<boolean> {
    const remote = () => (run.guards ? [] : [...run.segments.values()].filter((segment) => segment.remote));
    const deadline = Date.now() + HALT_MS;
    while (Date.now() < deadline) {
      const unheard = remote().find(({ isWhole }) => isWhole === undefined);
      if (!unheard || !(await this.isHeld(unheard.lease))) break;
      await sleep(ASK_AGAIN_MS / 4);
      await this.ledger.refresh();
    }
    return remote().every(({ isWhole }) => isWhole);
  }

  #mayHaveMissedRuns(): boolean {
    return !this.logs.shared || this.ledger.mayHaveLost;
  }

  async #isLive({ began, finished, cancel, incomplete }: RunRecord): Promise<boolean> {
    return began !== undefined && !finished && !cancel && !incomplete && this.isHeld(began.lease);
  }

  /** The calls that a look-up may mean. More than one means that it cannot be answered. */
  async #matches({ toolCallId, runId, messageId, step, approvalId }: CallQuery): Promise<Located[]> {
    const run = runId === undefined ? undefined : this.ledger.run(runId);
    const isUnseen = run !== undefined && !run.began;
    const mayBeMeant = ({ facts, questions, startedBy }: CallRecord) => {
      if (approvalId && !run?.began && !questions.has(approvalId)) return false;
      // With no run or approval to go by, a call that another message is known to have made is a namesake.
      if (!runId && !approvalId && messageId && facts.messageId && facts.messageId !== messageId) return false;
      // A run that never arrived can only have been bringing an approval.
      if (!isUnseen) return true;
      if (!facts.approvalId) return false;
      // One that went to another store may have made a call of its own with this id.
      const isNamed = approvalId !== undefined || (messageId !== undefined && messageId === facts.messageId);
      return isNamed || !startedBy || run.arrived || !this.#mayHaveMissedRuns();
    };
    let found: Located[] = [...(run?.began ? run : this.ledger).calls.values()]
      .filter((call) => call.facts.toolCallId === toolCallId && mayBeMeant(call))
      .map((call) => ({ thread: this, call }));
    if (found.length === 0 && approvalId) {
      found = (await this.askedAs(approvalId)).filter(
        ({ call: { facts } }) => facts.isQuestion || facts.toolCallId === toolCallId,
      );
    }
    // The client may have made the message id itself, so these only choose among calls that share an id.
    return narrowed(
      found,
      ({ call }) => approvalId && call.questions.has(approvalId),
      ({ call }) => messageId && call.facts.messageId === messageId,
      ({ call }) => step !== undefined && call.facts.step === step,
    );
  }
}
