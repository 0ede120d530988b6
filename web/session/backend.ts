// The requests that a session makes. The core decides when; this knows only where and how.
import type { Fields } from './json-patch.ts';
import type { RunAddress, SessionOptions } from './options.ts';
import type { Effect } from './types.ts';

const settle = async <Value>(lazy: Value | (() => Value | Promise<Value>)): Promise<Value> =>
  typeof lazy === 'function' ? (lazy as () => Value | Promise<Value>)() : lazy;

/** The page's fields replace the core's, but for its own tools and its own keys of a graph's input, which are added. */
function withPageFields(body: Fields, page: Fields): Fields {
  const merged = { ...body, ...page };
  if (Array.isArray(body.tools) && Array.isArray(page.tools)) merged.tools = [...body.tools, ...page.tools];
  if (body.input?.constructor === Object) merged.input = { ...(page.input as Fields), ...body.input };
  else if (body.command || body.input === null) merged.input = body.input;
  return merged;
}

/** A header's characters are bytes, and the standard sends an event's id as UTF-8. */
const asHeaderBytes = (text: string) =>
  Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join('');

export interface Backend {
  body(effect: Extract<Effect, { type: 'fetch' }>): Promise<string>;
  post(effect: Extract<Effect, { type: 'fetch' }>, signal: AbortSignal): Promise<Response>;
  resume(effect: Extract<Effect, { type: 'resume' }>, signal: AbortSignal): Promise<Response>;
  call(effect: Extract<Effect, { type: 'call' }>, signal: AbortSignal): Promise<unknown>;
  /** Calls the function, or posts to the URL. */
  ask<Question>(
    way: string | ((question: Question) => unknown) | undefined,
    question: Question,
    signal?: AbortSignal,
  ): Promise<unknown>;
}

export function createBackend(options: SessionOptions): Backend {
  /** A path goes between the URL's own and its query. */
  function locate(path = ''): string {
    if (!path) return options.url ?? '';
    const [base = '', query] = (options.url ?? '').split('?');
    return base.replace(/\/$/, '') + path + (query ? (path.includes('?') ? '&' : '?') + query : '');
  }

  async function request(
    url: string,
    init: RequestInit,
    own: Record<string, string>,
    body?: string,
  ): Promise<Response> {
    const headers = new Headers(own);
    if (body !== undefined) headers.set('content-type', 'application/json');
    for (const [name, value] of new Headers(await settle(options.headers))) headers.set(name, value);
    // A Stop may have come while the headers were being made.
    init.signal?.throwIfAborted();
    const send = options.fetch ?? fetch;
    return send(url, { ...init, headers: Object.fromEntries(headers), body });
  }

  async function json(url: string, init: RequestInit, body: unknown): Promise<unknown> {
    const response = await request(url, init, {}, JSON.stringify(body));
    const { ok, status } = response;
    if (!ok) throw Object.assign(new Error(`The server answered with status ${status}.`), { status });
    return response.json().catch(() => undefined);
  }

  async function resumeUrl(run: RunAddress): Promise<string> {
    const { resume = '' } = options;
    if (typeof resume !== 'string') return resume(run);
    return resume.replace(/\{(threadId|runId)\}/g, (_, name: keyof RunAddress) => encodeURIComponent(run[name]));
  }

  const accept = { accept: 'text/event-stream' };
  const backend: Backend = {
    async body(effect) {
      const page = { ...(await settle(options.body)), ...effect.extra };
      return Object.keys(page).length === 0 ? effect.json : JSON.stringify(withPageFields(effect.body, page));
    },
    post: async (effect, signal) =>
      request(locate(effect.path), { method: 'POST', signal }, accept, await backend.body(effect)),
    async resume({ path, threadId, runId, lastEventId }, signal) {
      const url = path ? locate(path) : await resumeUrl({ threadId, runId });
      return request(
        url,
        { method: 'GET', signal },
        lastEventId ? { ...accept, 'last-event-id': asHeaderBytes(lastEventId) } : accept,
      );
    },
    call: ({ path, method, body }, signal) => json(locate(path), { method, signal }, body),
    // With no signal, the request is one that should outlive the page.
    ask: async (way, question, signal) =>
      typeof way === 'string' ? json(way, { method: 'POST', signal, keepalive: !signal }, question) : way?.(question),
  };
  return backend;
}
