// One run, on the server that carries it out: from the agent's events to the log, until an end or a cancel.
import type { Protocol } from '../session/options.ts';
import { RunCalls } from './calls.ts';
import type { Dialect, Opening, Reader } from './dialects/dialect.ts';
import { dialectOf } from './dialects/index.ts';
import { END, StoredEvents } from './event-log.ts';
import { type GuardHost, guardTool } from './guard.ts';
import { isObject, type Json, randomId } from './http.ts';
import type { CallFacts, Entry, RunRecord } from './ledger.ts';
import type { Events, RunContext, RunEnd } from './options.ts';
import type { Thread } from './thread.ts';
import { isAsyncIterable, sleep } from './waiting.ts';

const UNWRITTEN_EVENTS_MAX = 1024;

export interface RunHooks {
  describe(error: unknown): string;
  onEnd(end: RunEnd): Promise<void>;
}

export class Run implements GuardHost {
  readonly lease = randomId();
  readonly stored = new StoredEvents();
  readonly thread: Thread;
  readonly signal: AbortSignal;
  readonly describe: RunHooks['describe'];
  readonly #abort = new AbortController();
  readonly #record: RunRecord;
  readonly #claim: Extract<Entry, { type: 'run' }>;
  readonly #dialect: Dialect;
  readonly #reader: Reader;
  readonly #calls: RunCalls;
  readonly #onEnd: RunHooks['onEnd'];
  readonly #work = new Set<Promise<unknown>>();
  readonly #unwritten: string[] = [];
  #writing: Promise<void> = Promise.resolve();
  #events = 0;
  /** The last event was the protocol's final one. */
  #finished = false;
  #closed = false;
  #onClosed = () => {};

  /** The thread's ledger must be fresh. */
  constructor(thread: Thread, runId: string, protocol: Protocol, opening: Opening, hooks: RunHooks) {
    this.thread = thread;
    this.signal = this.#abort.signal;
    this.describe = hooks.describe;
    this.#onEnd = hooks.onEnd;
    this.#record = thread.ledger.run(runId);
    this.#claim = { type: 'run', runId, leg: opening.leg, lease: this.lease, protocol };
    this.#dialect = dialectOf(protocol);
    this.#reader = this.#dialect.reader({ threadId: thread.threadId, runId });
    this.#calls = new RunCalls(runId, opening, thread.ledger);
  }

  /** Claims the run's id. False if a cancel, or another request with that id, came first. */
  async begin(): Promise<boolean> {
    await this.#renewLease();
    await this.thread.ledger.record(this.#claim, ...this.#calls.takeEntries());
    return this.#record.legs.get(this.#claim.leg)?.lease === this.lease;
  }

  /** Holds the lease and listens for a cancel, until the log is closed and every tool has returned. */
  async supervise(): Promise<void> {
    const { ledger, storage } = this.thread;
    this.hold(
      new Promise<void>((resolve) => {
        this.#onClosed = resolve;
      }),
    );
    const check = () => void ledger.refresh().then(() => this.#obeyCancel(), this.describe);
    const timer = setInterval(() => this.#renewLease().then(check, this.describe), storage.tickMs);
    const unwatch = await ledger.watch(check).catch((error) => void this.describe(error));
    check();
    while (this.#work.size > 0) await Promise.allSettled(this.#work);
    clearInterval(timer);
    unwatch?.();
  }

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
      if (!this.#finished && !this.#closed) await this.#announce('finished');
      this.#close('finished', []);
    } catch (error) {
      if (!this.#closed) this.fail('agent_failed', this.describe(error));
    }
  }

  readonly guard: RunContext['guard'] = (tools) => {
    if (this.#reader.observe) this.#calls.guarding(Object.keys(tools));
    const guarded = Object.entries(tools).map(([name, tool]) => [name, guardTool(this, name, tool)]);
    return Object.fromEntries(guarded);
  };

  /** Cancels the run for a reader that has gone, unless there is nothing left to stop. */
  abandon(): void {
    if (this.#finished || this.#closed) return;
    this.hold(this.thread.cancel(this.#record.runId).then(() => this.#obeyCancel(), this.describe));
  }

  async claim(facts: CallFacts, invocation: string): ReturnType<GuardHost['claim']> {
    // Ids are reused, and the stream tells which call this is. So take in the events that are on their way.
    await this.#writing;
    await sleep(0);
    const { entry, isRepeat } = this.#calls.executing(facts, invocation);
    const { key } = entry;
    const { ledger } = this.thread;
    await ledger.record(entry, this.#closed ? { type: 'bar', key } : { type: 'start', key, lease: this.lease });
    const call = ledger.calls.get(key);
    if (!call) throw new Error('The store lost a record that it had just accepted.');
    return { call, mine: !isRepeat && call.startedBy === this.lease };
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

  async #accept(event: unknown): Promise<void> {
    if (!isObject(event) || ArrayBuffer.isView(event)) {
      throw new TypeError('`run` must give events as objects, not as text or bytes.');
    }
    const record = JSON.stringify(this.#dialect.renamed?.(event, this.#record.runId) ?? event);
    const isFinal = this.#dialect.isFinal(event);
    // The ledger decides between a finish and a cancel, so that the stream and the cancel's reply agree.
    if (isFinal !== this.#finished) await this.#announce(isFinal ? 'finished' : 'reopened');
    if (this.#closed) return;
    this.#finished = isFinal;
    this.#reader.observe?.(event, this.#calls);
    this.#events++;
    this.#write([record]);
    if (this.#unwritten.length >= UNWRITTEN_EVENTS_MAX) await this.#writing;
  }

  async #announce(type: 'finished' | 'reopened'): Promise<void> {
    await this.thread.ledger.record({ type, runId: this.#record.runId, lease: this.lease });
    if (this.#record.cancel?.stopped || type === 'reopened') this.#obeyCancel();
  }

  #obeyCancel(): void {
    const { cancel, finished } = this.#record;
    if (!cancel || (!cancel.stopped && finished)) return;
    this.#close('cancelled', this.#finished ? [] : this.#reader.cancelled());
  }

  #close(outcome: RunEnd['outcome'], lastEvents: Json[]): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#write([...lastEvents.map((event) => JSON.stringify(event)), END]);
    if (outcome !== 'finished') this.#abort.abort();
    const { owner, threadId } = this.thread;
    const end = { owner, threadId, runId: this.#record.runId, outcome, events: this.#events };
    this.#writing
      .then(() => this.#onEnd(end))
      .catch(this.describe)
      .then(this.#onClosed);
  }

  /** Events that arrive during a write go together in the next. */
  #write(records: string[]): void {
    if (this.#unwritten.push(...records) > records.length) return;
    this.#writing = this.#writing.then(async () => {
      const batch = this.#unwritten.splice(0);
      const entries = this.#calls.takeEntries();
      // A log with a hole would number its events wrongly.
      if (!(await this.stored.isAlive())) return;
      try {
        if (entries.length > 0) await this.thread.ledger.record(...entries);
        await this.thread.storage.events.append(this.lease, batch);
        this.stored.add(batch);
      } catch (error) {
        this.stored.break();
        this.fail('store_failed', this.describe(error));
      }
    });
  }

  #renewLease(): Promise<void> {
    return this.thread.storage.leases.append(this.lease, ['1']);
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
