// What `runglass review` reads: a line for each run that named a trace, and the conversation behind it.
import type { Protocol } from '../session/options.ts';
import { dialectOf } from './dialects/index.ts';
import { END } from './event-log.ts';
import { type HistoryReference, readHistory, storeHistory } from './histories.ts';
import { type Json, objectsIn, textOf } from './http.ts';
import type { RunEnd } from './options.ts';
import type { Logs, Store } from './store.ts';

export const RUNS = 'runs';
const EXCERPT_SIZE = 200;

export interface RecordedRun {
  protocol: Protocol;
  /** Set for the first run of a turn. It has only the conversation, as the rest of a body may hold secrets. */
  request?: { messages?: Json[]; history?: Json[]; message?: unknown };
  /** The approvals that its request declined. A stream may report such a call only as failed. */
  declined?: string[];
  events: Json[];
}

/** The request's list of messages, named by `field`, lies apart. A run that 0.1.0 stored has it in `request`. */
interface StoredRun extends RecordedRun {
  earlier?: HistoryReference & { field: 'messages' | 'history' };
}

export interface FinishedRun extends RunEnd {
  protocol: Protocol;
  body: Json;
  startedAt: Date;
  /** Its event log. */
  records: string[];
  /** Its thread is on the server. That has the earlier turns, and deleting it must leave none of its words here. */
  isKept?: boolean;
}

export function traceIdOf(event: Json): string | undefined {
  const id = (event.messageMetadata ?? event.metadata)?.traceId ?? event.traceId;
  return id && typeof id === 'string' ? id : undefined;
}

const traceIdsIn = (events: Json[]) => new Set(events.flatMap((event) => traceIdOf(event) ?? []));

function declinedBy(protocol: Protocol, body: Json): string[] {
  const { decisions } = dialectOf(protocol).opening(body);
  return decisions.flatMap(({ kind, isOld, approvalId }) => (kind === 'denied' && !isOld && approvalId) || []);
}

/** Joins neighbours that differ only in their `delta`, as an event for each token is ten times the size of its text. */
function withJoinedDeltas(events: Json[]): Json[] {
  const joined: Json[] = [];
  let lastShape: string | undefined;
  for (const event of events) {
    const shape = typeof event.delta === 'string' ? JSON.stringify({ ...event, delta: '' }) : undefined;
    if (shape !== undefined && shape === lastShape) (joined.at(-1) as Json).delta += event.delta;
    else joined.push({ ...event });
    lastShape = shape;
  }
  return joined;
}

const excerpt = (text: unknown) => (typeof text === 'string' ? text.slice(0, EXCERPT_SIZE) : undefined);

/** The start of the question that a request asks. */
export function promptOf({ messages, message }: Json): string | undefined {
  const question = objectsIn(messages).findLast(({ role }) => role === 'user');
  return excerpt(textOf(question?.parts ?? question?.content ?? message));
}

export class Traces {
  readonly #runs: Logs;
  /** The runs that answered one question. A turn may span several, each with a trace of its own. */
  readonly #transcripts: Logs;
  /** The id of each trace's transcript. */
  readonly #traces: Logs;
  /** For each thread on the server, the ids of its transcripts. */
  readonly #ofThreads: Logs;
  readonly #histories: Logs;
  /** By thread, the last run that is still being recorded. */
  readonly #recording = new Map<string, Promise<unknown>>();

  constructor(store: Store, keepMs: number) {
    this.#runs = store.open(RUNS, { keepMs });
    this.#transcripts = store.open('transcripts', { keepMs });
    this.#traces = store.open('traces', { keepMs });
    this.#ofThreads = store.open('traced', { keepMs });
    this.#histories = store.open('histories', { keepMs });
  }

