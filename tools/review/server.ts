// The reviewer shows users' conversations, so it answers its own page on this machine and nothing else.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { HttpError, readJson } from '../../web/server/http.ts';
import { toNodeListener } from '../../web/server/node.ts';
import { named } from '../../web/views/dom/base/slot.ts';
import { type Outputs, reviewRoutes } from './api.ts';
import type { ReviewLogs } from './logs.ts';

const BODY_BYTES_MAX = 1 << 20;
const ASSET = /^\/dist\/((?:chunks\/)?[\w-]+\.(js|css))$/;

const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Runglass review</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<link rel="stylesheet" href="/dist/review.css"><script type="module" src="/main.js"></script>`;
const SCRIPT = "import { mountReviewer } from '/dist/review.js';\nmountReviewer(document.body);\n";

const HEADERS = {
  'content-security-policy':
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

const notFound = () => new HttpError(404, 'not_found', 'There is no such page.');
const text = (body: string, type: string) =>
  new Response(body, { headers: { 'content-type': `text/${type}; charset=utf-8` } });

/** Another site's name may resolve to this machine, and then only `Host` gives it away. */
function isOwn({ headers }: Request): boolean {
  const host = headers.get('host') ?? '';
  const own = `http://${host}`;
  return /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) && (headers.get('origin') ?? own) === own;
}

export async function serveReviewer(logs: ReviewLogs, outputs: Outputs, port: number) {
  const dist = join(dirname(createRequire(import.meta.url).resolve('runglass/package.json')), 'dist');
  const routes = reviewRoutes(logs, outputs);

  async function answer(request: Request): Promise<Response> {
    if (!isOwn(request)) throw new HttpError(403, 'forbidden', 'The reviewer answers only its own page.');
    const { pathname } = new URL(request.url);
    if (request.method === 'POST') {
      const route = named(routes, pathname.replace(/^\/api\//, ''));
      if (!route) throw notFound();
      return Response.json(await route(await readJson(request, BODY_BYTES_MAX)));
    }
    if (pathname === '/') return text(PAGE, 'html');
    if (pathname === '/main.js') return text(SCRIPT, 'javascript');
    const [, file, extension] = ASSET.exec(pathname) ?? [];
    const asset = file && (await readFile(join(dist, file), 'utf8').catch(() => undefined));
    if (asset === undefined) throw notFound();
    return text(asset, extension === 'js' ? 'javascript' : 'css');
  }

  const server = createServer(
    toNodeListener(async (request) => {
      const response = await answer(request).catch((error) =>
        (error instanceof HttpError ? error : new HttpError(500, 'failed', error.message)).toResponse(),
      );
      for (const [name, value] of Object.entries(HEADERS)) response.headers.set(name, value);
      return response;
    }),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const { address, port: chosen } = server.address() as AddressInfo;
  return { url: `http://${address}:${chosen}`, close: () => server.close().closeAllConnections() };
}
