import type { Protocol } from '../../session/options.ts';
import type { Json } from '../http.ts';
import { agUi } from './ag-ui.ts';
import { aiSdk } from './ai-sdk.ts';
import { type Dialect, freshOpening, type Verdict } from './dialect.ts';
import { mcpOpening, observeMcp } from './mcp-approvals.ts';
import { native } from './native.ts';

/** A protocol with no word for a cancelled run: its stream just ends, and the cancel's reply confirms the stop. */
function plain(particulars: Pick<Dialect, 'isFinal' | 'verdict' | 'failed'> & Partial<Dialect>): Dialect {
  return {
    threadField: 'threadId',
    missesCalls: true,
    opening: freshOpening,
    reader: () => ({ cancelled: () => [] }),
    ...particulars,
  };
}

const namedByType = (event: Json) => ({ event: event.type, data: event });

/** Reasons to stop that are the provider's fault. A token limit or a filter still ends the run as `finished`. */
const FAULTS = ['error', 'insufficient_system_resource', 'server_timeout'];

function chatVerdict({ error, choices }: Json): Verdict | undefined {
  const { finish_reason: reason, delta, error: choiceError } = choices?.[0] ?? {};
  if (error) return { error: error.message ?? error };
  if (FAULTS.includes(reason)) return { error: choiceError?.message ?? reason };
  if (reason) return 'finished';
  return delta?.role ? 'open' : undefined;
}

function responsesVerdict({ type, message, error, response }: Json): Verdict | undefined {
  if (type === 'error' || type === 'response.failed') return { error: message ?? (error ?? response?.error)?.message };
  if (type === 'response.completed' || type === 'response.incomplete') return 'finished';
  return type === 'response.created' ? 'open' : undefined;
}

function anthropicVerdict({ type, error, delta }: Json): Verdict | undefined {
  if (type === 'error') return { error: error?.message };
  if (FAULTS.includes(delta?.stop_reason)) return { error: delta.stop_reason };
  if (type === 'message_stop') return 'finished';
  return type === 'message_start' ? 'open' : undefined;
}

export function dialectOf(protocol: Protocol): Dialect {
  switch (protocol) {
    case 'ai-sdk':
      return aiSdk;
    case 'ag-ui':
      return agUi;
    case 'native':
      return native;
    case 'openai-chat':
      return plain({
        trailer: aiSdk.trailer,
        isFinal: ({ choices }) => Boolean(choices?.[0]?.finish_reason),
        verdict: chatVerdict,
        failed: (code, message) => ({ error: { code, message } }),
      });
    case 'openai-responses':
      return plain({
        fields: namedByType,
        isFinal: ({ type }) => /^response\.(completed|incomplete|failed)$/.test(type),
        opening: mcpOpening,
        reader: () => ({ observe: observeMcp, cancelled: () => [] }),
        verdict: responsesVerdict,
        failed: (code, message) => ({ type: 'error', code, message }),
      });
    case 'anthropic':
      return plain({
        fields: namedByType,
        isFinal: ({ type }) => type === 'message_stop',
        verdict: anthropicVerdict,
        failed: (_code, message) => ({ type: 'error', error: { type: 'api_error', message } }),
      });
    case 'langgraph':
      throw new TypeError(
        'A LangGraph server has its own routes for runs, cancel and resume. Point the session at it.',
      );
    default:
      throw new TypeError(`Runglass knows no protocol named ${JSON.stringify(protocol satisfies never)}.`);
  }
}
