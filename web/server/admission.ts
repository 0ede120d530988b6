// Checks a request's approvals and denials against the ledger, before the agent hears of them.
//
// The history in a request is only what one page believes. It may be stale, or forged. So each decision in it is
// matched with the question that the ledger recorded, written to the ledger, and then read back to see whether it
// holds, since another page may have decided first. If one does not hold, the request gets a 409 with the truth.
import { isSameArguments, isSameValue } from './arguments.ts';
import type { Decision, Dialect, Evidence, Opening, ShownCall } from './dialects/dialect.ts';
import { badRequest, HttpError, type Json, objectsIn, optionalCount } from './http.ts';
import {
  type CallEntry,
  type CallFacts,
  type CallRecord,
  isApproved,
  type Question,
  type RunRecord,
} from './ledger.ts';
import { type Located, narrowed, type Thread } from './thread.ts';

const OPEN_CALLS_MAX = 256;
const DECISIONS_MAX = 4 * OPEN_CALLS_MAX;
const OTHER_CALLS_MAX = 4096;
/** On AG-UI, the calls of earlier turns are looked at only once the stale `resume` entries are gone. */
const MENDS_MAX = 2;

/** A call that an earlier response announced and this run takes over, as when the request approves it. */
export interface Carried {
  key: string;
  /** The facts to enter for it. They are complete only if this thread's ledger does not have the call yet. */
  facts: CallFacts;
  guarded?: boolean;
  declined?: boolean;
  announcedBy?: RunRecord;
}

/** A decision in the request, paired with the recorded question that it answers. */
interface Match extends Located {
  decision: Decision;
  approvalId: string;
  question: Question;
  shown?: ShownCall;
}

/** The request says of a call what the ledger knows to be wrong, or cannot vouch for. */
class StaleHistory extends HttpError {
  readonly operations: Evidence[];

  constructor(operations: Evidence[]) {
    super(409, 'stale_history', 'This request decides a call that is already settled, or that was never asked about.');
    this.operations = operations;
  }

  override toResponse(): Response {
    const error = { code: this.code, message: this.message };
    return Response.json({ error, operations: this.operations }, { status: this.status });
  }
}

const mismatch = (toolCallId: string) =>
  new HttpError(
    400,
    'approval_mismatch',
    `The approved call ${toolCallId} is not the one that the server asked about.`,
  );

function showsWhatWasAsked({ call, question, shown, decision: { edit } }: Match): boolean {
  if (edit !== undefined && question.editable === false) return false;
  if (!shown) return true;
  // After an edit, the history may have the arguments either way.
  const isEdited = edit !== undefined && isSameValue(shown.input, edit);
  const isSameCall = shown.toolCallId === call.facts.toolCallId && (shown.name || '') === (question.name || '');
  return isSameCall && shown.server === question.server && (isEdited || isSameArguments(shown, question));
}

/** An agent may reuse ids, so the rest of what the history says chooses among the calls that have them. */
function bestOf(matches: Match[]): Match | undefined {
  return narrowed(
    matches,
    ({ call, shown }) => shown && call.facts.turn === shown.turn,
    showsWhatWasAsked,
    ({ call, decision }) => decision.isOld && call.declined,
    ({ call, shown }) => shown?.step !== undefined && call.facts.step === shown.step,
  ).at(-1);
}

const isOtherEdit = ({ question: { answer }, decision }: Match) =>
  answer !== undefined && !isSameValue(answer.edit, decision.edit);

/** Whether it is true that the call never ran. An unguarded call may have run unseen once it was approved. */
function denialHolds(call: CallRecord): boolean {
  if (call.outcome?.status === 'cancelled') return true;
  if (call.startedBy || call.mayHaveStarted) return false;
  return !isApproved(call) || (call.facts.guarded === true && !call.outcome);
}

export interface Admitted {
  /** The request's body, with the outcomes that its history lacked. */
  body: Json;
  opening: Opening;
  admission: Admission;
  carried: Carried[];
}

/**
 * Throws an `HttpError` to refuse the run. Where the dialect can correct a stale history, the request is tried again.
 */
