// Finds the calls that another copy of the conversation has made outside the answer in hand.
//
// A page that has fallen behind may regenerate, edit or say "go on" without knowing what another device has done since.
// Its model would then do the same job again. A Runglass page tells of every call that it knows: those on its branch
// are in the history, and the rest are in `otherCalls`. Any further call of the conversation is one that it has missed.
import { isSameArguments } from './arguments.ts';
import type { Opening, ShownCall } from './dialects/dialect.ts';
import type { CallRecord, Entry, Ledger, RunRecord } from './ledger.ts';
import { narrowed } from './thread.ts';

/** Models reuse ids, so each of the page's calls accounts for one call of the ledger: the one most like it. */
function takeMatch(unmatched: Set<CallRecord>, shown: ShownCall): CallRecord | undefined {
  const isOfRun = ({ run, announcedBy }: CallRecord) => run.runId === shown.runId || announcedBy.runId === shown.runId;
  const isAlike = ({ facts }: CallRecord) => facts.name === shown.name && isSameArguments(facts, shown);
  // Where the ledger does not know how a call ended, the page may have the user's word for it.
  const endsAlike = ({ outcome }: CallRecord) =>
    outcome?.status === 'unknown' || Boolean(shown.hasResult) === (outcome?.status === 'completed');
  const namesakes = [...unmatched].filter(
    ({ facts }) => facts.toolCallId === shown.toolCallId && facts.turn === shown.turn,
  );
  // The page may have a call that was cut off before the ledger heard of it, and that is none of these.
  const [call] = narrowed(
    namesakes.filter((call) => isOfRun(call) || isAlike(call) || endsAlike(call)),
    isOfRun,
    isAlike,
    endsAlike,
    ({ leftBehind }) => shown.runId !== undefined || !leftBehind,
    ({ facts }) => shown.step !== undefined && facts.step === shown.step,
  );
  if (call) unmatched.delete(call);
  return call;
}

/**
 * Entries for the calls that the page has seen and left on another branch. They are recorded because a page that later
 * starts from `messages` has no other branches, and must not be told of these calls as news.
 */
export function callsLeftBehind(ledger: Ledger, { otherCalls = [] }: Opening): Entry[] {
  const unmatched = new Set(ledger.calls.values());
  return otherCalls.flatMap((shown) => {
    const call = takeMatch(unmatched, shown);
    return call && !call.leftBehind ? { type: 'left-behind', key: call.key } : [];
  });
}

/** The given turns, with those that came before them in the histories that the ledger has seen. */
function withEarlierTurns(firstRuns: Map<string, RunRecord>, turns: string[]): Set<string> {
  const all = new Set(turns);
  for (const turn of all) {
    const previous = firstRuns.get(turn)?.began?.answer?.previousTurn;
    if (previous !== undefined) all.add(previous);
  }
  return all;
}

/** The keys of the calls that the page which sent this request cannot have known of. */
export function keysMissedBy(ledger: Ledger, opening: Opening): Set<string> {
  const { calls = [], otherCalls, turns = [], answeredTurns = [] } = opening;
  // Other clients do not say what they have on other branches.
  if (!otherCalls) return new Set();

  const unmatched = new Set(ledger.calls.values());
  for (const shown of [...otherCalls, ...calls]) takeMatch(unmatched, shown);
  const known = [...ledger.calls.values()].filter((call) => call.leftBehind || !unmatched.has(call));
  const knownKeys = new Set(known.map(({ key, facts }) => facts.copyOf ?? key));

  const firstRuns = new Map<string, RunRecord>();
  for (const run of [...ledger.runs.values()].reverse())
    if (run.began?.answer) firstRuns.set(run.began.answer.turn, run);
  const ownTurns = withEarlierTurns(firstRuns, turns);
  const turnsWithCalls = new Set(calls.map(({ turn }) => turn));
  // An app may store a history without its older turns, or its answers without their calls.
  const lacksItsCalls = (turn: string) =>
    answeredTurns.includes(turn) && !turnsWithCalls.has(turn) && firstRuns.get(turn)?.calls.size !== 0;
  const wasTrimmed = (turn: string) =>
    turn !== opening.turn && ownTurns.has(turn) && (!turns.includes(turn) || lacksItsCalls(turn));
  // A page may begin a new conversation under the id of an old one.
  const isRelated = (turn: string) => [...withEarlierTurns(firstRuns, [turn])].some((turn) => ownTurns.has(turn));

  function isMissed({ key, run, facts: { turn, announced } }: CallRecord): boolean {
    // A call that the agent keeps out of its stream is in no page's history.
    const isHidden = !announced && run.finished;
    return turn !== undefined && !knownKeys.has(key) && !isHidden && !wasTrimmed(turn) && isRelated(turn);
  }
  return new Set([...unmatched].filter(isMissed).map(({ key }) => key));
}
