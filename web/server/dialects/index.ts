import type { Protocol } from '../../session/options.ts';
import type { Json } from '../http.ts';
import { agUi } from './ag-ui.ts';
import { aiSdk } from './ai-sdk.ts';
import { type Dialect, freshOpening } from './dialect.ts';
import { native } from './native.ts';

/** A protocol with no word for a cancelled run: its stream just ends, and the cancel's reply confirms the stop. */
function plain(particulars: Pick<Dialect, 'isFinal' | 'failed'> & Partial<Dialect>): Dialect {
  return {
    threadField: 'threadId',
    opening: freshOpening,
    reader: () => ({ cancelled: () => [] }),
    ...particulars,
  };
}

const namedByType = (event: Json) => ({ event: event.type, data: event });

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
        failed: (code, message) => ({ error: { code, message } }),
      });
    case 'openai-responses':
      return plain({
        fields: namedByType,
        isFinal: ({ type }) => /^response\.(completed|incomplete|failed)$/.test(type),
        failed: (code, message) => ({ type: 'error', code, message }),
      });
    case 'anthropic':
      return plain({
        fields: namedByType,
        isFinal: ({ type }) => type === 'message_stop',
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
