// A server in a process of its own, which notes each email in a file before it is sent.
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { fileStore } from 'runglass/server';
import { toNodeListener } from 'runglass/server-node';
import { postgresStore } from 'runglass/server-postgres';
import { agentKit } from './agent.mjs';

const { folder, database, leaseMs, serverless } = JSON.parse(process.argv[2]);
const work = [];
const kit = agentKit({
  store: database ? postgresStore(new pg.Pool({ ...database, max: 4 })) : fileStore(folder),
  limits: { leaseMs },
  hold: (signal) => setTimeout(60_000, undefined, { signal }),
  waitUntil: (promise) => work.push(promise),
  async execute({ to }) {
    appendFileSync(join(folder, 'emails.txt'), `${to}\n`);
    await setTimeout(to.includes('forever') ? 60_000 : 100);
    return 'sent';
  },
});
const listener = toNodeListener(kit.fetch);
const server = createServer(async (request, response) => {
  await listener(request, response);
  if (!serverless) return;
  while (work.length > 0) await Promise.all(work.splice(0));
  process.kill(process.pid, 'SIGKILL');
});
server.listen(0, '127.0.0.1', () => process.send(server.address().port));
process.on('disconnect', () => process.exit());
