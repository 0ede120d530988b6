// One run, on the server that carries it out. It takes the agent's events, notes their calls in the ledger, and appends
// them to the run's event log, which responses read. It ends when the agent does, at a cancel, or at a fault.
import type { Protocol } from '../session/options.ts';
import type { Carried } from './admission.ts';
import { Answer } from './answer.ts';
import { Attendance } from './attendance.ts';
import { RunCalls } from './calls.ts';
import type { Dialect, Opening, Reader, Verdict } from './dialects/dialect.ts';
import { dialectOf } from './dialects/index.ts';
import { END, StoredEvents } from './event-log.ts';
import { type ClaimOptions, failAsUnknown, type GuardHost, guardTools, type Underway } from './guard.ts';
import { isObject, type Json, randomId } from './http.ts';
import {
  type AnswerAddress,
  type CallEntry,
  type CallFacts,
  type Entry,
  type Outcome,
  RolledBack,
  type RunRecord,
} from './ledger.ts';
import type { Events, RunContext, RunEnd } from './options.ts';
import type { Thread } from './thread.ts';
import { traceIdOf } from './traces.ts';
import { isAsyncIterable, sleep } from './waiting.ts';

const UNWRITTEN_EVENTS_MAX = 1024;
const STOP_PASSED_ON = 'The run was stopped, and that was passed on to its agent, which may still be at work.';

export interface RunHooks {
  describe(error: unknown): string;
  /** The stream names this trace, and the page has not heard of it yet. */
  onTrace(traceId: string): Promise<void>;
  onEnd(end: RunEnd): Promise<void>;
}

export interface RunRequest {
  runId: string;
  protocol: Protocol;
  opening: Opening;
  carried: Carried[];
  answer?: AnswerAddress;
  held: boolean;
  remote?: boolean;
  /** Its thread's leader reads it in this process, and stores what it says. The event log then waits for `logEvents`. */
  isKept?: boolean;
}

export class Run implements GuardHost {
  readonly lease = randomId();
  readonly stored = new StoredEvents();
  readonly thread: Thread;
  readonly signal: AbortSignal;
  readonly underway = new Map<string, Underway>();
  readonly cancelled = new Set<string>();
  /** Other clients may refuse an event that has a field which their protocol lacks. */
  readonly #isForRunglass: boolean;
  /** Set only if the page can resume but not cancel, so that the run must pause while nobody reads it. */
  #attendance: Attendance | undefined;
  readonly #abort = new AbortController();
  readonly #record: RunRecord;
  /** The entry by which this request claims the run's id. */
  readonly #claim: Extract<Entry, { type: 'run' }>;
  readonly #dialect: Dialect;
  readonly #reader: Reader;
  readonly #calls: RunCalls;
  readonly #answer: Answer | undefined;
  readonly #hooks: RunHooks;
  /** The page's sentence for each error so far. It is remembered so that `onError` hears of each error once. */
  readonly #described = new Map<unknown, string>();
  readonly #traceIds = new Set<string>();
  /** What is still in progress, such as a tool that outlasts the stream. The lease is renewed until this is empty. */
  readonly #work = new Set<Promise<unknown>>();
  readonly #unwritten: string[] = [];
  #writing: Promise<void> = Promise.resolve();
  #events = 0;
  /** The last event was the protocol's final one. */
  #finished = false;
  #verdict: Verdict = 'open';
  /** Its page has gone for good. */
  #abandoned = false;
  /** The event log has been ended, and takes nothing more. */
  #closed = false;
  #onClosed = () => {};
  #isLogged: boolean;

  constructor(thread: Thread, request: RunRequest, hooks: RunHooks) {
    const { runId, protocol, opening, carried, answer, held, remote } = request;
    this.#isLogged = !request.isKept;
    this.#isForRunglass = opening.otherCalls !== undefined;
    this.thread = thread;
    this.signal = this.#abort.signal;
    this.#hooks = hooks;
    this.#record = thread.ledger.run(runId);
    const carriedKeys = carried.map(({ key }) => key);
    this.#answer = answer && new Answer(thread, this.#record, answer, opening, carriedKeys);
    const leg = opening.answeredApproval;
    this.#claim = { type: 'run', runId, leg, lease: this.lease, protocol, answer, held, remote };
    this.#dialect = dialectOf(protocol);
    this.#reader = this.#dialect.reader({ threadId: thread.threadId, runId });
    this.#calls = new RunCalls(runId, opening, carried, (key, outcome) => this.#checkResult(key, outcome));
  }

