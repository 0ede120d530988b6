// The requests that a session makes. The core decides when; this knows only where and how.
import type { Fields } from './json-patch.ts';
import { membersOf, objectOf } from './json-text.ts';
import type { RunAddress, SessionOptions } from './options.ts';
import type { Effect, MergeRule } from './types.ts';

export const settle = async <Value>(lazy: Value | (() => Value | Promise<Value>)): Promise<Value> =>
  typeof lazy === 'function' ? (lazy as () => Value | Promise<Value>)() : lazy;

export const headersOf = async (options: SessionOptions) => new Headers(await settle(options.headers));

/** Joins two values, as JSON text. Where the rule does not fit their types, the page's replaces the core's. */
function joined(core: string | undefined, page: string | undefined, rule?: MergeRule): string | undefined {
  if (rule === 'keep') return core;
  if (rule === 'under' && core?.[0] === '{') return objectOf(new Map([...membersOf(page ?? ''), ...membersOf(core)]));
  if (rule !== 'append' || core?.[0] !== '[' || page?.[0] !== '[') return page;
  return `[${[core, page].flatMap((list) => list.slice(1, -1) || [])}]`;
}

/** Adds the page's fields to a body. What the core wrote is never parsed, so it goes out digit for digit. */
function withPageFields({ json, merge }: Extract<Effect, { type: 'fetch' }>, page: Fields): string {
  const rules = new Map(Object.entries(merge ?? {}));
  const pageTexts = new Map(membersOf(JSON.stringify(page)));
  const body = new Map(membersOf(json));
  for (const name of Object.keys(page)) {
    const text = joined(body.get(name), pageTexts.get(name), rules.get(name));
    // A field that the page sets to undefined is removed.
    if (text === undefined) body.delete(name);
    else body.set(name, text);
  }
  return objectOf(body);
}

/** A header's characters are bytes, and the standard sends an event's id as UTF-8. */
const asHeaderBytes = (text: string) =>
  Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join('');

/** Many apps answer a lapsed cookie by a redirect that ends in 200, though the request never reached its route. */
export const isSignInPage = (response: Response) =>
  response.redirected && response.headers.get('content-type')?.startsWith('text/html');

export interface Backend {
  body(effect: Extract<Effect, { type: 'fetch' }>): Promise<string>;
  post(effect: Extract<Effect, { type: 'fetch' }>, signal: AbortSignal): Promise<Response>;
  resume(effect: Extract<Effect, { type: 'resume' }>, signal: AbortSignal): Promise<Response>;
  call(effect: Extract<Effect, { type: 'call' }>, signal: AbortSignal): Promise<unknown>;
  /** Posts JSON text, and gives the response as it comes. */
  send(url: string, json: string, signal: AbortSignal): Promise<Response>;
  /** Calls the function, or posts to the URL. */
  ask<Question>(
    way: string | ((question: Question) => unknown) | undefined,
    question: Question,
    signal?: AbortSignal,
  ): Promise<unknown>;
}

/** `onSignedOut` hears whenever the backend refuses the credentials. */
export function createBackend(options: SessionOptions, onSignedOut?: () => void): Backend {
  /** A path goes between the URL's own and its query. */
  function locate(path = ''): string {
    if (!path) return options.url ?? '';
    const [base = '', query] = (options.url ?? '').split('?');
    return base.replace(/\/$/, '') + path + (query ? (path.includes('?') ? '&' : '?') + query : '');
  }

  async function attempt(
    url: string,
    init: RequestInit,
    own: Record<string, string>,
    body?: string,
  ): Promise<Response> {
    const headers = new Headers(own);
    if (body !== undefined) headers.set('content-type', 'application/json');
    for (const [name, value] of await headersOf(options)) headers.set(name, value);
    // A Stop may have come while the headers were being made.
    init.signal?.throwIfAborted();
    const send = options.fetch ?? fetch;
    const response = await send(url, { ...init, headers: Object.fromEntries(headers), body });
    if (response.status === 401 || response.status === 403 || isSignInPage(response)) onSignedOut?.();
    return response;
  }

  /** The latest call of `onUnauthorized`. It serves every request that began before it ended. */
  let renewal: Promise<boolean> | undefined;
  let renewalsEnded = 0;
  let isRenewing = false;

  async function renew(): Promise<boolean> {
    isRenewing = true;
    try {
      return (await options.onUnauthorized?.()) !== false;
    } catch {
      return false;
    } finally {
      isRenewing = false;
      renewalsEnded++;
    }
  }

  const request: typeof attempt = async (url, init, own, body) => {
    const endedBefore = renewalsEnded;
    const response = await attempt(url, init, own, body);
    if (response.status !== 401 || !options.onUnauthorized || init.signal?.aborted) return response;
    if (!isRenewing && renewalsEnded === endedBefore) renewal = renew();
    if (!(await renewal)) return response;
    response.body?.cancel().catch(() => {});
    return attempt(url, init, own, body);
  };

  async function json(url: string, init: RequestInit, body: unknown): Promise<unknown> {
    const response = await request(url, init, {}, JSON.stringify(body));
    const { ok, status } = response;
    if (!ok) throw Object.assign(new Error(`The server answered with status ${status}.`), { status });
    if (isSignInPage(response)) throw new Error('The server redirected to a web page. Sign in again.');
    return response.json().catch(() => undefined);
  }

  async function resumeUrl(run: RunAddress, turn?: string): Promise<string> {
    const { resume = '' } = options;
    const filled = (_: string, name: keyof RunAddress) => encodeURIComponent(run[name]);
    const url = typeof resume === 'string' ? resume.replace(/\{(threadId|runId)\}/g, filled) : await resume(run);
    // A route that takes the thread from its query follows the kit's contract, which has `turn` there too.
    return turn && /[?&]threadId=/.test(url) ? `${url}&turn=${encodeURIComponent(turn)}` : url;
  }

  const accept = { accept: 'text/event-stream' };
  const backend: Backend = {
    async body(effect) {
      const page = { ...(await settle(options.body)), ...effect.extra };
      return Object.keys(page).length === 0 ? effect.json : withPageFields(effect, page);
    },
    post: async (effect, signal) =>
      request(locate(effect.path), { method: 'POST', signal }, accept, await backend.body(effect)),
    async resume({ path, threadId, runId, turn, lastEventId }, signal) {
      const url = path ? locate(path) : await resumeUrl({ threadId, runId }, turn);
      return request(
        url,
        { method: 'GET', signal },
        lastEventId ? { ...accept, 'last-event-id': asHeaderBytes(lastEventId) } : accept,
      );
    },
    call: ({ path, method, body }, signal) => json(locate(path), { method, signal }, body),
    send: (url, text, signal) => request(url, { method: 'POST', signal }, {}, text),
    // A request with no signal is a cancel or feedback, which should go through even if the page is closing.
    ask: async (way, question, signal) =>
      typeof way === 'string' ? json(way, { method: 'POST', signal, keepalive: !signal }, question) : way?.(question),
  };
  return backend;
}
