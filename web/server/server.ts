// The kit's routes: run, cancel, look-up, resume, feedback and threads. docs/server.md has their contract, and the
// head of ledger.ts explains the idea behind them and the words that this folder uses.
import { admit } from './admission.ts';
import { answerOf } from './answer.ts';
import { disconnectRuleOf } from './attendance.ts';
import type { Dialect } from './dialects/dialect.ts';
import { dialectOf } from './dialects/index.ts';
import { END, follow, StoredEvents } from './event-log.ts';
import { feedbackEvent, storeOnce } from './feedback.ts';
import { Hooks } from './hooks.ts';
import { HttpError, type Json, optionalCount, optionalId, randomId, readJson, requiredId } from './http.ts';
import type { Segment } from './ledger.ts';
import type { AgentServer, AgentServerOptions, RunContext, ServerLimits, ThreadToImport } from './options.ts';
import { guardRouteOf, RemoteGuard } from './remote-guard.ts';
import { type Route, routeOf } from './routes.ts';
import { Run } from './run.ts';
import type { Logs, Store } from './store.ts';
import { Thread, type ThreadLogs } from './thread.ts';
import type { Kit, Steering } from './threads/host.ts';
import type { ServerThreads } from './threads/routes.ts';
import type { ThreadTable } from './threads/table.ts';
import { Traces } from './traces.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
const MIB = 1024 * 1024;
/** Well inside the 30 s after which a page calls a silent connection stale. */
const TICK_MS_MAX = 10_000;