  /** A thread's runs are recorded in order, since one that goes on with a turn joins the transcript of the first. */
  async record(run: FinishedRun): Promise<void> {
    const thread = JSON.stringify([run.owner, run.threadId]);
    const recorded = Promise.allSettled([this.#recording.get(thread)]).then(() => this.#record(thread, run));
    this.#recording.set(thread, recorded);
    try {
      await recorded;
    } finally {
      if (this.#recording.get(thread) === recorded) this.#recording.delete(thread);
    }
  }

  async #record(
    thread: string,
    { protocol, body, records, startedAt, owner, threadId, runId, isKept }: FinishedRun,
  ): Promise<void> {
    const endedAt = new Date().toISOString();
    const { messages, message } = body;
    const question = objectsIn(messages).findLast(({ role }) => role === 'user');
    const opensTurn = message !== undefined || (question !== undefined && question === messages.at(-1));
    const transcript = JSON.stringify([owner, threadId, question?.id ?? runId]);
    const isTraced = opensTurn
      ? records.some((record) => record.includes('"traceId"'))
      : (await this.#transcripts.read(transcript, 0)).records.length > 0;
    if (!isTraced) return;

    const events = records.filter((record) => record !== END).map((record) => JSON.parse(record));
    const run: StoredRun = {
      protocol,
      events: isKept ? withJoinedDeltas(events) : events,
      declined: declinedBy(protocol, body),
    };
    if (opensTurn) run.request = isKept ? { messages: question && [question], message } : { message };
    if (opensTurn && !isKept) {
      const field = messages === undefined ? 'history' : 'messages';
      run.earlier = { field, ...(await storeHistory(this.#histories, thread, objectsIn(body[field]))) };
    }
    if (isKept) await this.#ofThreads.append(thread, [transcript]);
    await this.#transcripts.append(transcript, [JSON.stringify(run)]);

    // A day's log cannot be erased with a thread, so the reviewer takes a kept thread's prompt from its transcript.
    const prompt = isKept ? undefined : promptOf(body);
    const task = excerpt(body.task ?? body.forwardedProps?.task);
    for (const traceId of traceIdsIn(events)) {
      await this.#traces.append(traceId, [transcript]);
      // A log for each day, since a log expires only once nothing is added to it.
      const line = JSON.stringify({ traceId, owner, threadId, prompt, task, startedAt, endedAt });
      await this.#runs.append(endedAt.slice(0, 10), [line]);
    }
  }

  async erase(owner: string, threadId: string): Promise<void> {
    const id = JSON.stringify([owner, threadId]);
    for (const transcript of new Set((await this.#ofThreads.read(id, 0)).records)) {
      await this.#transcripts.delete?.(transcript);
    }
    await this.#ofThreads.delete?.(id);
  }

  /** The trace's owner, its thread, and the id of its question or, if that has none, of its run. */
  async turnOf(traceId: string): Promise<string[] | undefined> {
    const transcript = await this.#transcriptOf(traceId);
    return transcript && JSON.parse(transcript);
  }

  /** The runs of the turn that the trace is part of, or none. */
  async read(traceId: string): Promise<RecordedRun[]> {
    const transcript = await this.#transcriptOf(traceId);
    const { records } = transcript ? await this.#transcripts.read(transcript, 0) : { records: [] };
    // Each regeneration answers the question anew.
    const turns: StoredRun[][] = [];
    for (const run of records.map((record): StoredRun => JSON.parse(record))) {
      if (run.request) turns.push([]);
      turns.at(-1)?.push(run);
    }
    const turn = turns.findLast((runs) => runs.some(({ events }) => traceIdsIn(events).has(traceId))) ?? [];
    return Promise.all(turn.map((run) => this.#withHistory(run)));
  }

  async #transcriptOf(traceId: string): Promise<string | undefined> {
    return (await this.#traces.read(traceId, 0)).records.at(-1);
  }

  async #withHistory({ earlier, ...run }: StoredRun): Promise<RecordedRun> {
    if (!earlier) return run;
    return { ...run, request: { ...run.request, [earlier.field]: await readHistory(this.#histories, earlier) } };
  }
}
