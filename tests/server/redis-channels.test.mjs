// A real Redis that refuses the store's second connection, or its channels.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createClient } from 'redis';
import { createAgentServer } from 'runglass/server';
import { redisStore } from 'runglass/server-redis';
import { storeContract } from 'runglass/testing';
import { startRedis } from '../../tools/backend/processes.ts';
import { until } from '../support/waiting.mjs';
import { latch, prompt, reading, scratchFolder, serve, typesOf } from './support/http.mjs';

const RESTRICTIONS = {
  'no second connection': ['CONFIG', 'SET', 'maxclients', '1'],
  'no channel rights': ['ACL', 'SETUSER', 'default', 'resetchannels'],
  'no Pub/Sub commands': ['ACL', 'SETUSER', 'default', '-@pubsub'],
};

async function twoStores(t, restriction, socket) {
  const redis = await startRedis(scratchFolder());
  const client = await createClient({ socket: { path: redis.socket, ...socket } }).connect();
  if (restriction) await client.sendCommand(restriction);
  const warnings = [];
  const stores = [0, 1].map(() => redisStore(client, { onWarning: (warning) => warnings.push(warning) }));
  t.after(async () => {
    for (const store of stores) store.close();
    client.destroy();
    await redis.kill();
  });
  return { client, stores, warnings };
}

for (const [name, restriction] of Object.entries(RESTRICTIONS)) {
  test(`with ${name}, another server resumes a run, and the store keeps its contract`, async (t) => {
    const { stores, warnings } = await twoStores(t, restriction);
    const held = latch();
    async function* run() {
      yield { type: 'start' };
      await held;
      yield { type: 'finish' };
    }
    const [one, other] = await Promise.all(
      stores.map((store) => serve(t, createAgentServer({ store, owner: () => 'ada', run }))),
    );
    await (await one.run({ messages: [prompt('Hi')] })).read(() => true);
    const resumed = reading(await other.resume({ runId: 'r' }));
    await resumed.read(() => true);
    held.open();
    assert.deepEqual(typesOf(await resumed.read()), ['start', 'finish']);

    for (const { run } of storeContract()) await run(...stores);
    await until(() => warnings.length === 2);
    assert.match(warnings[0].message, /cannot subscribe/);
  });
}

test('a watcher hears on after its connection is lost for good, and the store still closes', async (t) => {
  const { client, stores } = await twoStores(t, undefined, { reconnectStrategy: false });
  const logs = stores[0].open('events', { keepMs: 60_000 });
  let records = [];
  t.after(await logs.watch('log', async () => ({ records } = await logs.read('log', 0))));
  await until(() => client.sendCommand(['CLIENT', 'KILL', 'TYPE', 'pubsub']));
  await logs.append('log', ['1']);
  await until(() => records.length === 1);
});
