// What the gateway and `runglass acp` share: the kit and a page on one port, a log of runs, and an orderly end.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createAgentServer } from '../../web/server/create.ts';
import { HttpError, readJson } from '../../web/server/http.ts';
import { toNodeListener } from '../../web/server/node.ts';
import type { AgentServerOptions, RunEnd } from '../../web/server/options.ts';
import { guardRouteOf } from '../../web/server/remote-guard.ts';
import { routeOf } from '../../web/server/routes.ts';
import { DEFAULT_LIMITS } from '../../web/server/server.ts';
import { sleep } from '../../web/server/waiting.ts';
import { CommandError, reasonOf } from '../cli/command.ts';
import { complain, print } from '../cli/terminal.ts';
import { type Access, checkAddress, isLoopback } from './access.ts';
import { type Page, servePage } from './page.ts';

/** How long the last entries get to reach the devices that follow. */
const LAST_WORDS_MS = 200;
/** The actions on a thread that start no new work. */
const WINDING_DOWN = ['stop', 'claim', 'result'];

/** A fault whose message the user should see. Unlike an `HttpError`, it does not say that nothing was done. */
export class Fault extends Error {}

export interface SiteOptions {
  host: string;
  port: number;
  /** The addresses by which a proxy serves it, and those of other pages that may call it. */
  origins?: URL[];
  access: Access;
  page: Page;
  kit: Omit<AgentServerOptions, 'owner'>;
  /** Further routes. It gives nothing for a request that is not for one of them. */
  routes?(request: Request): Promise<Response> | undefined;
}

async function startsWork(request: Request): Promise<boolean> {
  const url = new URL(request.url);
  if (request.method !== 'POST' || guardRouteOf(url)) return false;
  if (routeOf(url) !== 'threads') return routeOf(url) === 'run';
  const { op, action } = await readJson(request.clone(), DEFAULT_LIMITS.runBytes);
  return op === 'act' && !WINDING_DOWN.includes(action?.type);
}

function logError(error: unknown): string | undefined {
  complain(`runglass: ${error instanceof Error ? error.message : error}`);
  return error instanceof Fault ? error.message : undefined;
}

function protect(response: Response, origin: string | undefined): Response {
  const { headers } = response;
  if (!headers.has('cache-control')) headers.set('cache-control', 'no-store');
  headers.set('x-content-type-options', 'nosniff');
  headers.set('referrer-policy', 'same-origin');
  if (!origin) return response;
  headers.set('access-control-allow-origin', origin);
  headers.set('access-control-allow-credentials', 'true');
  headers.set('access-control-allow-headers', 'authorization, content-type, last-event-id');
  headers.set('vary', 'origin');
  return response;
}

export async function openSite({ host, port, origins = [], access, page, kit: options, routes }: SiteOptions) {
  const work = new Set<Promise<unknown>>();
  const startedAt = new Map<string, number>();
  const keyOf = ({ owner, threadId, runId }: Omit<RunEnd, 'outcome' | 'events'>) =>
    JSON.stringify([owner, threadId, runId]);
  let isDraining = false;

  const kit = createAgentServer({
    ...options,
    owner: access.ownerOf,
    onError: logError,
    async run(context) {
      startedAt.set(keyOf(context), Date.now());
      try {
        return await options.run(context);
      } catch (error) {
        if (error instanceof HttpError) logError(error);
        throw error;
      }
    },
    onRunEnd(end) {
      const { outcome, owner, threadId, runId, events } = end;
      const ms = Date.now() - (startedAt.get(keyOf(end)) ?? Date.now());
      startedAt.delete(keyOf(end));
      print(JSON.stringify({ time: new Date(), outcome, owner, threadId, runId, events, ms }));
    },
    waitUntil(promise) {
      const done = () => work.delete(promise);
      work.add(promise);
      promise.then(done, done);
    },
  });

  async function answer(request: Request): Promise<Response> {
    checkAddress(request, origins, isLoopback(host));
    if (request.method === 'OPTIONS' && origins.length > 0) return new Response(null, { status: 204 });
    const own = routes?.(request);
    if (own) return own;
    if (!/^\/api\/chat(\/|$)/.test(new URL(request.url).pathname)) return servePage(request, page, access);
    if (isDraining && (await startsWork(request))) {
      throw new HttpError(503, 'draining', 'The server is shutting down. Send this again.');
    }
    return kit.fetch(request);
  }

  const server = createServer(
    toNodeListener(async (request) => {
      const response = await answer(request).catch((error) =>
        (error instanceof HttpError
          ? error
          : new HttpError(500, 'server_error', logError(error) ?? 'An error occurred on the server.')
        ).toResponse(),
      );
      return protect(response, origins.find(({ origin }) => origin === request.headers.get('origin'))?.origin);
    }),
  );
  await once(server.listen(port, host), 'listening').catch((error) => {
    const isPort = error.code === 'EADDRINUSE' || error.code === 'EACCES';
    const [what, option] = isPort ? [`port ${port}`, '--port'] : [`address ${host}`, '--host'];
    throw new CommandError(`${what}: ${reasonOf(error)}. Choose another with ${option}.`);
  });
  const bound = server.address() as AddressInfo;
  const address = { '0.0.0.0': '127.0.0.1', '::': '::1' }[bound.address] ?? bound.address;
  const url = `http://${address.includes(':') ? `[${address}]` : address}:${bound.port}`;

  return {
    kit,
    url,
    pageUrl: `${url}/${access.token ? `?token=${access.token}` : ''}`,
    isDraining: () => isDraining,
    /** Takes no new work, and waits for what is under way, for `ms` at most. Stop and the guard's routes go on. */
    async drain(ms: number, hurry?: AbortSignal): Promise<void> {
      isDraining = true;
      const idle = async () => {
        while (work.size > 0) await Promise.allSettled(work);
      };
      await Promise.race([idle(), sleep(ms, hurry)]);
    },
    async close(): Promise<void> {
      await sleep(LAST_WORDS_MS);
      server.close().closeAllConnections();
    },
  };
}

export type Site = Awaited<ReturnType<typeof openSite>>;

/** Calls `end` at the first signal to end, and exits once it is done. A second one aborts `hurry`. */
export function exitAfter(end: (hurry: AbortSignal) => Promise<void>): void {
  const hurry = new AbortController();
  let isEnding = false;
  function heed(): void {
    if (isEnding) hurry.abort();
    else void end(hurry.signal).then(() => process.exit());
    isEnding = true;
  }
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, heed);
}
