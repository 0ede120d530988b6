// Gives each tool call of a run its key in the ledger. The kit hears of a call twice, in either order: the stream
// announces it, and the agent invokes its guarded tool. Both give only a `toolCallId`, which a model may reuse.
import type { Carried } from './admission.ts';
import type { Observer, Opening } from './dialects/dialect.ts';
import { randomId } from './http.ts';
import type { CallFacts, Entry, Outcome, Terms } from './ledger.ts';

type CallEntry = Extract<Entry, { type: 'call' }>;

interface Call {
  key: string;
  /** The stream has announced it, so the ledger knows its message and step. */
  placed?: boolean;
  guarded?: boolean;
  /** The user has declined it, so a call that is announced with its id is a new one. */
  declined?: boolean;
  /** The tool's name and arguments as text, once the agent has invoked its guard. It tells a repeat from a new call. */
  invocation?: string;
}

export class RunCalls implements Observer {
  readonly #guardedNames = new Set<string>();
  /** By id, the calls whose result the stream has not carried, oldest first. Tools may be steps ahead of the stream. */
  readonly #open = new Map<string, Call[]>();
  /** By approval id, the keys of the calls that this run has asked about. */
  readonly #asked = new Map<string, string>();
  readonly #onResult: (key: string, outcome: Outcome) => void;
  readonly #runId: string;
  readonly #opening: Opening;
  readonly #entries: Entry[] = [];
  #messageId: string | undefined;
  #steps = 0;

  /** `onResult` hears what the stream says of a call that a guard was asked to run. */
  constructor(runId: string, opening: Opening, carried: Carried[], onResult: (key: string, outcome: Outcome) => void) {
    this.#onResult = onResult;
    this.#runId = runId;
    this.#opening = opening;
    this.#messageId = opening.messageId;
    for (const { key, facts, guarded, declined } of carried) {
      this.#entries.push(this.#entry(this.#add(facts.toolCallId, { key, guarded, declined, placed: true }), facts));
    }
  }

  /** Hands over the entries that have gathered. They must be in the ledger before the page gets their events. */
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
    const open = this.#open.get(facts.toolCallId);
    if (open?.[0]?.declined && !open[0].invocation && !this.#opening.answeredApproval) open.shift();
    const call = open?.[0] ?? this.#add(facts.toolCallId);
    const { turn, steps } = this.#opening;
    call.guarded = facts.guarded ?? call.guarded ?? this.#guardedNames.has(facts.name ?? '');
    const step = steps === undefined ? undefined : Math.max(steps + this.#steps - 1, 0);
    const place = !call.placed && { turn, messageId: this.#messageId, step, announced: true };
    call.placed = true;
    this.#entries.push(this.#entry(call, { ...place, ...facts, guarded: call.guarded }));
  }

  approval(toolCallId: string | undefined, approvalId: string, terms?: Terms): void {
    const call = this.#open.get(toolCallId ?? '')?.[0];
    const key = call?.key ?? randomId();
    const { turn } = this.#opening;
    if (!call) this.#entries.push(this.#entry({ key }, { toolCallId: approvalId, turn, isQuestion: true }));
    this.#entries.push({ type: 'asked', key, approvalId, ...terms });
    this.#asked.set(approvalId, key);
  }

  approved(approvalId: string): void {
    const key = this.#asked.get(approvalId);
    if (key) this.#entries.push({ type: 'approved', key, approvalId, by: this.#runId });
  }

  result(toolCallId: string, outcome: Outcome): void {
    const call = this.#open.get(toolCallId)?.shift();
    // A guard records the outcome itself, and knows better: the stream shows a barred call as failed.
    if (call?.invocation) this.#onResult(call.key, outcome);
    if (!call || call.invocation || (call.guarded && outcome.status !== 'completed')) return;
    this.#entries.push({ type: 'outcome', key: call.key, outcome });
  }

  /** Enters a call that stands for another run's, and that the kit itself is about to show in the stream. */
  copy(facts: CallFacts, outcome: Outcome): void {
    const { key } = this.#add(facts.toolCallId);
    this.call({ ...facts, guarded: true });
    this.#entries.push({ type: 'outcome', key, outcome });
  }

  /** The key of the call that the stream's next result with this id belongs to. */
  nextToEnd(toolCallId: string): string | undefined {
    return this.#open.get(toolCallId)?.[0]?.key;
  }

  /** Whether the stream has shown a guarded call that was invoked, and has not yet carried its result. */
  awaitsResult(): boolean {
    return [...this.#open.values()].flat().some(({ placed, invocation }) => placed && invocation);
  }

  #add(toolCallId: string, call: Call = { key: randomId() }): Call {
    this.#open.set(toolCallId, [...(this.#open.get(toolCallId) ?? []), call]);
    return call;
  }

  #entry({ key }: Call, facts: CallFacts): CallEntry {
    return { type: 'call', runId: this.#runId, key, facts };
  }
}
