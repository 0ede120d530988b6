// Runs a tool call at most once, and records what became of it.
import { ToolCancelled } from '../session/errors.ts';
import type { CallFacts, CallRecord, Outcome } from './ledger.ts';
import type { Thread } from './thread.ts';
import { isAsyncIterable, sleep } from './waiting.ts';

/** The AI SDK's shape of a tool, which other agents can use too. */
export interface GuardedTool {
  // biome-ignore lint/suspicious/noExplicitAny: each tool has its own input, and each SDK its own options
  execute?: (input: any, options: any) => unknown;
}

/** What a guard needs of its run. */
export interface GuardHost {
  thread: Thread;
  signal: AbortSignal;
  /** Enters the call in the ledger, and claims it. `mine` is false if it was barred, or claimed before. */
  claim(facts: CallFacts, invocation: string): Promise<{ call: CallRecord; mine: boolean }>;
  /** Keeps the run's lease until `work` settles. */
  hold<Result>(work: Promise<Result>): Promise<Result>;
  /** Ends the run with an error, so that the stream makes no claim about the call. */
  fail(code: string, message: string, cause?: unknown): void;
  /** What the page may be told of an error. */
  describe(error: unknown): string;
}

interface CallOptions {
  toolCallId: string;
  abortSignal?: AbortSignal;
  /** From the AI SDK. They grow with each step. */
  messages?: unknown[];
}

const ASK_AGAIN_MS = 100;

export function guardTool<Tool extends GuardedTool>(host: GuardHost, name: string, tool: Tool): Tool {
  const { execute } = tool;
  if (!execute) return tool;

  async function call(input: unknown, options: CallOptions, onProgress?: (output: unknown) => void) {
    if (typeof options?.toolCallId !== 'string') throw new TypeError(`Call ${name} as execute(input, { toolCallId }).`);
    const { toolCallId, abortSignal = host.signal, messages } = options;
    const claim = await host.claim({ toolCallId, name, input }, JSON.stringify([name, input, messages?.length]));
    if (!claim.mine) return earlierResult(host, claim.call);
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

async function carryOut(host: GuardHost, call: CallRecord, signal: AbortSignal, work: () => Promise<unknown>) {
  const settle = (outcome: Outcome) =>
    host.thread.ledger.record({ type: 'outcome', key: call.key, outcome }).catch((error) => {
      host.fail('outcome_unknown', `The outcome of ${call.facts.name} could not be recorded.`, error);
    });
  try {
    if (host.signal.aborted) throw new ToolCancelled();
    const output = await work();
    await settle({ status: 'completed', output });
    return output;
  } catch (error) {
    if (error instanceof ToolCancelled) await settle({ status: 'cancelled' });
    // An aborted request may have reached the service that it was for.
    else if (host.signal.aborted || signal.aborted) await settle({ status: 'unknown' });
    else await settle({ status: 'failed', error: host.describe(error) });
    throw error;
  }
}

async function earlierResult(host: GuardHost, call: CallRecord): Promise<unknown> {
  for (;;) {
    const { status, output, error } = await host.thread.outcomeOf(call);
    if (status === 'completed') return output;
    if (status === 'cancelled') throw new ToolCancelled();
    if (status === 'failed') throw new Error(error);
    if (status === 'unknown') host.fail('outcome_unknown', `${call.facts.name} was cut off, and may have happened.`);
    await sleep(ASK_AGAIN_MS, host.signal);
    host.signal.throwIfAborted();
    await host.thread.ledger.refresh();
  }
}
