// Wraps an app's tools so that each call asks the ledger before it starts, runs at most once, and has its outcome
// recorded.
import { ToolCancelled } from '../session/errors.ts';
import type { ApprovalMode, Tool as PageTool } from '../session/options.ts';
import { needsApproval } from '../session/policy.ts';
import type { CallFacts, CallRecord, Outcome } from './ledger.ts';
import type { Thread } from './thread.ts';
import { isAsyncIterable } from './waiting.ts';

/** The AI SDK's shape of a tool, which other agents can use too. */
export interface GuardedTool {
  // biome-ignore lint/suspicious/noExplicitAny: each tool has its own input, and each SDK its own options
  execute?: (input: any, options: any) => unknown;
}

/** The table that the page gives its session as `tools`. */
export type Risks = Record<string, Pick<PageTool, 'risk'>>;

/** A call that has started, and may have an effect. */
export interface Underway {
  name: string;
  signal: AbortSignal;
}

export interface ClaimOptions {
  onlyReads: boolean;
  /** Aborts when the agent no longer waits for the call. */
  signal: AbortSignal;
}

/** What a guard needs of its run. */
export interface GuardHost {
  thread: Thread;
  signal: AbortSignal;
  /** By key, the calls with an effect that have started and not returned. */
  underway: Map<string, Underway>;
  /** The keys of the calls that have thrown to the agent because they never ran. */
  cancelled: Set<string>;
  /** Asks the ledger for the right to run the call. `mine` is false if it is barred, or has been started elsewhere. */
  claim(facts: CallFacts, invocation: string, options: ClaimOptions): Promise<{ call: CallRecord; mine: boolean }>;
  /** Renews the run's lease until `work` settles, so that other servers do not take the run for crashed. */
  hold<Result>(work: Promise<Result>): Promise<Result>;
  /** Ends the run with an error, so that the stream makes no claim about the call. */
  fail(code: string, message: string, cause?: unknown): void;
  /** What the page may be told of an error. */
  describe(error: unknown): string;
}

interface CallOptions {
  toolCallId: string;
  abortSignal?: AbortSignal;
  /** The AI SDK's prompt. Its length tells apart equal calls that have the same id in different steps. */
  messages?: unknown[];
}

export function guardTools<Tools extends Record<string, GuardedTool>>(
  host: GuardHost,
  tools: Tools,
  risks?: Risks,
  mode?: ApprovalMode,
): Tools {
  const guarded = Object.entries(tools).map(([name, tool]) => {
    // A tool with no `execute` runs in the page, which asks by its own table.
    const asks = risks && tool.execute && needsApproval(risks[name], mode);
    return [
      name,
      { ...guardTool(host, name, tool, risks?.[name]?.risk === 'read'), ...(asks && { needsApproval: true }) },
    ];
  });
  return Object.fromEntries(guarded);
}

/** Ends the run, so that neither the page nor the model hears that the call failed. */
export function failAsUnknown(host: GuardHost, name: string | undefined, cause?: unknown): void {
  const message = `${name} was cut off, and may have happened.`;
  if (!host.signal.aborted) host.fail('outcome_unknown', message, new Error(message, { cause }));
}

function guardTool<Tool extends GuardedTool>(host: GuardHost, name: string, tool: Tool, onlyReads: boolean): Tool {
  const { execute } = tool;
  if (!execute) return tool;

  async function call(input: unknown, options: CallOptions, onProgress?: (output: unknown) => void) {
    if (typeof options?.toolCallId !== 'string') throw new TypeError(`Call ${name} as execute(input, { toolCallId }).`);
    const { toolCallId, abortSignal = host.signal, messages } = options;
    const invocation = JSON.stringify([name, input, messages?.length]);
    const claim = await host
      .claim({ toolCallId, name, input }, invocation, { onlyReads, signal: abortSignal })
      .catch((error) => {
        host.fail('store_failed', host.describe(error));
        throw error;
      });
    if (!claim.mine) return earlierResult(host, claim.call);
    if (!onlyReads) host.underway.set(claim.call.key, { name, signal: abortSignal });
    return carryOut(host, claim.call, abortSignal, async () => {
      const result = await execute?.call(tool, input, { ...options, abortSignal });
      if (!isAsyncIterable(result)) return result;
      let last: unknown;
      for await (last of result) onProgress?.(last);
      return last;
    });
  }

  // A generator's earlier values are preliminary outputs. It runs to its end even if nobody reads them.
  function stream(input: unknown, options: CallOptions) {
    let reading = true;
    return new ReadableStream({
      async start(controller) {
        let sent = false;
        const send = (output: unknown) => {
          sent = true;
          if (reading) controller.enqueue(output);
        };
        const output = await host.hold(call(input, options, send));
        if (!sent) send(output);
        if (reading) controller.close();
      },
      cancel() {
        reading = false;
      },
    });
  }

  const isGenerator = Object.prototype.toString.call(execute) === '[object AsyncGeneratorFunction]';
  return { ...tool, execute: isGenerator ? stream : (input, options) => host.hold(call(input, options)) };
}

/** A request that was aborted, or that timed out, may have reached the service that it was for. */
const isCutOff = (error: unknown) => ['AbortError', 'TimeoutError'].includes(Object(error).name);

/** Runs a call that this server has won, and records its outcome before the agent hears of it. */
async function carryOut(host: GuardHost, call: CallRecord, signal: AbortSignal, work: () => Promise<unknown>) {
  const { key, facts } = call;
  async function settle(outcome: Outcome, cause?: unknown) {
    await host.thread.record({ type: 'outcome', key, outcome }).catch((error) => {
      host.fail('outcome_unknown', `The outcome of ${facts.name} could not be recorded.`, error);
    });
    if (outcome.status === 'cancelled') host.cancelled.add(key);
    if (outcome.status === 'unknown') failAsUnknown(host, facts.name, cause);
    host.underway.delete(key);
  }
  try {
    if (host.signal.aborted || signal.aborted) throw new ToolCancelled();
    const output = await work();
    await settle({ status: 'completed', output });
    return output;
  } catch (error) {
    const isInDoubt = host.signal.aborted || (host.underway.has(key) && (signal.aborted || isCutOff(error)));
    if (error instanceof ToolCancelled) await settle({ status: 'cancelled' });
    else if (isInDoubt) await settle({ status: 'unknown' }, error);
    else await settle({ status: 'failed', error: host.describe(error) });
    throw error;
  }
}

/** For a call that this invocation may not run: waits for its outcome, and returns or throws as the tool did. */
async function earlierResult(host: GuardHost, call: CallRecord): Promise<unknown> {
  const { status, output, error } = await host.thread.finalOutcomeOf(call, host.signal).catch((error): Outcome => {
    host.describe(error);
    return { status: 'unknown' };
  });
  if (status === 'completed') return output;
  if (status === 'cancelled') {
    host.cancelled.add(call.key);
    throw new ToolCancelled();
  }
  if (status === 'failed') throw new Error(error);
  failAsUnknown(host, call.facts.name);
  throw host.signal.reason ?? new Error(`The outcome of ${call.facts.name} is unknown.`);
}
