// All that the kit's folder says of one trace.
import type { Trace } from '../../web/dev/review/types.ts';
import { isObject, objectsIn } from '../../web/server/http.ts';
import { Ledger, neverRuns } from '../../web/server/ledger.ts';
import type { Store } from '../../web/server/store.ts';
import { type RecordedRun, Traces, traceIdOf } from '../../web/server/traces.ts';
import type { Operation, ShownAnswer } from '../../web/session/options.ts';

/** Feedback comes from a browser, and the kit stores this field unread. */
function shownIn(value: unknown): ShownAnswer | undefined {
  if (!isObject(value) || !Number.isInteger(value.textBytes) || typeof value.status !== 'string') return undefined;
  return { status: value.status, textBytes: value.textBytes, calls: objectsIn(value.calls) } as ShownAnswer;
}

/** A retry has a trace of its own, and came after the feedback on this one. */
function runsUpTo(traceId: string, runs: RecordedRun[]): RecordedRun[] {
  const named = runs.map(({ events }) => events.flatMap((event) => traceIdOf(event) ?? []));
  const own = named.findLastIndex((ids) => ids.includes(traceId));
  const next = named.findIndex((ids, index) => index > own && ids.length > 0);
  return next < 0 ? runs : runs.slice(0, next);
}

/** What became of the turn's calls. Models reuse ids, so one that several calls have tells nothing. */
async function operationsOf(store: Store, [owner, threadId, turn]: string[]): Promise<Operation[]> {
  const ledger = new Ledger(store.open('ledgers', { keepMs: Infinity }), JSON.stringify([owner, threadId]));
  await ledger.refresh();
  const calls = [...ledger.calls.values()].filter(({ facts, run }) => facts.turn === turn || run.runId === turn);
  return calls.flatMap((call) => {
    const { toolCallId } = call.facts;
    const isShared = calls.some((other) => other !== call && other.facts.toolCallId === toolCallId);
    const hasNotStarted = neverRuns(call) && !call.startedBy && !call.mayHaveStarted;
    const outcome = call.outcome ?? (hasNotStarted ? { status: 'cancelled' as const } : undefined);
    return outcome && !isShared ? { toolCallId, ...outcome } : [];
  });
}

/** `reported` is the `shown` of the trace's latest feedback. */
export async function readTrace(store: Store, traceId: string, reported: unknown): Promise<Trace> {
  const traces = new Traces(store, Infinity);
  const [runs, turn] = await Promise.all([traces.read(traceId), traces.turnOf(traceId)]);
  const shown = shownIn(reported);
  return { runs: shown ? runsUpTo(traceId, runs) : runs, shown, operations: turn && (await operationsOf(store, turn)) };
}
