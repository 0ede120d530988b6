// Real server processes, on a real redis-server and on files, killed with SIGKILL.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { createClient } from 'redis';
import { redisStore } from 'runglass/server-redis';
import { percentile, runLoad } from '../../tools/backend/load.ts';
import { startRedis, startSampleServer } from '../../tools/backend/processes.ts';
import { until } from '../support/waiting.mjs';
import { approving, caller, latch, reading, scratchFolder } from './support/http.mjs';

/** A live server on a busy machine must not miss its lease. */
const LEASE_MS = 2500;

const folder = scratchFolder();
const running = [];
let redis;
let pair;

async function start(options) {
  const server = await startSampleServer({ folder, ...options });
  running.push(server);
  return { ...server, ...caller(server) };
}

function emailsOf(threadId) {
  const path = join(folder, 'sent.txt');
  return existsSync(path) ? readFileSync(path, 'utf8').split(`${threadId}\n`).length - 1 : 0;
}

const email = (id, runId, ms) => ({ id, runId, messages: approving(), email: { toolCallId: 'c', ms } });

const ask = async (server, id) => (await server.run({ id, runId: 'ask', ask: true })).read();

function assertCounts(events) {
  for (const [index, { sseId, delta }] of events.entries()) {
    assert.equal(sseId, index + 1);
    if (index >= 2) assert.equal(Number(delta), index - 2);
  }
}

before(async () => {
  redis = await startRedis(folder);
  pair = await Promise.all([0, 1].map(() => start({ socket: redis.socket })));
});
after(() => Promise.all([...running, redis].map((child) => child.kill())));

test('a stream begun on one server is resumed and cancelled on the other', async () => {
  const [one, other] = pair;
  const first = await one.run({ everyMs: 5 });
  await first.read(({ sseId }) => sseId === 5);
  await first.hangUp();
  const second = reading(await other.resume({ runId: 'r' }, 5));
  await second.read(({ sseId }) => sseId === 20);
  assert.equal((await other.cancel()).stopped, true);
  await second.read();
  assert.equal(second.seen.pop().type, 'abort');
  assertCounts([...first.seen, ...second.seen]);
});

test('an approval posted to both servers at once sends one email', async () => {
  const ids = Array.from({ length: 20 }, (_, index) => `race-${index}`);
  await Promise.all(ids.map((id) => ask(pair[0], id)));
  const post = async (id, server, index) => (await (await server.run(email(id, `r${index}`, 10))).read())[1].output;
  const outputs = await Promise.all(ids.flatMap((id) => pair.map((server, index) => post(id, server, index))));
  assert.deepEqual(new Set(outputs), new Set(['sent']));
  assert.deepEqual(new Set(ids.map(emailsOf)), new Set([1]));
});

test('every key in Redis is escaped, and expires', async (t) => {
  await pair[0].cancel({ threadId: 'a b:*\r\n{x}' });
  const client = await createClient({ socket: { path: redis.socket } }).connect();
  t.after(() => client.destroy());
  const keys = await client.keys('*');
  assert.ok(keys.some((key) => key.includes('a%20b')));
  for (const key of keys) {
    assert.match(key, /^runglass:[a-z]+:[^\s:{}]+$/);
    assert.notEqual(await client.pTTL(key), -1);
  }
});

test('the Redis store tells a watcher of an append, and closes only its own connection', async (t) => {
  const client = await createClient({ socket: { path: redis.socket } }).connect();
  t.after(() => client.destroy());
  const store = redisStore(client, { prefix: 'other' });
  const logs = store.open('feedback', { keepMs: Infinity });
  const heard = latch();
  await logs.watch('id', heard.open);
  await logs.append('id', ['1', '"é"']);
  await heard;
  store.close();
  assert.deepEqual(await logs.read('id', 1), { records: ['"é"'], cursor: 2 });
});

for (const store of ['Redis', 'files']) {
  test(`on ${store}, a kill in the middle of a tool leaves it unknown, and it never runs again`, async () => {
    const options = { leaseMs: LEASE_MS, socket: store === 'Redis' ? redis.socket : undefined };
    const threadId = `killed-${store}`;
    const victim = await start(options);
    await ask(victim, threadId);
    await victim.post('', email(threadId, 'r', 600_000));
    await until(() => emailsOf(threadId));
    await victim.kill();

    const survivor = options.socket ? pair[0] : await start(options);
    await until(async () => (await survivor.status({ threadId })) !== 'running');
    assert.equal(await survivor.status({ threadId }), 'unknown');
    assert.equal((await survivor.resume({ threadId })).status, 204);
    const again = await (await survivor.run(email(threadId, 'r2', 0))).read();
    assert.match(again.at(-1).errorText, /may have happened/);
    assert.equal((await survivor.cancel({ threadId })).operations[0].status, 'unknown');
    assert.equal(emailsOf(threadId), 1);
  });
}

test('the file store keeps every event that was sent before a kill in the middle of its writes', async () => {
  const options = { leaseMs: LEASE_MS };
  const [victim, successor] = await Promise.all([start(options), start(options)]);
  const ids = ['a', 'b', 'c', 'd'];
  const streams = await Promise.all(ids.map((id) => victim.run({ id, everyMs: 0, bytes: 100_000 })));
  await Promise.all(streams.map((stream) => stream.read(({ sseId }) => sseId === 8)));
  await victim.kill();

  for (const [index, threadId] of ids.entries()) {
    await assert.rejects(streams[index].read());
    const stored = await reading(await successor.resume({ threadId, runId: 'r' })).read();
    assert.match(stored.pop().errorText, /lost this run/);
    assert.ok(stored.length >= streams[index].seen.length);
    assertCounts(stored);
  }
});

test('1,000 open streams lose no event, and each is cancelled from the other server', async (t) => {
  const urls = pair.map(({ url }) => url);
  const result = await runLoad({ urls, streams: 1000, eventEveryMs: 1000, holdMs: 500, cancelsPerSecond: 400 });
  t.diagnostic(`${result.events} events; 99% of cancels within ${Math.round(percentile(result.cancelMs, 0.99))} ms`);
  assert.equal(result.damaged, 0);
});
