// What `runglass review` reads: a line for each run that named a trace, and the conversation behind it.
import type { Protocol } from '../session/options.ts';
import { END } from './event-log.ts';
import { type Json, objectsIn, textOf } from './http.ts';
import type { RunEnd } from './options.ts';
import type { Logs, Store } from './store.ts';

export const RUNS = 'runs';
export const TRANSCRIPTS = 'transcripts';
const EXCERPT_SIZE = 200;

export interface RecordedRun {
  protocol: Protocol;
  /** The conversation alone, as the rest of a body may hold secrets. */
  request: { messages?: Json[]; history?: Json[]; message?: unknown };
  events: Json[];
}

export interface FinishedRun extends RunEnd {
  protocol: Protocol;
  body: Json;
  startedAt: Date;
  /** Its event log. */
  records: string[];
}

function traceIdsIn(events: Json[]): Set<string> {
  const ids = events.map((event) => (event.messageMetadata ?? event.metadata)?.traceId ?? event.traceId);
  return new Set(ids.filter((id) => id && typeof id === 'string'));
}

const excerpt = (text: unknown) => (typeof text === 'string' ? text.slice(0, EXCERPT_SIZE) : undefined);

export class Traces {
  readonly #runs: Logs;
  readonly #transcripts: Logs;

  constructor(store: Store, keepMs: number) {
    this.#runs = store.open(RUNS, { keepMs });
    this.#transcripts = store.open(TRANSCRIPTS, { keepMs });
  }

  async record({ protocol, body, records, startedAt, owner, threadId }: FinishedRun): Promise<void> {
    if (!records.some((record) => record.includes('"traceId"'))) return;
    const endedAt = new Date().toISOString();
    const { messages, history, message } = body;
    const events = records.filter((record) => record !== END).map((record) => JSON.parse(record));
    const run: RecordedRun = { protocol, request: { messages, history, message }, events };
    const question = objectsIn(messages).findLast(({ role }) => role === 'user');
    const prompt = excerpt(textOf(question?.parts ?? question?.content ?? message));
    const task = excerpt(body.task ?? body.forwardedProps?.task);
    for (const traceId of traceIdsIn(events)) {
      await this.#transcripts.append(traceId, [JSON.stringify(run)]);
      // A log for each day, since a log expires only once nothing is added to it.
      const line = JSON.stringify({ traceId, owner, threadId, prompt, task, startedAt, endedAt });
      await this.#runs.append(endedAt.slice(0, 10), [line]);
    }
  }
}
