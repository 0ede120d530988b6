// The scripted backend over real HTTP, on this machine only.
import { once } from 'node:events';
import { appendFile, mkdir } from 'node:fs/promises';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createScriptedBackend } from '../../web/dev/testing/backend.ts';
import { sampleMemories } from '../../web/dev/testing/memory.ts';
import type { BackendOptions, ScriptedBackend } from '../../web/dev/testing/types.ts';
import { toNodeListener } from '../../web/server/node.ts';
import { fileStore } from '../../web/server/stores/files.ts';
import type { FeedbackEvent } from '../../web/session/options.ts';
import { askRoute } from './ask.ts';

/** By path. */
export type Routes = Record<string, (request: Request) => Promise<Response>>;

export interface ServeOptions extends Omit<BackendOptions, 'onFeedback'> {
  /** Any free port by default. */
  port?: number;
  /**
   * The folder of feedback.jsonl, and of the traces in .runglass. Without one, feedback is only in `backend.feedback`.
   */
  feedbackFolder?: string;
  /** Further routes under /api/. */
  routes?: Routes;
  /** Serves what is not under /api/. */
  fallback?: RequestListener;
}

export interface RunningBackend {
  /** The origin, such as http://127.0.0.1:4000. */
  url: string;
  backend: ScriptedBackend;
  close(): Promise<void>;
}

const LOCAL_ORIGIN = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

const notFound: RequestListener = (_request, response) => {
  response.writeHead(404, { 'content-type': 'text/plain' }).end('The scripted backend answers at /api/chat.\n');
};

export async function addFeedback(folder: string, event: FeedbackEvent): Promise<void> {
  await mkdir(folder, { recursive: true });
  await appendFile(join(folder, 'feedback.jsonl'), `${JSON.stringify(event)}\n`);
}

export async function serveBackend(options: ServeOptions = {}): Promise<RunningBackend> {
  const { port = 0, feedbackFolder, fallback = notFound } = options;
  const backend = createScriptedBackend({
    traces: feedbackFolder !== undefined && fileStore(join(feedbackFolder, '.runglass')),
    ...options,
    onFeedback: (event) => feedbackFolder !== undefined && addFeedback(feedbackFolder, event),
  });
  const routes: Routes = {
    '/api/scripts': async () => Response.json(backend.scripts),
    '/api/ask': askRoute(() => sleep(backend.pace * 2)),
    '/api/memory': sampleMemories().route,
    ...options.routes,
  };
  const api = toNodeListener((request) => (routes[new URL(request.url).pathname] ?? backend.handle)(request));

  const server = createServer((request, response) => {
    if (!request.url?.startsWith('/api/')) return fallback(request, response);
    // A page from a development server on another port may call it. One from the web may not.
    const { origin = '', 'access-control-request-headers': headers = '' } = request.headers;
    if (LOCAL_ORIGIN.test(origin)) {
      response.setHeader('access-control-allow-origin', origin).setHeader('access-control-allow-headers', headers);
    }
    if (request.method === 'OPTIONS') response.writeHead(204).end();
    else void api(request, response);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    backend,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      backend.pace = 0;
      backend.release();
      await closed;
    },
  };
}
