// The two routes by which a backend in any language guards its tools. docs/gateway.md has their contract.
import { badRequest, HttpError, type Json, optionalCount, readJson, requiredId } from './http.ts';
import type { Outcome } from './ledger.ts';
import type { RunContext, ServerLimits } from './options.ts';
import { type Claim, type Grant, identityOf, RemoteRun } from './remote-run.ts';
import type { Run } from './run.ts';
import type { Logs, Store } from './store.ts';
import { Thread, type ThreadLogs } from './thread.ts';
import { sha256 } from './threads/files.ts';

/** For this long after a run's end, a new claim is told `cancelled`. Then it gets a 401, which also starts nothing. */
const REMEMBER_MS = 60 * 60_000;
/** A request that was cut off may have reached the service that it was for. */
const CUT_OFF = /Timeout|Abort|Cancelled|Interrupt|SystemExit|Reset|Disconnect|BrokenPipe|ReadError|ProtocolError/;

/** A call that a token was allowed to start. */
interface Started {
  owner: string;
  threadId: string;
  key: string;
  /** The hash of its claim's identity. */
  claim: string;
}

export const guardRouteOf = (url: URL) => /\/guard\/(claim|report)$/.exec(url.pathname)?.[1];

const unknownToken = () => new HttpError(401, 'unauthorized', 'That token belongs to no run on this server.');

const claimIn = (body: Json): Claim => ({
  ...{ toolCallId: requiredId(body, 'toolCallId'), name: requiredId(body, 'name') },
  ...{ input: body.input, step: optionalCount(body, 'step') },
});

function outcomeIn({ status, output, error = 'The tool failed.', raised = [] }: Json): Outcome {
  if (typeof error !== 'string') throw badRequest('"error" must be a string.');
  if (!Array.isArray(raised)) throw badRequest('"raised" must be a list of names.');
  if (status === 'completed') return { status, output };
  if (status === 'failed') return raised.some((name) => CUT_OFF.test(name)) ? { status: 'unknown' } : { status, error };
  if (status === 'cancelled' || status === 'unknown') return { status };
  throw badRequest('"status" must be completed, failed, cancelled or unknown.');
}

export class RemoteGuard {
  readonly #logs: ThreadLogs;
  readonly #limits: ServerLimits;
  /** By the hash of a token. The token itself is stored nowhere. */
  readonly #started: Logs;
  /** By token. */
  readonly #runs = new Map<string, RemoteRun | 'ended'>();

  constructor(store: Store, logs: ThreadLogs, limits: ServerLimits) {
    this.#logs = logs;
    this.#limits = limits;
    this.#started = store.open('tickets', { keepMs: limits.keepLedgerMs });
  }

  open(run: Run, { owner, threadId, runId, guard }: RunContext): RemoteRun {
    const remote: RemoteRun = new RemoteRun(run, runId, {
      guard,
      onStart: async (claim, { key }) => {
        const started: Started = { owner, threadId, key, claim: await sha256(identityOf(claim)) };
        await this.#started.append(await sha256(remote.token), [JSON.stringify(started)]);
      },
      onEnd: () => this.#retire(remote.token),
    });
    this.#runs.set(remote.token, remote);
    return remote;
  }

  async serve(route: string, request: Request): Promise<Response> {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.get('authorization') ?? '')?.[1] ?? '';
    const run = this.#runs.get(token);
    const { records } = await this.#started.read(await sha256(token), 0);
    if (!run && records.length === 0) throw unknownToken();
    const started: Started[] = records.map((record) => JSON.parse(record));
    const body = await readJson(request, this.#limits.runBytes);
    const answer = route === 'claim' ? this.#claim(token, started, claimIn(body)) : this.#report(token, started, body);
    return Response.json(await answer);
  }

  #retire(token: string): void {
    this.#runs.set(token, 'ended');
    setTimeout(() => this.#runs.delete(token), REMEMBER_MS).unref?.();
  }

  async #claim(token: string, started: Started[], claim: Claim): Promise<Grant> {
    const run = this.#runs.get(token);
    if (typeof run === 'object') return run.claim(claim);
    const hash = await sha256(identityOf(claim));
    const earlier = started.find((each) => each.claim === hash);
    if (earlier) return this.#outcomeOf(earlier);
    if (!run) throw unknownToken();
    return { status: 'cancelled' };
  }

  async #report(token: string, started: Started[], body: Json): Promise<Pick<Outcome, 'status'>> {
    const outcome = outcomeIn(body);
    const call = started.find(({ key }) => key === body.ticket);
    if (!call) throw new HttpError(404, 'not_found', 'This run was given no such ticket.');
    const run = this.#runs.get(token);
    if (typeof run === 'object') await run.report(call.key, outcome);
    return { status: (await this.#outcomeOf(call, outcome)).status };
  }

  /** A report counts also where nobody waits for it any more, as after a restart. */
  async #outcomeOf({ owner, threadId, key }: Started, reported?: Outcome): Promise<Outcome> {
    const thread = new Thread(this.#logs, owner, threadId);
    await thread.ledger.refresh();
    const call = thread.ledger.calls.get(key);
    if (!call) return { status: 'unknown' };
    const isNews = reported && (call.outcome?.status ?? 'unknown') === 'unknown';
    if (isNews) await thread.record({ type: 'outcome', key, outcome: reported });
    return thread.outcomeOf(call);
  }
}
