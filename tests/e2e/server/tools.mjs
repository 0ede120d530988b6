// Two tools with an effect. `send_email` waits for approval, and `create_ticket` does not.
import { setTimeout as sleep } from 'node:timers/promises';
import { tool } from 'ai';
import { ToolCancelled } from 'runglass/server';
import { z } from 'zod';
import { now } from '../chronicle.mjs';

/** The page is not given this table, so it takes both tools to be irreversible. */
export const risks = { create_ticket: { risk: 'reversible' } };

const inputSchema = z.object({ job: z.string(), call: z.string().optional() });

export function toolsFor(ask, runId) {
  async function execute(input, { abortSignal, toolCallId }) {
    const call = input.call ?? toolCallId;
    const { beforeMs, afterMs, onAbort, fails } = await ask('toolBegins', { call, job: input.job, runId, at: now() });
    const signal = onAbort === 'goes on' ? undefined : abortSignal;
    await sleep(beforeMs, undefined, { signal }).catch((error) => {
      throw onAbort === 'says that it did nothing' ? new ToolCancelled() : error;
    });
    if (fails) throw new Error('The service refused.');
    const receipt = await ask('toolTakesEffect', { call });
    await sleep(afterMs, undefined, { signal });
    return receipt;
  }
  return { send_email: tool({ inputSchema, execute }), create_ticket: tool({ inputSchema, execute }) };
}
