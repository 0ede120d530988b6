// Records what a release stores for one conversation: in the page's store, and in the kit's files and Redis.
// Run it where `runglass` is that release: node record.mjs FOLDER REDIS_SOCKET > stored-VERSION.json
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createClient } from 'redis';
import { fileStore } from 'runglass/server';
import { redisStore } from 'runglass/server-redis';
import { createThreads, memoryStore } from 'runglass/threads';
import { agentKit } from '../server-threads/agent.mjs';
import { sessionOf } from './session.mjs';

const [folder, path] = process.argv.slice(2);

async function converse(kitStore) {
  const store = memoryStore();
  const kit = agentKit({ store: kitStore, needsApproval: true });
  const threads = createThreads({ store, threadId: 'old', session: sessionOf(kit) });
  await threads.ready;
  const { session } = threads.getSnapshot();
  await session.send('When is high tide?');
  const { run, messages } = session.getSnapshot();
  session.giveFeedback(messages[1].id, { type: 'thumb', value: 'up' });
  await session.send('call send_email first');
  await session.approve(session.getSnapshot().run.blocker.toolCallId);
  await session.send('call send_email second');
  await setTimeout(2000);
  await threads.dispose();
  const [row] = await store.list();
  return { runId: run.id, traceId: messages[1].traceId, row, entries: await store.read('old', 0) };
}

const files = { page: await converse(fileStore(folder)), stored: {} };
for (const file of readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
  const name = join(file.parentPath, file.name);
  files.stored[relative(folder, name)] = readFileSync(name, 'utf8');
}

const client = await createClient({ socket: { path } }).connect();
const redis = { page: await converse(redisStore(client)), stored: {} };
for (const key of await client.keys('*')) redis.stored[key] = await client.lRange(key, 0, -1);
process.stdout.write(`${JSON.stringify({ files, Redis: redis }, null, 2)}\n`, () => process.exit());
