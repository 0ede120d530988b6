// Gives each tool call of a run its key in the ledger, whether the stream or the tool shows it first.
import type { Observer, Opening } from './dialects/dialect.ts';
import { randomId } from './http.ts';
import type { CallFacts, Entry, Ledger, Outcome } from './ledger.ts';

type CallEntry = Extract<Entry, { type: 'call' }>;

interface Call {
  key: string;
  /** The ledger knows its message and step. */
  placed?: boolean;
  guarded?: boolean;
  /** What its guard was called with, once it has been. */
  invocation?: string;
}

export class RunCalls implements Observer {
  readonly #guardedNames = new Set<string>();
  /** By id, the calls whose result the stream has not carried, oldest first. Tools may be steps ahead of the stream. */
  readonly #open = new Map<string, Call[]>();
  readonly #runId: string;
  readonly #opening: Opening;
  readonly #entries: Entry[] = [];
  #messageId: string | undefined;
  #steps = 0;

  constructor(runId: string, opening: Opening, ledger: Ledger) {
    this.#runId = runId;
    this.#opening = opening;
    this.#messageId = opening.messageId;
    for (const facts of opening.openCalls) this.#carryOver({ turn: opening.turn, ...facts }, ledger);
    for (const { facts } of ledger.run(runId).calls) {
      if (opening.leg && facts.approvalId === opening.leg) this.#carryOver(facts, ledger);
    }
  }

  /** What has been learnt since the last time. It must be in the ledger before the page hears of it. */
  takeEntries(): Entry[] {
    return this.#entries.splice(0);
  }

  guarding(names: string[]): void {
    for (const name of names) this.#guardedNames.add(name);
    this.#entries.push({ type: 'guards', runId: this.#runId });
  }

  /** The entry for a call that a guarded tool is about to carry out. The same invocation again is the same call. */
  executing(facts: CallFacts, invocation: string): { entry: CallEntry; isRepeat: boolean } {
    const open = this.#open.get(facts.toolCallId);
    const call = open?.find((call) => (call.invocation ?? invocation) === invocation) ?? this.#add(facts.toolCallId);
    const isRepeat = call.invocation !== undefined;
    Object.assign(call, { invocation, guarded: true });
    const { turn } = this.#opening;
    return { entry: this.#entry(call, { turn, messageId: this.#messageId, ...facts, guarded: true }), isRepeat };
  }

  message(messageId: unknown): void {
    if (typeof messageId === 'string' && messageId) this.#messageId ??= messageId;
  }

  step(): void {
    this.#steps++;
  }

  call(facts: CallFacts): void {
    const call = this.#open.get(facts.toolCallId)?.[0] ?? this.#add(facts.toolCallId);
    const { turn, steps } = this.#opening;
    call.guarded = facts.guarded ?? call.guarded ?? this.#guardedNames.has(facts.name ?? '');
    const step = steps === undefined ? undefined : Math.max(steps + this.#steps - 1, 0);
    const place = !call.placed && { turn, messageId: this.#messageId, step };
    call.placed = true;
    this.#entries.push(this.#entry(call, { ...place, ...facts, guarded: call.guarded }));
  }

  approval(toolCallId: string, approvalId: string): void {
    const call = this.#open.get(toolCallId)?.[0];
    if (call) this.#entries.push(this.#entry(call, { toolCallId, approvalId }));
  }

  result(toolCallId: string, outcome: Outcome): void {
    const call = this.#open.get(toolCallId)?.shift();
    // A guard records the outcome itself, and knows better: the stream shows a barred call as failed.
    if (!call || call.invocation || (call.guarded && outcome.status !== 'completed')) return;
    this.#entries.push({ type: 'outcome', key: call.key, outcome });
  }

  #carryOver(facts: CallFacts, ledger: Ledger): void {
    const { toolCallId, turn, approvalId } = facts;
    const earlier = [...ledger.calls.values()].filter((call) => call.facts.toolCallId === toolCallId);
    const inTurn = earlier.filter((call) => call.facts.turn === turn);
    const isAnswered = ({ facts }: { facts: CallFacts }) => this.#opening.approvalIds.has(facts.approvalId);
    const known = inTurn.findLast(isAnswered) ?? earlier.findLast(isAnswered) ?? inTurn.at(-1);
    // A call that the ledger never saw gets a key that a second copy of this request would get too.
    const key = known?.key ?? JSON.stringify([turn, toolCallId, approvalId]);
    const call = this.#add(toolCallId, { key, guarded: known?.facts.guarded, placed: true });
    this.#entries.push(this.#entry(call, known ? { toolCallId } : { messageId: this.#messageId, ...facts }));
  }

  #add(toolCallId: string, call: Call = { key: randomId() }): Call {
    this.#open.set(toolCallId, [...(this.#open.get(toolCallId) ?? []), call]);
    return call;
  }

  #entry({ key }: Call, facts: CallFacts): CallEntry {
    return { type: 'call', runId: this.#runId, key, facts };
  }
}
