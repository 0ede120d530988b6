// A session in the page, whose requests go through the app's AI SDK transport.
import type { UIMessage, UIMessageChunk } from 'ai';
import { callPage } from '../../../session/callbacks.ts';
import type { Input } from '../../../session/options.ts';
import { createSession } from '../../../session/session.ts';
import type { Action } from '../../../session/types.ts';
import type { Line, LineHost } from './line.ts';
import { sdk } from './peer.ts';
import { fetchBeside, respondWith } from './transport.ts';

// Made-up URLs, by which the `fetch` below tells what to hand to the SDK's transport.
const SEND = 'transport:send';
const RESUME = 'transport:resume';
const LAST_DATA_MS = 250;

export function transportLine<UI extends UIMessage>(host: LineHost<UI>, history: UI[], resumable: boolean): Line {
  const { id, options } = host;
  let cause: Error | undefined;
  let controller: AbortController | undefined;
  /** The id of the request whose body is being read. */
  let reading: number | undefined;
  /** The request whose chunks `onData` has yet to hear to the end. */
  let hearing: AbortController | undefined;
  let wasAnswered = false;

  async function request(url: string, { body, headers, signal: given }: RequestInit): Promise<Response> {
    given?.throwIfAborted();
    const own = new AbortController();
    const { signal } = own;
    given?.addEventListener('abort', () => {
      // The turn's next request replaces this one, and an abort now would cost `onData` the last parts.
      if (hearing === own && session.getSnapshot().run.working) setTimeout(() => own.abort(), LAST_DATA_MS);
      else own.abort();
      // A `fetch` that ignores its signal may never end the body.
      if (hearing === own) hearing = undefined;
    });
    controller = own;
    cause = reading = hearing = undefined;
    const { transport = new (sdk().DefaultChatTransport)(), onData } = options();
    const cursor = new Headers(headers).get('last-event-id');
    const common = { ...host.request(), chatId: id, abortSignal: signal };
    if (cursor) common.headers = { ...Object.fromEntries(new Headers(common.headers)), 'last-event-id': cursor };
    const hearData = (chunk: UIMessageChunk) => {
      if (chunk.type.startsWith('data-') && !signal.aborted) callPage(() => options().onData?.(chunk as never));
    };
    if (url === SEND) {
      host.began(wasAnswered);
      wasAnswered = false;
    }
    try {
      const { response, heard } = await respondWith(
        transport,
        (opened) => {
          if (url === RESUME) return opened.reconnectToStream(common);
          const { id: _, messages, trigger, messageId: subject, ...address } = JSON.parse(body as string);
          const messageId = trigger === 'regenerate-message' && 'messageId' in common ? common.messageId : subject;
          return opened.sendMessages({ ...common, messages, trigger, messageId, body: { ...address, ...common.body } });
        },
        onData && hearData,
      );
      if (heard && !signal.aborted) hearing = own;
      void heard?.then(() => {
        if (hearing === own) hearing = undefined;
        callPage(host.changed);
      });
      if (response.status === 200 && !signal.aborted) {
        wasAnswered = true;
        if (url === RESUME) host.began();
      }
      return response;
    } catch (error) {
      if (!signal.aborted && error instanceof Error) cause = error;
      const { statusCode: status, responseBody } = Object(error);
      if (status >= 400) return new Response(responseBody, { status });
      throw error;
    }
  }

  /** Follows the body by what the session reports of it, which costs less than a stream of our own around it. */
  function onInput(input: Input): void {
    const report = (input as { action?: Action }).action;
    if (report?.type === 'response' && report.status === 200) reading = report.id;
    if (report?.type !== 'end') return;
    if (report.id === reading) reading = undefined;
    queueMicrotask(() => callPage(host.changed));
  }

  const { cancel, lookup, tools } = options();
  const session = createSession({
    ...{ threadId: id, messages: history, cancel, lookup, tools, onInput },
    ...{ url: SEND, resume: resumable ? RESUME : undefined, wireFields: true, resumeOnLoad: false },
    fetch: (url, init = {}) =>
      url === SEND || url === RESUME
        ? request(url, init)
        : fetchBeside(options().transport, url, init, host.request().headers),
  });
  return {
    session,
    isOpen: () => reading !== undefined || hearing !== undefined,
    hangUp() {
      reading = hearing = undefined;
      controller?.abort();
    },
    cause: () => cause,
  };
}
