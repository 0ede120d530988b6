// Keeps two copies of one conversation from each doing the same job.
//
// Two devices may go on with the same answer: both press Retry, or both approve one call. Each request then has its
// own model call, and each model makes the next tool call, under an id of its own. So before a call with an effect
// starts, its run writes an intent in the ledger, and looks at the intents before it. An earlier call of the same
// tool that this run's history lacks is a missed call: the model cannot have known of it.
// other-answers.ts finds the missed calls that were made for other answers.
import type { Carried } from './admission.ts';
import { isSameArguments } from './arguments.ts';
import type { Opening, ShownCall } from './dialects/dialect.ts';
import { randomId } from './http.ts';
import type { AnswerAddress, CallFacts, CallRecord, Entry, Intent, Outcome, RunRecord } from './ledger.ts';
import { callsLeftBehind, keysMissedBy } from './other-answers.ts';
import { narrowed, type Thread } from './thread.ts';

/** A call of another run that started, with what became of it. */
interface MissedCall {
  key: string;
  facts: CallFacts;
  outcome: Outcome;
}

/**
 * Which answer a request writes. `carried` are the calls that it takes over from earlier responses, and
 * `askingRuns` lead to an answer that began under another thread id.
 * A request whose history names no user message belongs to none.
 */
export function answerOf(
  thread: Thread,
  runId: string,
  { turn, turns, messageId, startsOver }: Opening,
  carried: Carried[],
  askingRuns: RunRecord[],
): AnswerAddress | undefined {
  if (typeof turn !== 'string') return undefined;
  const { threadId, ledger } = thread;
  // A message that never reached the server is passed over, or it would cut this turn off from those before it.
  const knownTurns = new Set([...ledger.runs.values()].map(({ began }) => began?.answer?.turn));
  const previousTurn = turns?.slice(0, -1).findLast((earlier) => knownTurns.has(earlier)) ?? turns?.at(-2);
  if (startsOver) return { threadId, turn, previousTurn, id: JSON.stringify([turn, runId]) };

  const ofTurn = (run: RunRecord) => run.began?.answer?.turn === turn;
  const hasMessage = ({ began, calls }: RunRecord) =>
    messageId &&
    (began?.answer?.messageId === messageId || [...calls].some((call) => call.facts.messageId === messageId));
  // A page may have made the message's id itself, and then only the latest answer can be meant.
  const earlier =
    carried.flatMap(({ announcedBy }) => announcedBy ?? []).findLast(ofTurn) ??
    narrowed([...ledger.runs.values()].filter(ofTurn), hasMessage).at(-1) ??
    askingRuns.findLast(ofTurn);
  return { threadId, turn, previousTurn, id: JSON.stringify([turn]), ...earlier?.began?.answer, messageId };
}

/** One run's view of the calls that other runs have made for its answer. */
export class Answer {
  /** The keys of the calls that were barred because of a missed call, until the stream has carried their results. */
  readonly heldBack = new Set<string>();
  /** By key, the missed calls that the page must be shown before the run ends. */
  readonly #toShow = new Map<string, MissedCall>();
  readonly #thread: Thread;
  readonly #run: RunRecord;
  readonly #address: AnswerAddress;
  readonly #opening: Opening;
  /** The keys of the calls that this run takes over from earlier responses. */
  readonly #carried: Set<string>;
  /** The keys of the missed calls whose result this run's model has since been given. */
  readonly #told = new Set<string>();

  constructor(thread: Thread, run: RunRecord, address: AnswerAddress, opening: Opening, carriedKeys: string[]) {
    this.#thread = thread;
    this.#run = run;
    this.#address = address;
    this.#opening = opening;
    this.#carried = new Set(carriedKeys);
  }

  /** The run has missed a call that it cannot take for its own. It must start no more calls, and end. */
  get isBehind(): boolean {
    return this.#toShow.size > 0;
  }

