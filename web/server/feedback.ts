// Stores each feedback event once. A page sends an event again when it misses the reply, perhaps to another server,
// so each request first appends a claim to the event's own log, and only the first live claim goes ahead.
import type { FeedbackEvent } from '../session/options.ts';
import { badRequest, HttpError, type Json, randomId, requiredId } from './http.ts';
import type { Logs } from './store.ts';

export function feedbackEvent(body: Json): FeedbackEvent {
  for (const field of ['trace_id', 'message_id', 'type', 'timestamp']) requiredId(body, field);
  if (typeof (body.reason ?? '') !== 'string') throw badRequest('"reason" must be a string.');
  return body as FeedbackEvent;
}

interface Claim {
  token: string;
  /** Tells apart events that one message got within one millisecond. */
  content: string;
  at: number;
  result?: 'kept' | 'failed';
}

/** Calls `save` unless it has been called for this event. A claim that a crash left open lapses after `leaseMs`. */
export async function storeOnce(
  claims: Logs,
  leaseMs: number,
  owner: string,
  event: FeedbackEvent,
  save: () => unknown,
) {
  const id = JSON.stringify([owner, event.trace_id, event.message_id, event.type, event.timestamp]);
  const mine: Claim = { token: randomId(), content: JSON.stringify([event.value, event.reason]), at: Date.now() };
  const note = (result?: Claim['result']) => claims.append(id, [JSON.stringify({ ...mine, result })]);
  await note();

  const latest = new Map<string, Claim>();
  for (const record of (await claims.read(id, 0)).records) {
    const claim: Claim = JSON.parse(record);
    if (claim.content === mine.content) latest.set(claim.token, claim);
  }
  if ([...latest.values()].some(({ result }) => result === 'kept')) return;
  try {
    const first = [...latest.values()].find(({ result, at }) => !result && at + leaseMs > mine.at);
    if (first?.token !== mine.token) throw new HttpError(503, 'busy', 'This event is being stored. Send it again.');
    await save();
  } catch (error) {
    await note('failed');
    throw error;
  }
  await note('kept');
}