export const DEFAULT_LIMITS: ServerLimits = {
  runBytes: 32 * MIB,
  controlBytes: MIB,
  keepEventsMs: DAY_MS,
  keepLedgerMs: 30 * DAY_MS,
  keepTracesMs: 7 * DAY_MS,
  leaseMs: 10_000,
  followMs: 60_000,
  ownerBytes: 1024 * MIB,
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
  readonly #hooks: Hooks;
  readonly #limits: ServerLimits;
  readonly #logs: ThreadLogs;
  readonly #feedback: Logs;
  readonly #feedbackClaims: Logs;
  /** By trace id, the owners whose runs named it. */
  readonly #traceOwners: Logs;
  readonly #traces: Traces | undefined;
  readonly #remote: RemoteGuard | undefined;
  readonly #threads: ServerThreads | undefined;

  /** `keepThreads` is passed in, so that a backend which runs in a page brings none of that with it. */
  constructor(
    options: AgentServerOptions,
    store: Store,
    keepThreads?: (kit: Kit, table: ThreadTable) => ServerThreads,
  ) {
    if (typeof options.owner !== 'function') {
      throw new TypeError('`owner` is required: a function from a request to the id of the user who sent it.');
    }
    if (typeof options.run !== 'function') throw new TypeError('`run` is required: a function that gives the events.');
    if (typeof options.protocol === 'string') dialectOf(options.protocol);
    if (![undefined, true, false, 'only'].includes(options.threads)) {
      throw new TypeError("`threads` must be true, false or 'only'.");
    }
    this.#options = options;
    this.#hooks = new Hooks(options);
    this.#limits = withDefaults(options.limits);
    const { keepEventsMs, keepLedgerMs, keepTracesMs, leaseMs } = this.#limits;
    this.#logs = {
      ledgers: store.open('ledgers', { keepMs: keepLedgerMs, flush: true, reportsLosses: true }),
      approvals: store.open('approvals', { keepMs: keepLedgerMs, flush: true }),
      events: store.open('events', { keepMs: keepEventsMs }),
      leases: store.open('leases', { keepMs: leaseMs }),
      shared: store.shared !== false,
      tickMs: Math.min(leaseMs / 3, TICK_MS_MAX),
    };
    this.#feedback = store.open('feedback', { keepMs: Infinity, flush: true });
    this.#feedbackClaims = store.open('claims', { keepMs: keepLedgerMs });
    this.#traceOwners = store.open('owners', { keepMs: keepLedgerMs });
    this.#traces = options.traces === false ? undefined : new Traces(options.traces ?? store, keepTracesMs);
    this.#remote = options.remote ? new RemoteGuard(store, this.#logs, this.#limits) : undefined;
    if (options.threads && !store.threads) throw new TypeError('`threads` needs a store that has `threads`.');
    if (options.threads === false || !store.threads) return;
    const refuse = (error: unknown) => this.#refusal(error).toResponse();
    this.#threads = keepThreads?.(
      {
        ...{ options, hooks: this.#hooks, limits: this.#limits, logs: this.#logs, store },
        run: (...asked) => this.#run(...asked).catch(refuse),
        resume: (...asked) => this.#resume(...asked).catch(refuse),
        feedback: (owner, event) => this.#storeFeedback(owner, event),
        erase: async (owner, threadId) => {
          await this.#traces?.erase(owner, threadId);
          await new Thread(this.#logs, owner, threadId).erase();
        },
      },
      store.threads,
    );
  }

  readonly fetch = async (request: Request): Promise<Response> => {
    try {
      const url = new URL(request.url);
      const route = routeOf(url);
      const method = route === 'resume' || (route === 'threads' && url.searchParams.has('file')) ? 'GET' : 'POST';
      if (request.method !== method) {
        const response = new HttpError(405, 'method_not_allowed', `The ${route} route takes ${method}.`).toResponse();
        response.headers.set('allow', method);
        return response;
      }
      const guardRoute = guardRouteOf(url);
      if (guardRoute && this.#remote) return await this.#remote.serve(guardRoute, request);
      const owner = await this.#options.owner(request);
      if (!owner) throw new HttpError(401, 'unauthorized', 'Sign in first.');
      if (typeof owner !== 'string') throw new TypeError('`owner` must give a string.');
      return await this.#serve(route, request, owner);
    } catch (error) {
      return this.#refusal(error).toResponse();
    }
  };

  async readOperations(owner: string, threadId: string) {
    const thread = new Thread(this.#logs, owner, threadId);
    await thread.ledger.refresh();
    return thread.operations([...thread.ledger.calls.values()].filter(({ facts }) => !facts.copyOf));
  }

  async readFeedback() {
    return (await this.#feedback.read('all', 0)).records.map((record) => JSON.parse(record));
  }

  async readThread(owner: string, threadId: string) {
    return this.#keptThreads().read(owner, threadId);
  }

  async importThread(owner: string, thread: ThreadToImport) {
    return this.#keptThreads().importMessages(owner, thread);
  }

  async deleteThread(owner: string, threadId: string) {
    return this.#keptThreads().delete(owner, threadId);
  }

  #keptThreads(): ServerThreads {
    if (this.#threads) return this.#threads;
    throw new HttpError(404, 'no_threads', 'This server keeps no threads: they are turned off, or its store has none.');
  }

  async #serve(route: Route, request: Request, owner: string): Promise<Response> {
    if (route === 'threads') return this.#keptThreads().serve(request, owner);
    if (this.#options.threads === 'only') throw new HttpError(403, 'forbidden', 'This server serves only its threads.');
    if (route === 'resume') return this.#resume(request, owner);
    const body = await readJson(request, route === 'run' ? this.#limits.runBytes : this.#limits.controlBytes);
    if (route === 'run') return this.#run(request, owner, body);
    if (route === 'feedback') return this.#storeFeedback(owner, body);

    const thread = new Thread(this.#logs, owner, requiredId(body, 'threadId'));
    if (route === 'cancel') {
      return Response.json(
        await (body.runId === '' ? thread.cancelLatest() : thread.cancel(requiredId(body, 'runId'))),
      );
    }
    return Response.json(
      await thread.lookup({
        toolCallId: requiredId(body, 'toolCallId'),
        runId: optionalId(body, 'runId'),
        messageId: optionalId(body, 'messageId'),
        step: optionalCount(body, 'step'),
        approvalId: optionalId(body, 'approvalId'),
      }),
    );
  }

  /** `steering` is given if the thread's leader on this server made the request, and not a page. */
  async #run(request: Request, owner: string, posted: Json, steering?: Steering): Promise<Response> {
    const { protocol: choice = 'ai-sdk' } = this.#options;
    const protocol = typeof choice === 'function' ? choice(posted) : choice;
    const dialect = dialectOf(protocol);
    const threadId = requiredId(posted, dialect.threadField);
    const runId = optionalId(posted, 'runId') ?? randomId();
    if (!steering && (await this.#threads?.has(owner, threadId))) {
      throw new HttpError(409, 'kept_thread', 'The server keeps this thread, and takes no history for it.');
    }
    const thread = new Thread(this.#logs, owner, threadId);
    const { body, opening, admission, carried } = await admit(thread, runId, dialect, posted);
    const answer = answerOf(thread, runId, opening, carried, admission.askingRuns());
    const rule = steering ? 'continue' : (this.#options.onDisconnect ?? disconnectRuleOf(body, dialect));
    const startedAt = new Date();
    const isKept = Boolean(steering);
    const run: Run = new Run(
      thread,
      { runId, protocol, opening, carried, answer, held: rule === 'hold', remote: this.#options.remote, isKept },
      {
        describe: this.#hooks.describe,
        onTrace: (traceId) => this.#traceOwners.append(traceId, [JSON.stringify(owner)]),
        onEnd: async (end) => {
          const told = this.#hooks.runEnded(end);
          const { records } = await run.stored.read(0);
          await Promise.all([told, this.#traces?.record({ ...end, protocol, body, startedAt, records, isKept })]);
        },
      },
    );
    if (!(await run.begin())) {
      // The same request came before, or else its cancel did.
      const first = thread.ledger.run(runId).segments.get(opening.answeredApproval);
      return first ? this.#rejoin(request, thread, first, 0) : this.#barred(request, thread, runId, dialect);
    }

    const onLeave = rule === 'hold' ? run.attend().leave : () => (rule === 'cancel' ? run.abandon() : run.logEvents());
    const supervised = run.supervise();
    this.#hooks.waitUntil(steering ? this.#steer(run, supervised, steering) : supervised);
    const { tickMs } = this.#logs;
    const events = steering ? run.stored.paced(steering.pace) : run.stored;
    const response = await follow(events, { dialect, after: 0, tickMs, signal: request.signal, onLeave });

    const context: RunContext = {
      owner,
      threadId,
      runId,
      body,
      request,
      signal: run.signal,
      guard(...given) {
        steering?.guarded(...given);
        return run.guard(...given);
      },
      onError: run.describe,
    };
    const starting = async () => {
      if (steering && this.#options.history) context.body = await this.#withHistory(context);
      context.remote = this.#remote?.open(run, context);
      void run.pump(await this.#options.run(context));
    };
    try {
      // A cancel does not wait for an agent that is slow to start.
      await Promise.race([starting(), supervised]);
    } catch (error) {
      if (run.signal.aborted) return response;
      const refusal = this.#refusal(error);
      run.fail(refusal.code, refusal.message);
      if (error instanceof HttpError) await admission.retract();
      throw refusal;
    }
    return response;
  }

  async #steer(run: Run, supervised: Promise<void>, { deleted, over }: Steering): Promise<void> {
    const drop = () => run.drop();
    if (deleted.aborted) drop();
    deleted.addEventListener('abort', drop);
    await supervised;
    deleted.removeEventListener('abort', drop);
    await over().catch(this.#hooks.describe);
  }

  /** It comes after admission, so that nothing which the app leaves out escapes the ledger's checks. */
  async #withHistory({ body, owner, threadId }: RunContext): Promise<Json> {
    const field = ['messages', 'input', 'history'].find((name) => Array.isArray(body[name]));
    if (!field) return body;
    const messages = await this.#options.history?.({ owner, threadId, messages: body[field] });
    if (!Array.isArray(messages)) throw new TypeError('`history` must give an array of messages.');
    return { ...body, [field]: messages };
  }

  /**
   * Answers a run whose cancel arrived first. The agent is not called, and the stream only says that it was cancelled.
   */
  #barred(request: Request, thread: Thread, runId: string, dialect: Dialect): Promise<Response> {
    const address = { threadId: thread.threadId, runId };
    const barred = new StoredEvents();
    const events = dialect.reader(address).cancelled();
    barred.add([...events.map((event) => JSON.stringify(event)), END]);
    this.#hooks.waitUntil(this.#hooks.runEnded({ ...address, owner: thread.owner, outcome: 'cancelled', events: 0 }));
    return follow(barred, { dialect, after: 0, tickMs: this.#logs.tickMs, signal: request.signal });
  }

  async #resume(request: Request, owner: string): Promise<Response> {
    const query = Object.fromEntries(new URL(request.url).searchParams);
    const thread = new Thread(this.#logs, owner, requiredId(query, 'threadId'));
    const runId = optionalId(query, 'runId');
    const after = optionalCount({ 'Last-Event-ID': Number(request.headers.get('last-event-id')) }, 'Last-Event-ID');
    await thread.ledger.refresh();
    const run = runId ? thread.ledger.run(runId) : await thread.liveRunFor(optionalId(query, 'turn'));
    // An event's number is its place in the log, so a log that may have lost some cannot be resumed.
    if (!run?.began || run.incomplete) return noContent();
    const { began } = run;
    const isKept =
      (await thread.isHeld(began.lease)) || (await this.#logs.events.read(began.lease, 0)).records.length > 0;
    return isKept ? this.#rejoin(request, thread, began, after ?? 0) : noContent();
  }

  /** Streams a run's stored events from number `after` on, and follows the run on whichever server has it. */
  async #rejoin(request: Request, thread: Thread, { lease, protocol, held }: Segment, after: number) {
    const { events, tickMs } = this.#logs;
    const { ledger } = thread;
    let onLeave: (() => void) | undefined;
    if (held) {
      const reader = randomId();
      await ledger.record({ type: 'joined', lease, reader });
      onLeave = () => this.#hooks.waitUntil(ledger.record({ type: 'left', lease, reader }).catch(this.#hooks.describe));
    }
    return follow(
      {
        read: (cursor) => events.read(lease, cursor),
        watch: (listener) => events.watch(lease, listener),
        // Reading the ledger throws if the store has rolled back under this reader.
        isAlive: () => ledger.refresh().then(() => thread.isHeld(lease)),
      },
      { dialect: dialectOf(protocol), after, tickMs, signal: request.signal, onLeave },
    );
  }

  async #storeFeedback(owner: string, body: Json): Promise<Response> {
    const event = feedbackEvent(body);
    // With cookies, a page that sends an event again cannot see that another user has signed in.
    const { records: owners } = await this.#traceOwners.read(event.trace_id, 0);
    if (owners.length > 0 && !owners.includes(JSON.stringify(owner))) {
      throw new HttpError(403, 'forbidden', 'This answer was given to another user.');
    }
    const { onFeedback = () => this.#feedback.append('all', [JSON.stringify({ owner, event })]) } = this.#options;
    await storeOnce(this.#feedbackClaims, this.#limits.leaseMs, owner, event, () => onFeedback(event, owner));
    return Response.json({ stored: true });
  }

  #refusal(error: unknown): HttpError {
    return error instanceof HttpError ? error : new HttpError(500, 'server_error', this.#hooks.describe(error));
  }
}
