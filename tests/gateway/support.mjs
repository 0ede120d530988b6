// The built command in a process of its own, and stand-ins for what it stands before.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { json, text } from 'node:stream/consumers';
import { createThreads } from 'runglass/threads';
import { kill } from '../../tools/backend/processes.ts';
import { root } from '../../tools/setup/shell.ts';
import { listen, scratchFolder } from '../server/support/http.mjs';
import { PATIENCE_MS, until } from '../support/waiting.mjs';

export function command(t, args, { cwd = scratchFolder(), env, cli = join(root, 'dist/cli.js') } = {}) {
  const child = spawn(process.execPath, [cli, ...args], { cwd, env: { ...process.env, ...env } });
  const started = { child, cwd, printed: '', exited: once(child, 'close').then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      started.printed += chunk;
    });
  }
  started.kill = () => kill(child);
  t.after(started.kill);
  return started;
}

/** Waits for the address that the command prints. */
export async function serving(t, args, options) {
  const server = command(t, args, options);
  const [, page] = await until(
    () => /^Open (\S+)\n/m.exec(server.printed),
    () => server.printed,
  );
  const { origin, port, searchParams } = new URL(page);
  const token = searchParams.get('token');
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const post = (path, body, own) =>
    fetch(origin + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers, ...own },
      body: JSON.stringify(body),
    });
  async function device({ threadId, ...session } = {}) {
    const threads = createThreads({ server: `${origin}/api/chat`, threadId, session: { headers, ...session } });
    t.after(threads.dispose);
    await threads.ready;
    const { session: shown, currentId: id } = threads.getSnapshot();
    return { threads, session: shown, id };
  }
  return Object.assign(server, { page, origin, port, token, headers, post, device });
}

export const gateway = (t, upstream, protocol, args = [], options = {}) =>
  serving(t, ['gateway', '--port', '0', '--upstream', upstream, '--protocol', protocol, ...args], options);

/** `answer` gets each request, with `send` for its events and `closed` for its end. */
export async function upstream(t, answer) {
  const requests = [];
  const { url } = await listen(t, async (incoming, response) => {
    const send = (...events) => {
      if (!response.headersSent) response.setHeader('content-type', 'text/event-stream');
      return new Promise((sent) => response.write(events.flat(Infinity).map(frame).join(''), sent));
    };
    const closed = once(response, 'close');
    requests.push({ body: await json(incoming), headers: incoming.headers, response, send, closed });
    await answer?.(requests.at(-1));
  });
  return { url, requests, request: (index = 0) => until(() => requests[index]) };
}

const frame = (event) => (typeof event === 'string' ? event : `data: ${JSON.stringify(event)}\n\n`);

/** Unlike `fetch`, it can name any Host. */
export async function statusOf(url, headers, method = 'GET') {
  const [response] = await once(request(url, { method, headers }).end(), 'response');
  await text(response);
  return response.statusCode;
}

export async function pageAt(t, browser, url, options) {
  const context = await browser.newContext({ viewport: { width: 1200, height: 800 }, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && errors.push(message.text()));
  t.after(async () => {
    await context.close();
    if (errors.length > 0) throw new Error(errors.join('\n'));
  });
  await page.goto(url);
  return page;
}
