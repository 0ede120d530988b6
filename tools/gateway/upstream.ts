// The gateway's agent: one POST to the upstream for each run, whose events go to the kit.
import { type ClientRequest, request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { protocolOf } from '../../web/dev/console/logs.ts';
import { dialectOf } from '../../web/server/dialects/index.ts';
import type { Risks } from '../../web/server/guard.ts';
import { HttpError, isObject, type Json } from '../../web/server/http.ts';
import type { Events, RunContext } from '../../web/server/options.ts';
import type { Protocol } from '../../web/session/options.ts';
import { reasonOf } from '../cli/command.ts';
import { type Frame, framesIn } from './events.ts';
import { Fault } from './site.ts';

const REFUSAL_BYTES_MAX = 64 * 1024;
const QUOTE_LENGTH_MAX = 300;
/** A shorter key is a placeholder, such as a local server takes, and may well be a word of an answer. */
const SECRET_LENGTH_MIN = 12;

export interface Upstream {
  url: URL;
  protocol: Protocol;
  key?: string;
  /** Fields that every request gets, whatever a page sends. */
  fields: Json;
  /** Where the upstream reaches the guard's routes. */
  guardUrl(): string;
  /** Aborts when the gateway can wait for its runs no longer. */
  closing: AbortSignal;
}

/** An agent runs tools of its own. A model's API only asks for them. */
export const isAgent = (protocol: Protocol) => !dialectOf(protocol).missesCalls;

/** Without the password or the query, which may hold a key. */
export const nameOf = (url: URL) => url.origin + url.pathname;

function headersFor({ protocol, key, guardUrl }: Upstream, { owner, remote }: RunContext): Record<string, string> {
  return {
    'content-type': 'application/json',
    accept: 'text/event-stream',
    ...(protocol === 'anthropic' && { 'anthropic-version': '2023-06-01' }),
    ...(key && (protocol === 'anthropic' ? { 'x-api-key': key } : { authorization: `Bearer ${key}` })),
    ...(remote && {
      'runglass-user': encodeURIComponent(owner),
      'runglass-guard-url': guardUrl(),
      'runglass-guard-token': remote.token,
    }),
  };
}

function bodyFor({ protocol, fields }: Upstream, body: Json): string {
  const address = !isAgent(protocol) && { threadId: undefined, runId: undefined, step: undefined };
  return JSON.stringify({ ...body, ...fields, ...address });
}

/** Reads `pay, search;read`. */
function guardedIn(header: string | string[]): Risks {
  const tools = String(header)
    .split(',')
    .map((item) => item.split(';').map((word) => word.trim()));
  const named = tools.filter(([name]) => name);
  return Object.fromEntries(named.map(([name, risk]) => [name, risk === 'read' ? { risk } : {}]));
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** One request. It is never made again, as the upstream may have acted on it. */
class Exchange {
  readonly #upstream: Upstream;
  readonly #context: RunContext;
  readonly #name: string;
  readonly #request: ClientRequest;
  #hasConnected = false;

  constructor(upstream: Upstream, context: RunContext) {
    const { url, closing } = upstream;
    this.#upstream = upstream;
    this.#context = context;
    this.#name = `The upstream ${nameOf(url)}`;
    const isSecure = url.protocol === 'https:';
    // A connection that was kept from an earlier run may be closing, and nobody could then say what had arrived.
    const options = { method: 'POST', headers: headersFor(upstream, context), agent: false, signal: closing };
    this.#request = (isSecure ? httpsRequest : httpRequest)(url, options).on('socket', (socket) =>
      socket.once(isSecure ? 'secureConnect' : 'connect', () => {
        this.#hasConnected = true;
        socket.setKeepAlive(true, 30_000);
      }),
    );
  }

  async start(): Promise<Events> {
    const { signal, remote, body } = this.#context;
    // Hanging up would cut off a guarded tool halfway, and hide whether its process still lives.
    const hangUp = () => void Promise.resolve(remote?.whenIdle()).then(() => this.#request.destroy());
    signal.addEventListener('abort', hangUp);
    let response: IncomingMessage;
    try {
      response = await new Promise((resolve, reject) => {
        this.#request.on('response', resolve).on('error', reject);
        if (signal.aborted) this.#request.destroy();
        else this.#request.end(bodyFor(this.#upstream, body));
      });
    } catch (error) {
      remote?.end(!this.#hasConnected);
      if (this.#hasConnected || signal.aborted) throw this.#broken(error);
      const reason = reasonOf((error as AggregateError).errors?.[0] ?? error).trim();
      throw new HttpError(502, 'upstream_unreachable', `${this.#name} cannot be reached: ${reason}.`);
    }
    const { statusCode: status = 0, headers } = response;
    if (headers['runglass-guarded'] !== undefined) remote?.guarding(guardedIn(headers['runglass-guarded']));
    if (status >= 300) throw await this.#refusal(response, status);

    const events = this.#events(response);
    // The kit stops reading at a stop. Someone must go on, to learn when the connection ends.
    const readRest = async () => {
      for await (const _ of events);
    };
    if (signal.aborted) readRest().catch(() => {});
    else signal.addEventListener('abort', () => readRest().catch(() => {}));
    return { [Symbol.asyncIterator]: () => ({ next: () => events.next() }) };
  }

  async *#events(response: IncomingMessage): AsyncGenerator<Json> {
    const { signal, remote, body } = this.#context;
    const { protocol } = this.#upstream;
    const dialect = dialectOf(protocol);
    // The answer to a native decision may be a mere receipt.
    const isDecision = protocol === 'native' && body.approvalId !== undefined;
    let isAtRest = isDecision;
    let isWhole = false;
    let count = 0;
    try {
      for await (const frame of framesIn(response)) {
        if (signal.aborted || frame.data === '[DONE]' || !frame.data.trim()) continue;
        const event = this.#eventIn(frame, count === 0 && !isDecision, response);
        if (isDecision && !event.type) continue;
        count++;
        const verdict = event.type === 'approval_required' ? 'finished' : dialect.verdict(event);
        if (verdict) isAtRest = verdict !== 'open';
        yield event.type === 'TOOL_CALL_RESULT' ? await this.#withTrueOutcome(event) : event;
      }
      if (count === 0 && !isDecision) throw this.#noStream(response);
      isWhole = isAtRest && !signal.aborted;
    } catch (error) {
      throw error instanceof Fault ? error : this.#broken(error);
    } finally {
      remote?.end(isWhole);
    }
  }

  #eventIn({ event: name, data }: Frame, isFirst: boolean, response: IncomingMessage): Json {
    const { protocol, key = '' } = this.#upstream;
    const event = parsed(key.length >= SECRET_LENGTH_MIN ? this.#withoutKey(data) : data);
    if (!isObject(event)) {
      if (isFirst) throw this.#noStream(response);
      // On an agent's protocol, a page marks its answer as incomplete at an event that has no type.
      if (isAgent(protocol)) return {};
      throw new Fault(`${this.#name} sent an event that is no JSON object.`);
    }
    if (name && name !== 'message' && protocol !== 'openai-chat') event.type ??= name;
    if (!isFirst || dialectOf(protocol).verdict(event) !== undefined) return event;
    const spoken = protocolOf(Buffer.from(`data: ${JSON.stringify(event)}\n\n`));
    if (spoken && spoken !== protocol) {
      throw new Fault(`${this.#name} speaks ${spoken}, not ${protocol}. Start the gateway with --protocol ${spoken}.`);
    }
    if (!spoken && /^application\/json/.test(response.headers['content-type'] ?? '')) throw this.#noStream(response);
    return event;
  }

  /** AG-UI has no word for a failed call, so agents send an error's text as its result. The ledger knows better. */
  async #withTrueOutcome(event: Json): Promise<Json> {
    const error = !event.metadata?.error && (await this.#context.remote?.faultOf(event.toolCallId));
    return error ? { ...event, metadata: { ...event.metadata, error } } : event;
  }

  async #refusal(response: IncomingMessage, status: number): Promise<Error> {
    const { protocol, key, fields } = this.#upstream;
    let text = '';
    try {
      for await (const chunk of response.setEncoding('utf8')) {
        text += chunk;
        if (text.length > REFUSAL_BYTES_MAX) break;
      }
    } catch {
      // The status says enough.
    }
    const isAboutKey = status === 401 || status === 403;
    const isCertain = status < 500 && status !== 408 && status !== 499;
    this.#context.remote?.end(isCertain);

    const said = Object(parsed(text));
    const message = said.error?.message ?? said.error ?? said.message ?? said.detail;
    const words = typeof message === 'string' ? message : text.trimStart().startsWith('<') ? '' : text;
    // A provider that refuses a key quotes a part of it.
    const quote = isAboutKey ? '' : this.#withoutKey(words).replace(/\s+/g, ' ').trim().slice(0, QUOTE_LENGTH_MAX);
    const model = isAgent(protocol) || fields.model ? '' : ', and name a model with --model';
    let advice = '';
    if (isAboutKey) advice = key ? 'It refuses the key in RUNGLASS_UPSTREAM_KEY.' : 'Set RUNGLASS_UPSTREAM_KEY.';
    else if (status < 400) advice = 'The gateway follows no redirect: give --upstream the final URL.';
    else if (status === 404 || status === 405) advice = `Check the path in --upstream${model}.`;
    else if ([400, 415, 422].includes(status)) advice = `Check whether it speaks --protocol ${protocol}${model}.`;
    // The advice comes before the quote, because a page shortens a long message.
    const sentence = [`${this.#name} answered ${status}.`, advice, quote && `It said: ${quote}`]
      .filter(Boolean)
      .join(' ');
    if (!isCertain) return new Fault(sentence);
    // A page acts on these statuses. It would take a 401 for its own user's.
    return new HttpError([400, 413, 415, 422, 429].includes(status) ? status : 502, 'upstream_refused', sentence);
  }

  #withoutKey(text: string): string {
    return this.#upstream.key ? text.replaceAll(this.#upstream.key, '[key]') : text;
  }

  #noStream({ headers }: IncomingMessage): Fault {
    const type = headers['content-type'] ?? 'a body of no type';
    const { protocol } = this.#upstream;
    return new Fault(`${this.#name} sent ${type} with no ${protocol} events in it. Check --upstream and --protocol.`);
  }

  #broken(error: unknown): Fault {
    if (this.#upstream.closing.aborted) return new Fault('The gateway shut down before this run had finished.');
    return new Fault(`${this.#name} broke off: ${reasonOf(error as Error)}.`);
  }
}

export const askUpstream = (upstream: Upstream, context: RunContext) => new Exchange(upstream, context).start();
