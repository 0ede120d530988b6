// Servers in processes of their own, which a test can kill or freeze.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { kill } from '../../tools/backend/processes.ts';
import { scratchFolder } from '../server/support/http.mjs';

/** A live server on a busy machine must not miss its lease. */
const LEASE_MS = 2500;

export function fleet(t, options = {}) {
  const folder = scratchFolder();
  const children = [];
  const starting = [];
  t.after(async () => {
    await Promise.allSettled(starting);
    await Promise.all(children.map((child) => kill(child)));
  });

  async function start(own) {
    const settings = JSON.stringify({ folder, leaseMs: LEASE_MS, ...options, ...own });
    const child = fork(new URL('server-main.mjs', import.meta.url), [settings], { execArgv: [] });
    children.push(child);
    const [port] = await once(child, 'message');
    return { child, port, url: `http://127.0.0.1:${port}/api/chat?action=threads`, kill: () => kill(child) };
  }

  const path = join(folder, 'emails.txt');
  return {
    start: (own) => starting[starting.push(start(own)) - 1],
    emails: () => (existsSync(path) ? readFileSync(path, 'utf8').trim().split('\n') : []),
  };
}
