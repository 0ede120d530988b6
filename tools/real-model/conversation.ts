// A session with the real model, and the official SDK's reading of the same bytes beside it.
import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { createSession, type Message, type Session, type Tool } from 'runglass';
import { API_KEY, MODEL_ALIAS } from './servers.ts';

/** Gives the text of a recorded response, from the SDK's own stream reader. */
type Reader = (fetch: () => Promise<Response>) => Promise<string>;

async function joined<Event>(events: AsyncIterable<Event>, textOf: (event: Event) => string | null | undefined) {
  let text = '';
  for await (const event of events) text += textOf(event) ?? '';
  return text;
}

const replay = { model: MODEL_ALIAS, stream: true } as const;

export const DIALECTS = {
  'openai-chat': {
    ...{ path: '/v1/chat/completions', limit: 'max_tokens', forcesCall: 'required' },
    read: async (fetch) =>
      joined(
        await new OpenAI({ apiKey: 'none', fetch }).chat.completions.create({ ...replay, messages: [] }),
        ({ choices }) => choices[0]?.delta.content,
      ),
  },
  'openai-responses': {
    ...{ path: '/v1/responses', limit: 'max_output_tokens', forcesCall: 'required' },
    read: async (fetch) =>
      joined(await new OpenAI({ apiKey: 'none', fetch }).responses.create({ ...replay, input: [] }), (event) =>
        event.type === 'response.output_text.delta' ? event.delta : '',
      ),
  },
  anthropic: {
    ...{ path: '/v1/messages', limit: 'max_tokens', forcesCall: { type: 'any' } },
    read: async (fetch) =>
      joined(
        await new Anthropic({ apiKey: 'none', fetch }).messages.create({ ...replay, max_tokens: 1, messages: [] }),
        (event) => (event.type === 'content_block_delta' && event.delta.type === 'text_delta' ? event.delta.text : ''),
      ),
  },
} satisfies Record<string, { path: string; limit: string; forcesCall: unknown; read: Reader }>;

export type Dialect = keyof typeof DIALECTS;

export interface Exchange {
  request: string;
  status: number;
  /** As much as the session read. */
  response: string;
}

export const textOf = (message?: Message): string =>
  message?.parts.map((part) => (part.type === 'text' ? part.text : '')).join('') ?? '';

export class Conversation {
  readonly session: Session;
  readonly exchanges: Exchange[] = [];
  /** How many tokens an answer may have. */
  tokens = 24;
  /** Whether the next request makes the model call a tool, which one this small does not do by itself. */
  forcesCall = false;
  readonly #dialect: (typeof DIALECTS)[Dialect];

  constructor(url: string, protocol: Dialect, tools?: Record<string, Tool>) {
    this.#dialect = DIALECTS[protocol];
    const { path, limit, forcesCall } = this.#dialect;
    this.session = createSession({
      ...{ protocol, url: url + path, tools, headers: { authorization: `Bearer ${API_KEY}` } },
      fetch: (to, init) => this.#record(to, init),
      body: () => ({ model: MODEL_ALIAS, [limit]: this.tokens, ...(this.forcesCall && { tool_choice: forcesCall }) }),
    });
  }

  answer(): Message | undefined {
    const last = this.session.getSnapshot().messages.at(-1);
    return last?.role === 'assistant' ? last : undefined;
  }

  /** The text of the latest response, as the official SDK reads it. */
  officialText(): Promise<string> {
    const headers = { 'content-type': 'text/event-stream' };
    return this.#dialect.read(async () => new Response(this.exchanges.at(-1)?.response, { headers }));
  }

  async #record(...[url, init]: Parameters<typeof fetch>): Promise<Response> {
    this.forcesCall = false;
    const response = await fetch(url, init);
    const exchange = { request: await new Response(init?.body).text(), status: response.status, response: '' };
    this.exchanges.push(exchange);
    const decoder = new TextDecoder();
    const recorder = new TransformStream<Uint8Array>({
      transform(bytes, controller) {
        exchange.response += decoder.decode(bytes, { stream: true });
        controller.enqueue(bytes);
      },
    });
    return new Response(response.body?.pipeThrough(recorder), response);
  }
}
