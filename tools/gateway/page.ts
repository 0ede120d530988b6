// The page that a server of the command shows, and its files.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { HttpError } from '../../web/server/http.ts';
import { type Access, isSameSecret } from './access.ts';

const FILE = /^\/files\/([\w-]+)\/((?:chunks\/|pages\/)?[\w-]+\.(js|css))$/;
const POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "img-src 'self' data: blob: https:",
  "base-uri 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

export interface Page {
  /** Its script and its stylesheet in web/pages. */
  name: string;
  /** The package's stylesheets that it needs besides the chat's. */
  styles?: string[];
}

function text(body: string, type: string, status = 200): Response {
  const headers = { 'content-type': `text/${type}; charset=utf-8`, 'content-security-policy': POLICY };
  return new Response(body, { status, headers });
}

/** Its URLs are relative, so that a proxy can serve it below any path. */
function html({ name, styles = [] }: Page, key: string): string {
  const sheets = ['styles', 'threads', ...styles, `pages/${name}`];
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>Runglass</title><link rel="icon" href="data:,">
<meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
${sheets.map((sheet) => `<link rel="stylesheet" href="files/${key}/${sheet}.css">`).join('')}
<script type="module" src="files/${key}/pages/${name}.js"></script><main><h1>Runglass</h1></main>`;
}

/**
 * A module cannot be fetched with a header, and a cookie would also go to every other port of this machine. So the
 * token is a part of each file's path.
 */
export async function servePage(request: Request, page: Page, { token, ownerOf }: Access): Promise<Response> {
  const { pathname, searchParams } = new URL(request.url);
  const [, key = searchParams.get('token'), file, extension] = FILE.exec(pathname) ?? [];
  const isAllowed = (token ? isSameSecret(key, token) : file) || (await ownerOf(request));
  if (!isAllowed) {
    return text(token ? 'Open the address that the command printed, with its token.' : 'Sign in first.', 'plain', 401);
  }
  if (pathname === '/') return text(html(page, token ?? 'all'), 'html');
  const dist = join(dirname(createRequire(import.meta.url).resolve('runglass/package.json')), 'dist');
  const body = file && (await readFile(join(dist, file), 'utf8').catch(() => undefined));
  if (body === undefined) throw new HttpError(404, 'not_found', 'There is no such page.');
  return text(body, extension === 'js' ? 'javascript' : 'css');
}
