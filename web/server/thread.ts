// One owner's thread in the store, and the answers that its ledger can prove.
import type { CancelReply, Operation } from '../session/options.ts';
import { type CallQuery, type CallRecord, Ledger, type Outcome, type RunRecord } from './ledger.ts';
import type { Logs } from './store.ts';

export interface Storage {
  ledgers: Logs;
  events: Logs;
  leases: Logs;
  /** How often a lease is renewed, a quiet stream kept alive, and a missed notice made up for. */
  tickMs: number;
}

export class Thread {
  readonly ledger: Ledger;
  readonly storage: Storage;
  readonly owner: string;
  readonly threadId: string;

  constructor(storage: Storage, owner: string, threadId: string) {
    this.storage = storage;
    this.owner = owner;
    this.threadId = threadId;
    // The owner is part of the address, so nobody else can name this thread at all.
    this.ledger = new Ledger(storage.ledgers, JSON.stringify([owner, threadId]));
  }

  async isHeld(lease: string): Promise<boolean> {
    return (await this.storage.leases.read(lease, 0)).records.length > 0;
  }

  async cancel(runId: string): Promise<CancelReply> {
    await this.ledger.record({ type: 'cancel', runId });
    const run = this.ledger.run(runId);
    return { stopped: run.cancel?.stopped === true, operations: await this.operations(run.calls) };
  }

  async lookup(query: CallQuery): Promise<Operation> {
    const { toolCallId, runId } = query;
    await this.ledger.refresh();
    if (this.#matches(query).length === 0) await this.ledger.record({ type: 'bar-unseen', query });

    const [call, rival] = this.#matches(query);
    if (rival) return { toolCallId, status: 'unknown' };
    // With no record of the run, the record may have expired: then the call's absence proves nothing.
    if (!call) return { toolCallId, status: runId && this.ledger.run(runId).guards ? 'cancelled' : 'unknown' };
    if (!call.startedBy && !call.barred) await this.ledger.record({ type: 'bar', key: call.key });
    return this.#operation(call);
  }

  operations(calls: Iterable<CallRecord>): Promise<Operation[]> {
    return Promise.all(Array.from(calls, (call) => this.#operation(call)));
  }

  /** The run that a page which has just loaded should join. */
  async liveRun(): Promise<RunRecord | undefined> {
    const run = [...this.ledger.runs.values()].findLast(({ began }) => began);
    return run && (await this.#isLive(run)) ? run : undefined;
  }

  async outcomeOf(call: CallRecord): Promise<Outcome> {
    if (call.outcome) return call.outcome;
    if (call.startedBy) {
      if (await this.isHeld(call.startedBy)) return { status: 'running' };
      // Its server is gone, but may have recorded the outcome first.
      await this.ledger.refresh();
      return call.outcome ?? { status: 'unknown' };
    }
    if (call.barred && call.facts.guarded) return { status: 'cancelled' };
    return { status: (await this.#isLive(call.run)) ? 'running' : 'unknown' };
  }

  async #isLive({ began, finished, cancel }: RunRecord): Promise<boolean> {
    return began !== undefined && !finished && !cancel && this.isHeld(began.lease);
  }

  async #operation(call: CallRecord): Promise<Operation> {
    const outcome = await this.outcomeOf(call);
    const { toolCallId, name, input, step } = call.facts;
    return { toolCallId, name, input, step, ...outcome };
  }

  #matches({ toolCallId, runId, messageId, step }: CallQuery): CallRecord[] {
    const run = runId === undefined ? undefined : this.ledger.run(runId);
    let calls = [...(run?.began ? run : this.ledger).calls.values()].filter(
      // A run that never arrived can only have been bringing an approval.
      ({ facts }) => facts.toolCallId === toolCallId && (!run || run.began || facts.approvalId),
    );
    // The client may have made the message id itself, so these only choose among calls that share an id.
    for (const [field, wanted] of [['messageId', messageId] as const, ['step', step] as const]) {
      const narrowed = calls.filter(({ facts }) => wanted !== undefined && facts[field] === wanted);
      if (narrowed.length > 0) calls = narrowed;
    }
    return calls;
  }
}
