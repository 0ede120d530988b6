// The kit's HTTP contract. docs/server.md describes it.
import type { Dialect } from './dialects/dialect.ts';
import { dialectOf } from './dialects/index.ts';
import { END, follow, StoredEvents } from './event-log.ts';
import { feedbackEvent, keepOnce } from './feedback.ts';
import { badRequest, HttpError, type Json, optionalCount, optionalId, randomId, readJson, requiredId } from './http.ts';
import type { Leg } from './ledger.ts';
import type { AgentServer, AgentServerOptions, ServerLimits } from './options.ts';
import { type Route, routeOf } from './routes.ts';
import { Run } from './run.ts';
import type { Logs, Store } from './store.ts';
import { type Storage, Thread } from './thread.ts';
import { Traces } from './traces.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
const MIB = 1024 * 1024;
const OPEN_CALLS_MAX = 256;
/** Well inside the 30 s after which a page calls a silent connection stale. */
const TICK_MS_MAX = 10_000;

export const DEFAULT_LIMITS: ServerLimits = {
  runBytes: 32 * MIB,
  controlBytes: MIB,
  keepEventsMs: DAY_MS,
  keepLedgerMs: 30 * DAY_MS,
  keepTracesMs: 7 * DAY_MS,
  leaseMs: 10_000,
};

function withDefaults(limits: Partial<ServerLimits> = {}): ServerLimits {
  const given = Object.entries(limits).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!(name in DEFAULT_LIMITS)) throw new TypeError(`The limits are ${Object.keys(DEFAULT_LIMITS).join(', ')}.`);
    if (typeof value !== 'number' || !(value > 0)) throw new TypeError(`\`limits.${name}\` must be a number above 0.`);
  }
  return { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
}

const noContent = () => new Response(null, { status: 204, headers: { 'cache-control': 'no-store' } });

export class Server implements AgentServer {
  readonly #options: AgentServerOptions;
  readonly #limits: ServerLimits;
  readonly #storage: Storage;
  readonly #feedback: Logs;
  readonly #feedbackClaims: Logs;
  readonly #traces: Traces | undefined;