  readonly describe = (error: unknown): string => {
    const text = this.#described.get(error) ?? this.#hooks.describe(error);
    this.#described.set(error, text);
    return text;
  };

  /** Claims the run's id. False if a cancel, or another request with that id, came first. */
  async begin(): Promise<boolean> {
    await this.#renewLease();
    const { ledger } = this.thread;
    await ledger.record(this.#claim, ...this.#calls.takeEntries(), ...(this.#answer?.callsLeftBehind() ?? []));
    if (this.#record.cancel) await this.thread.barElsewhere(this.#record);
    return this.#record.segments.get(this.#claim.leg)?.lease === this.lease;
  }

  /** Holds the lease and listens for a cancel, until the log is closed and every tool has returned. */
  async supervise(): Promise<void> {
    const { ledger, logs } = this.thread;
    this.hold(
      new Promise<void>((resolve) => {
        this.#onClosed = resolve;
      }),
    );
    const obey = () => {
      this.#obeyCancel();
      this.#attendance?.review();
    };
    const onFault = (error: unknown) => {
      // An outage may pass. After a rollback, the logs of this run have a hole.
      if (!(error instanceof RolledBack)) return void this.describe(error);
      if (this.#closed) return;
      this.stored.break();
      this.fail('store_failed', this.describe(error));
    };
    const check = () => void ledger.refresh().then(obey, onFault);
    const timer = setInterval(() => this.#renewLease().then(check, this.describe), logs.tickMs);
    const unwatch = await ledger.watch(check).catch((error) => void this.describe(error));
    check();
    while (this.#work.size > 0) await Promise.allSettled(this.#work);
    clearInterval(timer);
    unwatch?.();
  }

  /** Reads the agent's events to their end, or until the run is closed. */
  async pump(source: Events): Promise<void> {
    try {
      const events = iterate(source);
      // An agent that ignores its signal is stopped here.
      const stop = () => void events.stop()?.catch(() => {});
      if (this.signal.aborted) return stop();
      this.signal.addEventListener('abort', stop);
      for (let next = await events.next(); !next.done && !this.#closed; next = await events.next()) {
        await this.#accept(next.value);
      }
      this.#endIfBehind();
      if (!this.#finished && !this.#closed) await this.#announce('finished');
      if (!this.#closed) this.#close(this.#howItEnded(), [], { abort: false });
    } catch (error) {
      this.#endIfBehind();
      if (!this.#closed) this.fail('agent_failed', this.describe(error));
    }
  }

  readonly guard: RunContext['guard'] = (tools, risks, mode) => {
    if (!this.#dialect.missesCalls) this.#calls.guarding(Object.keys(tools));
    return guardTools(this, tools, risks, mode);
  };

  /** Cancels the run for a reader that has gone, unless there is nothing left to stop. */
  abandon(): void {
    this.#abandoned = true;
    if (this.#finished || this.#closed) return;
    this.hold(this.thread.cancel(this.#record.runId).then(() => this.#obeyCancel(), this.describe));
  }

  /** Ends it here and now, as its thread is deleted and its ledger can no longer carry a cancel. */
  drop(): void {
    this.#close('cancelled', this.#finished ? [] : this.#reader.cancelled());
  }

  /** Its reader has gone, so the events go to the store for the next one, from the first on. */
  logEvents(): void {
    if (this.#isLogged || this.signal.aborted) return;
    this.#inOrder(async () => {
      this.#isLogged = true;
      const { records } = await this.stored.read(0);
      if (records.length > 0) await this.thread.logs.events.append(this.lease, records);
    });
  }

  /** Starts no tool while nobody reads the run, and abandons it if nobody comes back. */
  attend(): Attendance {
    this.#attendance = new Attendance(this.thread.ledger, this.#record, this.lease, () => this.abandon());
    return this.#attendance;
  }

  async claim(facts: CallFacts, invocation: string, options: ClaimOptions): ReturnType<GuardHost['claim']> {
    // A model may reuse an id, and only the stream tells which call this is. So let the events on their way arrive.
    await this.#writing;
    await sleep(0);
    await this.#attendance?.whenAttended();
    // If the agent has timed out on a call that is still at work, this call may be its second try. End the run first.
    for (const { name, signal } of this.underway.values()) if (signal.aborted) failAsUnknown(this, name);
    const { entry, isRepeat } = this.#calls.executing(facts, invocation);
    const { key } = entry;
    if (isRepeat) await this.thread.record(entry);
    else if (options.onlyReads || !this.#answer) await this.thread.record(entry, this.#startOrBar(key));
    else {
      await this.thread.record(entry);
      await this.thread.record(await this.#startUnlessMissed(this.#answer, key, facts, options.signal));
    }
    const call = this.thread.ledger.calls.get(key);
    if (!call) throw new Error('The store lost a record that it had just accepted.');
    const { startedBy, outcome } = (await this.thread.locate(call)).call;
    return { call, mine: !isRepeat && startedBy === this.lease && !outcome };
  }

  hold<Result>(work: Promise<Result>): Promise<Result> {
    const release = () => this.#work.delete(work);
    this.#work.add(work);
    work.then(release, release);
    return work;
  }

  fail(code: string, message: string, cause?: unknown): void {
    if (cause) this.describe(cause);
    if (this.#closed) return;
    this.#close('failed', [this.#dialect.failed(code, message)]);
    this.hold(this.#announce('finished').catch(this.describe));
  }

  #startOrBar(key: string, copy?: { key: string; outcome: Outcome }): CallEntry {
    const mayStart = !this.#closed && !this.#abandoned && !this.#answer?.isBehind;
    return mayStart ? { type: 'start', key, lease: this.lease, copy } : { type: 'bar', key };
  }

  /**
   * A call that another run has made already takes that one's outcome. If only their arguments differ, it is barred.
   */
  async #startUnlessMissed(answer: Answer, key: string, facts: CallFacts, signal: AbortSignal): Promise<CallEntry> {
    const call = this.thread.ledger.calls.get(key);
    // A second approval of a call that has started gets that call's own result.
    if (call && (await this.thread.locate(call)).call.startedBy) return this.#startOrBar(key);
    const same = await answer.checkMissed(key, facts, signal);
    await this.#attendance?.whenAttended();
    if (signal.aborted) return { type: 'bar', key };
    return this.#startOrBar(key, same && { key: same.key, outcome: same.outcome });
  }

  /** Shows the missed calls and ends with an error. The page's next request then has them in its history. */
  #endIfBehind(): void {
    if (!this.#answer?.isBehind || this.#closed) return;
    const copies = this.#answer.copiesOfMissed();
    for (const { facts, outcome } of copies) this.#calls.copy(facts, outcome);
    const events = copies.flatMap(({ facts, outcome }) => this.#dialect.showCall?.({ ...facts, ...outcome }) ?? []);
    this.#write(events.map((event) => JSON.stringify(event)));
    const name = copies[0]?.facts.name;
    this.fail('missed_call', `Another request had already called ${name}, so it was not called again.`);
  }

  async #accept(event: unknown): Promise<void> {
    if (!isObject(event) || ArrayBuffer.isView(event)) {
      throw new TypeError('`run` must give events as objects, not as text or bytes.');
    }
    const record = JSON.stringify(this.#forPage(event));
    const isFinal = this.#dialect.isFinal(event);
    const traceId = traceIdOf(event);
    if (traceId && !this.#traceIds.has(traceId)) {
      this.#traceIds.add(traceId);
      await this.#hooks.onTrace(traceId);
    }
    if (isFinal) this.#endIfBehind();
    if (this.#closed) return;
    // The ledger decides between a finish and a cancel, so that the stream and the cancel's reply agree.
    if (isFinal !== this.#finished) await this.#announce(isFinal ? 'finished' : 'reopened');
    if (this.#closed) return;
    const isReopened = this.#finished && !isFinal;
    this.#finished = isFinal;
    if (this.#abandoned && isReopened) this.abandon();
    this.#reader.observe?.(event, this.#calls);
    if (this.#closed) return;
    this.#judge(this.#dialect.verdict(event));
    this.#events++;
    this.#write([record]);
    if (this.#answer?.isBehind && this.#answer.heldBack.size === 0 && !this.#calls.awaitsResult()) this.#endIfBehind();
    if (this.#unwritten.length >= UNWRITTEN_EVENTS_MAX) await this.#writing;
    // An agent that never waits must not keep the process from its other work, such as this run's cancel.
    if (this.#events % UNWRITTEN_EVENTS_MAX === 0) await sleep(0);
  }

  /** To an agent a call that never ran is one more that threw, so the kit says which of its failures are such. */
  #forPage(event: Json): Json {
    const [toolCallId = '', asCancelled] = (this.#isForRunglass && this.#dialect.asCancelled?.(event)) || [];
    const shown = asCancelled && this.cancelled.has(this.#calls.nextToEnd(toolCallId) ?? '') ? asCancelled : event;
    return this.#dialect.renamed?.(shown, this.#record.runId) ?? shown;
  }

  /** Ends the run if the stream reports a call as over while its tool is still at work, as that report is a guess. */
  #checkResult(key: string, { status }: Outcome): void {
    this.#answer?.heldBack.delete(key);
    const call = this.underway.get(key);
    if (call && (status !== 'completed' || call.signal.aborted)) failAsUnknown(this, call.name);
  }

  /** Notes what an event says of how the run ends. The first error is final, whatever follows it. */
  #judge(verdict: Verdict | undefined): void {
    if (!verdict || typeof this.#verdict === 'object') return;
    this.#verdict = verdict;
    if (typeof verdict !== 'object' || [...this.#described.values()].includes(verdict.error as string)) return;
    this.describe(new Error(`The agent's stream reported an error: ${verdict.error ?? 'it gave no message'}`));
  }

  #howItEnded(): RunEnd['outcome'] {
    // The response to a native decision needs no final event, as the run may go on in the first response.
    const isWhole = this.#reader.isWhole?.() || this.#claim.leg !== undefined;
    if (this.#verdict === 'open' && !isWhole) this.#judge({ error: 'it ended without its final event' });
    if (typeof this.#verdict === 'object') return 'failed';
    return this.#verdict === 'cancelled' ? 'cancelled' : 'finished';
  }

  async #announce(type: 'finished' | 'reopened'): Promise<void> {
    await this.thread.ledger.record({ type, runId: this.#record.runId, lease: this.lease });
    if (this.#record.cancel?.stopped || type === 'reopened') this.#obeyCancel();
  }

  #obeyCancel(): void {
    const { cancel, finished } = this.#record;
    if (!cancel || (!cancel.stopped && finished)) return;
    const outcome = typeof this.#verdict === 'object' ? 'failed' : 'cancelled';
    // The stream's word would confirm the stop, which for a remote agent with no guard only the cancel's reply can do.
    const doubt = this.#claim.remote && !this.#record.guards && this.#dialect.failed('stop_passed_on', STOP_PASSED_ON);
    this.#close(outcome, this.#finished ? [] : doubt ? [doubt] : this.#reader.cancelled());
  }

  #close(outcome: RunEnd['outcome'], lastEvents: Json[], { abort = true } = {}): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#write([...lastEvents.map((event) => JSON.stringify(event)), END]);
    if (abort) this.#abort.abort();
    this.#attendance?.end();
    const { owner, threadId } = this.thread;
    const end = { owner, threadId, runId: this.#record.runId, outcome, events: this.#events };
    this.#writing
      .then(() => this.#hooks.onEnd(end))
      .catch(this.describe)
      .then(this.#onClosed);
  }

  /** Queues events for the log. Those that arrive while a write is in progress go together in the next. */
  #write(records: string[]): void {
    if (this.#unwritten.push(...records) > records.length) return;
    this.#inOrder(async () => {
      const batch = this.#unwritten.splice(0);
      const entries = this.#calls.takeEntries();
      if (entries.length > 0) await this.thread.record(...entries);
      if (this.#isLogged) await this.thread.logs.events.append(this.lease, batch);
      this.stored.add(batch);
    });
  }

  #inOrder(write: () => Promise<void>): void {
    this.#writing = this.#writing.then(async () => {
      try {
        // After one failed write nothing more is appended, since an event's number is its place in the log.
        if (await this.stored.isAlive()) await write();
      } catch (error) {
        this.stored.break();
        this.fail('store_failed', this.describe(error));
      }
    });
  }

  #renewLease(): Promise<void> {
    return this.thread.logs.leases.append(this.lease, ['1']);
  }
}

function iterate(source: Events): { next(): Promise<IteratorResult<unknown>>; stop(): Promise<unknown> | undefined } {
  // A reader's cancel interrupts a pending read, where an iterator's return would wait for it.
  if (source instanceof ReadableStream) {
    const reader = source.getReader();
    return { next: () => reader.read(), stop: () => reader.cancel() };
  }
  if (!isAsyncIterable(source)) {
    throw new TypeError('`run` must give a stream or an async iterable of events, such as toUIMessageStream makes.');
  }
  const iterator = source[Symbol.asyncIterator]();
  return { next: () => iterator.next(), stop: () => iterator.return?.() };
}