export async function admit(thread: Thread, runId: string, dialect: Dialect, body: Json, mends = 0): Promise<Admitted> {
  const opening = dialect.opening(body);
  const step = optionalCount(body, 'step');
  opening.steps = step ?? opening.steps;
  // Only a Runglass page counts its steps.
  if (step !== undefined) opening.otherCalls = objectsIn(body.otherCalls).slice(-OTHER_CALLS_MAX) as ShownCall[];
  const fresh = opening.decisions.filter(({ isOld }) => !isOld);
  if (Math.max(opening.openCalls.length, fresh.length) > OPEN_CALLS_MAX) {
    throw badRequest(`The history has more than ${OPEN_CALLS_MAX} calls without an outcome.`);
  }
  // Only the latest decisions are checked. The older ones were checked when they were new.
  opening.decisions = opening.decisions.slice(-DECISIONS_MAX);

  await thread.ledger.refresh();
  const admission = new Admission(thread, runId, opening);
  try {
    return { body, opening, admission, carried: await admission.admit() };
  } catch (error) {
    const mended = error instanceof StaleHistory && mends < MENDS_MAX && dialect.withOutcomes?.(body, error.operations);
    if (!mended) throw error;
    return admit(thread, runId, dialect, mended, mends + 1);
  }
}

class Admission {
  readonly #thread: Thread;
  readonly #runId: string;
  readonly #opening: Opening;
  readonly #matches: Match[] = [];
  /** What the ledger can say of calls for which it has no question. Any of these makes the request stale. */
  readonly #unasked: Evidence[] = [];
  /** A request with this run id came before, and its decisions are in the ledger already. */
  readonly #isRepeat: boolean;

  /** The thread's ledger must be fresh. */
  constructor(thread: Thread, runId: string, opening: Opening) {
    this.#thread = thread;
    this.#runId = runId;
    this.#opening = opening;
    this.#isRepeat = thread.ledger.run(runId).segments.has(opening.answeredApproval);
  }