  constructor(options: AgentServerOptions, store: Store) {
    if (typeof options.owner !== 'function') {
      throw new TypeError('`owner` is required: a function from a request to the id of the user who sent it.');
    }
    if (typeof options.run !== 'function') throw new TypeError('`run` is required: a function that gives the events.');
    if (typeof options.protocol === 'string') dialectOf(options.protocol);
    this.#options = options;
    this.#limits = withDefaults(options.limits);
    const { keepEventsMs, keepLedgerMs, keepTracesMs, leaseMs } = this.#limits;
    this.#storage = {
      ledgers: store.open('ledgers', { keepMs: keepLedgerMs, flush: true }),
      events: store.open('events', { keepMs: keepEventsMs }),
      leases: store.open('leases', { keepMs: leaseMs }),
      tickMs: Math.min(leaseMs / 3, TICK_MS_MAX),
    };
    this.#feedback = store.open('feedback', { keepMs: Infinity, flush: true });
    this.#feedbackClaims = store.open('claims', { keepMs: keepLedgerMs });
    this.#traces = options.traces === false ? undefined : new Traces(options.traces ?? store, keepTracesMs);
  }

  readonly fetch = async (request: Request): Promise<Response> => {
    try {
      const route = routeOf(new URL(request.url));
      const method = route === 'resume' ? 'GET' : 'POST';
      if (request.method !== method) {
        const response = new HttpError(405, 'method_not_allowed', `The ${route} route takes ${method}.`).toResponse();
        response.headers.set('allow', method);
        return response;
      }
      const owner = await this.#options.owner(request);
      if (!owner) throw new HttpError(401, 'unauthorized', 'Sign in first.');
      if (typeof owner !== 'string') throw new TypeError('`owner` must give a string.');
      return await this.#serve(route, request, owner);
    } catch (error) {
      return this.#refusal(error).toResponse();
    }
  };

  async readOperations(owner: string, threadId: string) {
    const thread = new Thread(this.#storage, owner, threadId);
    await thread.ledger.refresh();
    return thread.operations(thread.ledger.calls.values());
  }

  async readFeedback() {
    return (await this.#feedback.read('all', 0)).records.map((record) => JSON.parse(record));
  }

  async #serve(route: Route, request: Request, owner: string): Promise<Response> {
    if (route === 'resume') return this.#resume(request, owner);
    const body = await readJson(request, route === 'run' ? this.#limits.runBytes : this.#limits.controlBytes);
    if (route === 'run') return this.#run(request, owner, body);
    if (route === 'feedback') return this.#keepFeedback(owner, body);

    const thread = new Thread(this.#storage, owner, requiredId(body, 'threadId'));
    if (route === 'cancel') return Response.json(await thread.cancel(requiredId(body, 'runId')));
    return Response.json(
      await thread.lookup({
        toolCallId: requiredId(body, 'toolCallId'),
        runId: optionalId(body, 'runId'),
        messageId: optionalId(body, 'messageId'),
        step: optionalCount(body, 'step'),
      }),
    );
  }

  async #run(request: Request, owner: string, body: Json): Promise<Response> {
    const { protocol: choice = 'ai-sdk', onDisconnect = body.runId ? 'continue' : 'cancel' } = this.#options;
    const protocol = typeof choice === 'function' ? choice(body) : choice;
    const dialect = dialectOf(protocol);
    const threadId = requiredId(body, dialect.threadField);
    const runId = optionalId(body, 'runId') ?? randomId();
    const opening = dialect.opening(body);
    opening.steps = optionalCount(body, 'step') ?? opening.steps;
    if (opening.openCalls.length > OPEN_CALLS_MAX) {
      throw badRequest(`The history has more than ${OPEN_CALLS_MAX} calls without an outcome.`);
    }

    const thread = new Thread(this.#storage, owner, threadId);
    await thread.ledger.refresh();
    const startedAt = new Date();
    const run: Run = new Run(thread, runId, protocol, opening, {
      describe: this.#describe,
      onEnd: async (end) => {
        this.#options.onRunEnd?.(end);
        const { records } = await run.stored.read(0);
        await this.#traces?.record({ ...end, protocol, body, startedAt, records });
      },
    });
    if (!(await run.begin())) {
      // The same request came before, or else its cancel did.
      const first = thread.ledger.run(runId).legs.get(opening.leg);
      return first ? this.#rejoin(request, thread, first, 0) : this.#barred(request, thread, runId, dialect);
    }

    const supervised = run.supervise();
    this.#options.waitUntil?.(supervised);
    const onLeave = onDisconnect === 'cancel' ? () => run.abandon() : undefined;
    const { tickMs } = this.#storage;
    const response = await follow(run.stored, { dialect, after: 0, tickMs, signal: request.signal, onLeave });

    const context = { owner, threadId, runId, body, request, signal: run.signal, guard: run.guard };
    const starting = async () => void run.pump(await this.#options.run(context));
    try {
      // A cancel does not wait for an agent that is slow to start.
      await Promise.race([starting(), supervised]);
    } catch (error) {
      if (run.signal.aborted) return response;
      const refusal = this.#refusal(error);
      run.fail(refusal.code, refusal.message);
      throw refusal;
    }
    return response;
  }

  #barred(request: Request, thread: Thread, runId: string, dialect: Dialect): Promise<Response> {
    const address = { threadId: thread.threadId, runId };
    const barred = new StoredEvents();
    const events = dialect.reader(address).cancelled();
    barred.add([...events.map((event) => JSON.stringify(event)), END]);
    this.#options.onRunEnd?.({ ...address, owner: thread.owner, outcome: 'cancelled', events: 0 });
    return follow(barred, { dialect, after: 0, tickMs: this.#storage.tickMs, signal: request.signal });
  }

  async #resume(request: Request, owner: string): Promise<Response> {
    const query = Object.fromEntries(new URL(request.url).searchParams);
    const thread = new Thread(this.#storage, owner, requiredId(query, 'threadId'));
    const runId = optionalId(query, 'runId');
    const after = optionalCount({ 'Last-Event-ID': Number(request.headers.get('last-event-id')) }, 'Last-Event-ID');
    await thread.ledger.refresh();
    const began = (runId ? thread.ledger.run(runId) : await thread.liveRun())?.began;
    if (!began) return noContent();
    const isKept =
      (await thread.isHeld(began.lease)) || (await this.#storage.events.read(began.lease, 0)).records.length > 0;
    return isKept ? this.#rejoin(request, thread, began, after ?? 0) : noContent();
  }

  #rejoin(request: Request, thread: Thread, { lease, protocol }: Leg, after: number) {
    const { events, tickMs } = this.#storage;
    return follow(
      {
        read: (cursor) => events.read(lease, cursor),
        watch: (listener) => events.watch(lease, listener),
        isAlive: () => thread.isHeld(lease),
      },
      { dialect: dialectOf(protocol), after, tickMs, signal: request.signal },
    );
  }

  async #keepFeedback(owner: string, body: Json): Promise<Response> {
    const event = feedbackEvent(body);
    const { onFeedback = () => this.#feedback.append('all', [JSON.stringify({ owner, event })]) } = this.#options;
    await keepOnce(this.#feedbackClaims, this.#limits.leaseMs, owner, event, () => onFeedback(event, owner));
    return Response.json({ stored: true });
  }

  #refusal(error: unknown): HttpError {
    return error instanceof HttpError ? error : new HttpError(500, 'server_error', this.#describe(error));
  }

  /** An error's own message may hold secrets, so the page gets it only from `onError` or an `HttpError`. */
  readonly #describe = (error: unknown): string => {
    if (error instanceof HttpError) return error.message;
    const { onError = console.error } = this.#options;
    const text = onError(error);
    return typeof text === 'string' ? text : 'An error occurred on the server.';
  };
}
