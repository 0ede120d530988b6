// A Request-to-Response handler on node:http, or on a framework built on it.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { badRequest } from './http.ts';

type Incoming = IncomingMessage & { body?: unknown; originalUrl?: string };

function bodyOf(incoming: Incoming): BodyInit | undefined {
  if (incoming.method === 'GET' || incoming.method === 'HEAD') return undefined;
  // A framework's JSON parser may have read the stream already.
  if (incoming.readableEnded) return JSON.stringify(incoming.body);
  const chunks = incoming[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
}

function toRequest(incoming: Incoming, signal: AbortSignal): Request {
  const headers = Object.entries(incoming.headers).filter(([name]) => !name.startsWith(':'));
  const { origin } = new URL(`http://${incoming.headers.host ?? 'localhost'}`);
  return new Request(origin + (incoming.originalUrl ?? incoming.url), {
    method: incoming.method,
    headers: headers.map(([name, value]): [string, string] => [name, String(value)]),
    body: bodyOf(incoming),
    signal,
    duplex: 'half',
  } as RequestInit);
}

async function send(response: Response, outgoing: ServerResponse, gone: AbortSignal): Promise<void> {
  for (const [name, value] of response.headers) outgoing.appendHeader(name, value);
  // The rest of a refused body is not worth reading.
  if (!outgoing.req.complete) outgoing.setHeader('connection', 'close');
  outgoing.writeHead(response.status).flushHeaders();
  const sink = new WritableStream({
    write: (chunk) => new Promise<void>((resolve) => outgoing.write(chunk, () => resolve())),
  });
  await response.body?.pipeTo(sink, { signal: gone });
  outgoing.end();
}

export function toNodeListener(handler: (request: Request) => Response | Promise<Response>) {
  return async (incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> => {
    const gone = new AbortController();
    outgoing.on('close', () => outgoing.writableFinished || gone.abort());
    let request: Request;
    try {
      request = toRequest(incoming, gone.signal);
    } catch {
      const refusal = badRequest('The method, host or path is not valid.').toResponse();
      return send(refusal, outgoing, gone.signal).catch(() => void outgoing.destroy());
    }
    try {
      await send(await handler(request), outgoing, gone.signal);
    } catch (error) {
      if (!outgoing.headersSent) console.error(error);
      // What was written still arrives, and the missing end of the body tells the client that it was cut.
      outgoing.socket?.end();
    }
  };
}