  /** Records the decisions, and gives the calls that the run takes over. It throws an `HttpError` to refuse the run. */
  async admit(): Promise<Carried[]> {
    try {
      // From the end, so that the latest decision gets the latest call with its ids.
      for (const decision of [...this.#opening.decisions].reverse()) await this.#match(decision);
      const forged = this.#approvals().find((match) => !showsWhatWasAsked(match));
      if (forged) throw mismatch(forged.shown?.toolCallId ?? forged.call.facts.toolCallId);
      const undecided = this.#unasked.length === 0 ? await this.#undecidedCalls() : [];

      for (const match of this.#matches) await this.#record(match);
      const stale = await this.#staleOperations();
      if (stale.length === 0) return [...this.#decidedCalls(), ...undecided];
      await this.retract();
      throw new StaleHistory(stale);
    } catch (error) {
      if (error instanceof HttpError) await this.#thread.record({ type: 'refused', runId: this.#runId });
      throw error;
    }
  }

  /** The runs that asked for the approvals that this request answers, now or in its history. */
  askingRuns(): RunRecord[] {
    return this.#matches.filter(({ decision }) => decision.approvalId).map(({ call }) => call.announcedBy);
  }

  /** Takes back this request's approvals, once it is certain that no agent will act on them. */
  async retract(): Promise<void> {
    if (this.#isRepeat) return;
    for (const { thread, call, approvalId } of this.#approvals()) {
      await thread.record({ type: 'retracted', key: call.key, approvalId, by: this.#runId });
    }
  }

  #approvals(): Match[] {
    return this.#matches.filter(({ decision }) => decision.kind === 'approved');
  }

  async #match(decision: Decision): Promise<void> {
    const { approvalId, kind, isOld } = decision;
    const thread = this.#thread;
    const candidates = approvalId
      ? await thread.askedAs(approvalId)
      : await Promise.all(
          [...thread.ledger.calls.values()]
            .filter(
              ({ facts }) => facts.toolCallId === decision.shown?.toolCallId && facts.turn === decision.shown.turn,
            )
            .map((call) => thread.locate(call)),
        );
    const matches = candidates.flatMap((located): Match[] => {
      const { facts, questions, key } = located.call;
      const id = approvalId ?? facts.approvalId ?? '';
      const question = questions.get(id);
      if (!question || this.#matches.some((taken) => taken.call.key === key && taken.approvalId === id)) return [];
      const shown = decision.shown ?? this.#opening.shown?.get(facts.toolCallId);
      const match = { ...located, decision, approvalId: id, question, shown };
      return isOld && facts.turn !== shown?.turn && !showsWhatWasAsked(match) ? [] : [match];
    });
    const match = bestOf(matches);
    if (match) this.#matches.unshift(match);
    else if (approvalId && (decision.isLeftOpen || (!isOld && kind !== 'closed'))) {
      this.#unasked.unshift({ toolCallId: decision.shown?.toolCallId ?? approvalId, approvalId, status: 'unknown' });
    } else if (decision.isLeftOpen) {
      // The call needed no approval, and its stream ended before its result.
      const found = candidates.findLast(({ call }) => call.facts.guarded);
      if (found) this.#unasked.unshift(await found.thread.operation(found.call));
    }
  }

  async #record(match: Match): Promise<void> {
    const { thread, call, decision, approvalId } = match;
    const { key } = call;
    const isWaiting = () => !call.startedBy && !call.mayHaveStarted && !call.outcome;
    const record = (entry: CallEntry) => (isWaiting() ? thread.record(entry) : undefined);
    if (decision.kind === 'denied' && !call.declined) await record({ type: 'bar', key, declined: true });
    if (decision.kind === 'closed' && !call.barred) await record({ type: 'bar', key });
    if (decision.kind !== 'approved' || this.#thread.ledger.run(this.#runId).cancel) return;
    await record({ type: 'approved', key, approvalId, by: this.#runId, edit: decision.edit });
    if (isOtherEdit(match)) await record({ type: 'bar', key });
  }

  /** Whether the ledger agrees with a decision, now that the decision has been written to it. */
  #holds(match: Match): boolean {
    const { call, decision, question, shown } = match;
    if (decision.isLeftOpen) return false;
    if (decision.kind === 'closed') return true;
    if (decision.kind === 'denied') return shown?.hasResult === true || denialHolds(call);
    if (call.declined || call.mayHaveStarted) return false;
    if (this.#isRepeat && !isOtherEdit(match)) return true;
    if (call.barred || isOtherEdit(match)) return false;
    // Only a guard can give a second approval the first one's result.
    return call.facts.guarded === true || (question.answer?.by ?? this.#runId) === this.#runId;
  }

  async #staleOperations(): Promise<Evidence[]> {
    const stale = this.#matches.filter((match) => !this.#holds(match));
    const operations = stale.map(async ({ thread, call, approvalId }) => ({
      ...(await thread.operation(call)),
      approvalId,
    }));
    return [...this.#unasked, ...(await Promise.all(operations))];
  }

  #decidedCalls(): Carried[] {
    const { openCalls, answeredApproval } = this.#opening;
    const isTakenOver = ({ decision, call, shown }: Match) =>
      decision.kind === 'approved'
        ? !shown?.hasResult
        : !decision.isOld &&
          (answeredApproval || openCalls.some(({ toolCallId }) => toolCallId === call.facts.toolCallId));
    const calls = new Map(this.#matches.filter(isTakenOver).map((match) => [match.call.key, match]));
    return [...calls.values()].map((match) => this.#carried(match));
  }

  /** The calls that the history leaves open with no question about them, which an agent may go on with. */
  async #undecidedCalls(): Promise<Carried[]> {
    const { openCalls, turn, messageId } = this.#opening;
    const isApproving = this.#approvals().length > 0;
    const threads = [...new Set([...this.#matches.map(({ thread }) => thread), this.#thread])];
    const carried: Carried[] = [];
    for (const shown of openCalls) {
      const { toolCallId, name, input } = shown;
      if (this.#matches.some(({ call, decision }) => !decision.isOld && call.facts.toolCallId === toolCallId)) continue;
      const known = threads
        .flatMap((thread) => [...thread.ledger.calls.values()].map((call) => ({ thread, call })))
        .findLast(({ call: { facts } }) => facts.toolCallId === toolCallId && facts.turn === shown.turn);
      const facts = known?.call.facts;
      const isAsAnnounced = facts && (known.call.startedBy || (facts.name === name && isSameArguments(facts, shown)));
      if (isApproving && shown.turn === turn && !isAsAnnounced) throw mismatch(toolCallId);
      // A call that the ledger never saw gets a key that a second copy of this request would get too.
      const key = JSON.stringify([shown.turn, toolCallId, null]);
      if (known) carried.push(this.#carried(await known.thread.locate(known.call)));
      else carried.push({ key, facts: { toolCallId, name, input, turn: shown.turn, messageId } });
    }
    return carried;
  }

  #carried({ thread, call: { key, facts, declined, announcedBy } }: Located): Carried {
    const news = thread === this.#thread ? { toolCallId: facts.toolCallId } : { ...facts, home: thread.threadId };
    return { key, facts: news, guarded: facts.guarded, declined, announcedBy };
  }
}
