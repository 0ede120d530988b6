// An AI SDK transport in the place of a session's `fetch`.
import type { ChatTransport, UIMessage, UIMessageChunk } from 'ai';
import { sdk } from './peer.ts';

type Chunks = ReadableStream<UIMessageChunk>;
type Bytes = ReadableStream<Uint8Array>;

/** A protected method of the SDK's HTTP transports. */
interface Parsing {
  processResponseStream?(bytes: Bytes): Chunks;
}

type Lazy<Value> = Value | (() => Value | PromiseLike<Value>);

/** Protected fields of the SDK's HTTP transports. */
interface Access {
  headers?: Lazy<HeadersInit | undefined>;
  credentials?: Lazy<RequestCredentials | undefined>;
  body?: Lazy<object | undefined>;
  fetch?: typeof fetch;
}

const resolved = async <Value>(lazy: Lazy<Value>): Promise<Value> => (lazy instanceof Function ? lazy() : lazy);

export const bodyOf = (transport?: object) => resolved((transport as Access | undefined)?.body);

/** What each transport last sent, which includes what the app's `prepareSendMessagesRequest` added. */
const lastSent = new WeakMap<object, RequestInit>();

/**
 * Posts a cancel or a look-up with the transport's own credentials. Without them the server would refuse it, and tools
 * would go on running after a Stop.
 */
export async function fetchBeside(
  transport: object | undefined,
  url: RequestInfo | URL,
  init: RequestInit,
  added?: HeadersInit,
) {
  const { headers: own, credentials, fetch: send = fetch } = (transport ?? {}) as Access;
  const last = transport && lastSent.get(transport);
  const lists = [last?.headers, await resolved(own), added, init.headers].flatMap((list) => [...new Headers(list)]);
  const headers = Object.fromEntries(lists);
  return send(url, { ...init, headers, credentials: last?.credentials ?? (await resolved(credentials)) });
}

async function each(chunks: Chunks, listener: (chunk: UIMessageChunk) => void): Promise<void> {
  const reader = chunks.getReader();
  // The session reads the same stream, and reports what is wrong with it.
  const read = () => reader.read().catch(() => undefined);
  for (let next = await read(); next && !next.done; next = await read()) listener(next.value);
}

function asBytes(chunks: Chunks, listener?: (chunk: UIMessageChunk) => void): Bytes {
  const line = (text: string) => new TextEncoder().encode(`data: ${text}\n\n`);
  return chunks.pipeThrough(
    new TransformStream({
      transform(chunk, controller) {
        controller.enqueue(line(JSON.stringify(chunk)));
        listener?.(chunk);
      },
      flush: (controller) => controller.enqueue(line('[DONE]')),
    }),
  );
}

/**
 * The default transport's own bytes go to the core: its parser would hide whether the stream was whole.
 * `listener` hears the chunks as the SDK reads them. That may lag behind, and `heard` resolves once it has had all.
 */
export async function respondWith<UI extends UIMessage>(
  transport: ChatTransport<UI>,
  open: (transport: ChatTransport<UI>) => Promise<Chunks | null>,
  listener?: (chunk: UIMessageChunk) => void,
): Promise<{ response: Response; heard?: Promise<void> }> {
  const parse = (transport as Parsing).processResponseStream;
  let body: Bytes | null;
  let heard: Promise<void> | undefined;
  if (parse && parse === (sdk().DefaultChatTransport.prototype as unknown as Parsing).processResponseStream) {
    const processResponseStream = (bytes: Bytes) => {
      if (!listener) return bytes;
      const [ours, theirs] = bytes.tee();
      heard = each(parse.call(transport, theirs), listener);
      return ours;
    };
    const send: typeof fetch = (url, init) => {
      lastSent.set(transport, { headers: init?.headers, credentials: init?.credentials });
      return ((transport as Access).fetch ?? fetch)(url, init);
    };
    body = (await open(
      Object.assign(Object.create(transport), { processResponseStream, fetch: send }),
    )) as Bytes | null;
  } else {
    const chunks = await open(transport);
    body = chunks && asBytes(chunks, listener);
  }
  return { response: new Response(body, { status: body ? 200 : 204 }), heard };
}