  callsLeftBehind(): Entry[] {
    return callsLeftBehind(this.#thread.ledger, this.#opening);
  }

  /** The calls that stand for the missed ones in this run. Each keeps its id, unless the page has that id already. */
  copiesOfMissed(): Omit<MissedCall, 'key'>[] {
    const takenIds = new Set([...this.#run.calls].map(({ facts }) => facts.toolCallId));
    for (const { toolCallId } of this.#turnCalls()) takenIds.add(toolCallId);
    return [...this.#toShow.values()].map(({ key, facts: { name, input, toolCallId: id }, outcome }) => {
      const toolCallId = takenIds.has(id) ? randomId() : id;
      takenIds.add(toolCallId);
      return { facts: { toolCallId, name, input, copyOf: key }, outcome };
    });
  }

  /**
   * Records the intent to start a call, and waits for the outcome of each missed call that came before it.
   * Gives the one of this answer that has the same arguments. If there are only others, the run is behind from now on.
   */
  async checkMissed(key: string, facts: CallFacts, signal: AbortSignal): Promise<MissedCall | undefined> {
    const { ledger } = this.#thread.sibling(this.#address.threadId);
    const { id: answer } = this.#address;
    const call = { threadId: this.#thread.threadId, runId: this.#run.runId, key, name: facts.name };
    await ledger.record({ type: 'intent', answer, call });
    const { intents } = ledger;
    // An approved call may be claimed by several runs, and the first claim is its place in the order.
    const earlier = intents.slice(
      0,
      intents.findIndex((intent) => intent.key === key),
    );
    const isOwn = ({ threadId, runId }: Intent) => threadId === call.threadId && runId === call.runId;
    const rivals = earlier.filter((intent) => intent.name === facts.name && !isOwn(intent));
    if (rivals.length === 0) return undefined;

    const ofAnswer = intents.filter((intent) => intent.answer === answer);
    const known = await this.#knownKeys(ofAnswer);
    const missedByPage = keysMissedBy(this.#thread.ledger, this.#opening);
    const started: MissedCall[] = [];
    for (const rival of new Map(rivals.map((intent) => [intent.key, intent])).values()) {
      const isMissed = missedByPage.has(rival.key) || (rival.answer === answer && !known.has(rival.key));
      const missed = isMissed && (await this.#settled(rival, signal));
      if (missed) started.push(missed);
    }
    if (signal.aborted) return undefined;
    const others = started.filter((missed) => !this.#told.has(missed.key));
    // In another answer, the user may have meant the job to be done twice, so only the model can decide.
    const same = others.find(
      (missed) => ofAnswer.some((intent) => intent.key === missed.key) && isSameArguments(missed.facts, facts),
    );
    if (same) this.#told.add(same.key);
    else if (others.length > 0) {
      this.heldBack.add(key);
      for (const missed of others) this.#toShow.set(missed.key, missed);
    }
    return same;
  }

  #turnCalls(): ShownCall[] {
    return this.#opening.calls?.filter(({ turn }) => turn === this.#opening.turn) ?? [];
  }

  /** Nothing if the call never ran, or only took another's result. */
  async #settled({ threadId, key }: Intent, signal: AbortSignal): Promise<MissedCall | undefined> {
    const thread = this.#thread.sibling(threadId);
    const local = thread.ledger.calls.get(key);
    if (!local) return undefined;
    let outcome = await thread.finalOutcomeOf(local, signal);
    if (outcome.status === 'unknown') {
      // Its server may have died between the intent and the start. The bar has no effect on a call that did start.
      await thread.record({ type: 'bar', key });
      outcome = await thread.finalOutcomeOf(local, signal);
    }
    const { facts } = (await thread.locate(local)).call;
    return outcome.status === 'cancelled' || facts.copyOf ? undefined : { key, facts, outcome };
  }

  /** The keys of the answer's calls that this run's model knows of. */
  async #knownKeys(intents: Intent[]): Promise<Set<string>> {
    const calls = await this.#callsOfOtherRuns(intents);
    const seen = new Set<CallRecord>();
    for (const shown of this.#turnCalls()) {
      // Models reuse ids, so each call of the history accounts for one call of the ledger: the one most like it.
      const [call] = narrowed(
        calls.filter((call) => call.facts.toolCallId === shown.toolCallId && !seen.has(call)),
        ({ facts }) => facts.name === shown.name,
        ({ facts }) => isSameArguments(facts, shown),
        ({ key }) => !shown.hasResult && this.#carried.has(key),
        ({ outcome }) => Boolean(shown.hasResult) === (outcome?.status === 'completed'),
        ({ facts }) => shown.step !== undefined && facts.step === shown.step,
        ({ startedBy }) => !startedBy,
      );
      if (call) seen.add(call);
    }
    // Whoever has seen a call has followed its run up to there, also past calls that the agent did not show.
    const followed = new Set<RunRecord>();
    const known = new Set<string>();
    for (const call of calls.reverse()) {
      if (seen.has(call) || this.#carried.has(call.key)) followed.add(call.announcedBy);
      if (followed.has(call.announcedBy)) known.add(call.facts.copyOf ?? call.key);
    }
    return known;
  }

  /** Oldest first within each thread, and each as the ledger that decides it has it. */
  async #callsOfOtherRuns(intents: Intent[]): Promise<CallRecord[]> {
    const threadIds = [this.#address.threadId, this.#thread.threadId, ...intents.map(({ threadId }) => threadId)];
    const intended = new Set(intents.map(({ key }) => key));
    const calls: CallRecord[] = [];
    for (const threadId of new Set(threadIds)) {
      const { ledger } = this.#thread.sibling(threadId);
      await ledger.refresh();
      for (const call of ledger.calls.values()) {
        const isOfAnswer = intended.has(call.key) || call.announcedBy.began?.answer?.id === this.#address.id;
        if (isOfAnswer && !call.facts.home && call.announcedBy !== this.#run) calls.push(call);
      }
    }
    return calls;
  }
}
