// A run whose agent works in another process. That process claims each call before it runs it, and reports the outcome.
// The call passes through the same guard as a tool in this process, with the wait for its report as the tool's work.
import { ToolCancelled } from '../session/errors.ts';
import { type GuardHost, guardTools, type Risks } from './guard.ts';
import { HttpError, randomId } from './http.ts';
import type { CallFacts, CallRecord, Outcome } from './ledger.ts';
import type { RemoteAgent, RunContext } from './options.ts';
import type { Run } from './run.ts';
import { sleep } from './waiting.ts';

/** A claim has a connection of its own, and may overtake the events that announce its call. */
const ANNOUNCEMENT_MS = 250;
/** A report may likewise come just after the end of the stream. */
const LAST_REPORT_MS = 1000;
const LOOK_AGAIN_MS = 5;

export interface Claim extends Pick<CallFacts, 'toolCallId' | 'input' | 'step'> {
  name: string;
}

export type Grant = Outcome | { status: 'go'; ticket: string };

export interface RemoteRunHooks {
  guard: RunContext['guard'];
  /** Stores that the run's token may report on this call, also to a later process. */
  onStart(claim: Claim, call: CallRecord): Promise<void>;
  onEnd(): void;
}

/** A model may reuse an id, so the same claim is one that has all of these. */
export const identityOf = ({ toolCallId, name, input, step }: Claim) => JSON.stringify([toolCallId, name, input, step]);

function errorFor({ status, error = '' }: Outcome): Error {
  if (status === 'cancelled') return new ToolCancelled();
  return status === 'failed' ? new HttpError(500, 'tool_failed', error) : new DOMException(error, 'AbortError');
}

export class RemoteRun implements RemoteAgent {
  readonly token = randomId() + randomId();
  readonly #run: Run;
  readonly #runId: string;
  readonly #hooks: RemoteRunHooks;
  /** Aborts once no report can be counted on any more. */
  readonly #gone = new AbortController();
  /** By identity, the answer to each first claim and the call that it was about. */
  readonly #claims = new Map<string, Promise<{ grant: Grant; call: CallRecord }>>();
  /** By ticket, what takes the report of each call at work. It resolves once the ledger has the outcome. */
  readonly #waiting = new Map<string, (outcome: Outcome) => Promise<unknown>>();
  readonly #effects = new Set<Promise<unknown>>();
  #risks: Risks | undefined;

  constructor(run: Run, runId: string, hooks: RemoteRunHooks) {
    this.#run = run;
    this.#runId = runId;
    this.#hooks = hooks;
    this.#gone.signal.addEventListener('abort', () => {
      for (const report of this.#waiting.values()) void report({ status: 'unknown' });
    });
  }

  guarding(risks: Risks): void {
    this.#risks = risks;
    this.#hooks.guard(Object.fromEntries(Object.keys(risks).map((name) => [name, { execute() {} }])), risks);
  }

  async whenIdle(): Promise<void> {
    while (this.#effects.size > 0) await Promise.allSettled(this.#effects);
  }

  async faultOf(toolCallId: string): Promise<string | undefined> {
    const call = this.#risks && (await this.#announced(toolCallId));
    if (!call?.facts.guarded || call.declined || call.outcome?.status === 'completed') return undefined;
    return call.outcome?.error ?? `${call.facts.name} ${call.startedBy ? 'gave no result' : 'did not run'}.`;
  }

  end(isWhole: boolean, unseen: CallFacts[] = []): void {
    const { thread, lease, describe } = this.#run;
    const runId = this.#runId;
    const ending = async () => {
      const calls = unseen.map((facts) => ({ type: 'call' as const, runId, key: randomId(), facts }));
      const halted = { type: 'halted' as const, runId, lease, isWhole: isWhole || this.#risks !== undefined };
      await thread.record(...calls, halted).catch(describe);
      if (this.#waiting.size > 0) await sleep(LAST_REPORT_MS);
      this.#gone.abort();
      this.#hooks.onEnd();
    };
    this.#run.hold(ending());
  }

  async claim(claim: Claim): Promise<Grant> {
    const identity = identityOf(claim);
    const earlier = this.#claims.get(identity);
    if (earlier) return this.#run.thread.outcomeOf((await earlier).call);
    const first = this.#run.hold(this.#carryOut(claim));
    this.#claims.set(identity, first);
    return (await first).grant;
  }

  /** Does nothing unless this process still waits for that call. */
  async report(ticket: string, outcome: Outcome): Promise<void> {
    await this.#waiting.get(ticket)?.(outcome);
  }

  async #carryOut(claim: Claim): Promise<{ grant: Grant; call: CallRecord }> {
    const { toolCallId, name } = claim;
    const run = this.#run;
    // The arguments as the model wrote them, without the defaults that a framework has filled in.
    const input = (await this.#announced(toolCallId, true))?.facts.input ?? claim.input;
    let call: CallRecord | undefined;
    let go: (grant: Grant) => void;
    const granted = new Promise<Grant>((resolve) => {
      go = resolve;
    });
    const host: GuardHost = {
      ...{ thread: run.thread, underway: run.underway, cancelled: run.cancelled, describe: run.describe },
      // A stop does not reach a remote tool, so what it reports afterwards is no echo of the stop.
      signal: this.#gone.signal,
      hold: (work) => run.hold(work),
      fail: (...fault) => run.fail(...fault),
      async claim(...asked) {
        const claimed = await run.claim(...asked);
        call = claimed.call;
        return claimed;
      },
    };
    const execute = async (..._given: unknown[]) => {
      const started = call as CallRecord;
      await this.#hooks.onStart(claim, started).catch((error) => {
        run.describe(error);
        throw new ToolCancelled();
      });
      if (host.signal.aborted) throw new ToolCancelled();
      const outcome = await new Promise<Outcome>((resolve) => {
        this.#waiting.set(started.key, (reported) => {
          resolve(reported);
          return settled;
        });
        go({ status: 'go', ticket: started.key });
      });
      this.#waiting.delete(started.key);
      if (outcome.status !== 'completed') throw errorFor(outcome);
      return outcome.output;
    };
    const tool = guardTools(host, { [name]: { execute } }, this.#risks)[name];
    const work = tool?.execute(input, { toolCallId, messages: { length: claim.step } });
    const settled: Promise<unknown> = Promise.allSettled([work]).then(() => this.#effects.delete(settled));
    if (this.#risks?.[name]?.risk !== 'read') this.#effects.add(settled);

    const grant = await Promise.race([granted, settled.then(() => undefined)]);
    if (!call) throw new HttpError(503, 'store_failed', 'The claim could not be recorded. Do not run the call.');
    return { grant: grant ?? (await run.thread.outcomeOf(call)), call };
  }

  /** The run's latest call with this id. A new one has all its arguments, and has not been claimed. */
  async #announced(toolCallId: string, isNew = false): Promise<CallRecord | undefined> {
    const { calls } = this.#run.thread.ledger.run(this.#runId);
    const fits = ({ facts, startedBy }: CallRecord) =>
      facts.toolCallId === toolCallId && (!isNew || (facts.input !== undefined && !startedBy));
    for (const deadline = Date.now() + ANNOUNCEMENT_MS; ; await sleep(LOOK_AGAIN_MS)) {
      const call = [...calls].findLast(fits);
      if (call || Date.now() >= deadline || this.#run.signal.aborted) return call;
    }
  }
}
