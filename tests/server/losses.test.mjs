// A store that may have missed something says `unknown`: one server's own, and a real Redis that is killed.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { createClient } from 'redis';
import { fileStore, memoryStore } from 'runglass/server';
import { redisStore } from 'runglass/server-redis';
import { startRedis } from '../../tools/backend/processes.ts';
import { until } from '../support/waiting.mjs';
import { asked, askers, stale, staleness } from './support/asking.mjs';
import { latch, prompt, scratchFolder, serve, storeWith, typesOf } from './support/http.mjs';
import { mockRoute } from './support/mock-route.mjs';

const UNKNOWN = { stopped: false, unknown: true, operations: [] };
const STOPPED = { stopped: true, operations: [] };
const NOT_ARRIVED = { ...STOPPED, arrived: false };
const messages = [prompt('Send it')];

for (const [name, makeStore] of Object.entries({ files: () => fileStore(scratchFolder()), memory: memoryStore })) {
  test(`on ${name}, a server that never saw a run does not confirm its stop until it has turned it away`, async (t) => {
    const execute = t.mock.fn(() => 'sent');
    const [one, other] = await Promise.all([0, 1].map(() => serve(t, mockRoute({ execute, store: makeStore() }))));
    await (await one.run({ messages })).read();
    for (const _ of [1, 2]) assert.deepEqual(await other.cancel(), UNKNOWN);
    assert.equal(await other.status(), 'unknown');
    assert.deepEqual(typesOf(await (await other.run({ messages })).read()), ['abort']);
    assert.deepEqual([await other.cancel(), execute.mock.callCount()], [STOPPED, 1]);
  });
}

test("one server's own store does not answer for an unseen run with an earlier call of the same id", async (t) => {
  const app = await asked(t, 'ai-sdk');
  await app.answer(app.approve(app.id));
  assert.equal(await app.status({ runId: 'elsewhere' }), 'unknown');
  assert.equal(await app.status({ runId: 'elsewhere', approvalId: app.id }), 'completed');
});

test('a shared store confirms the stop of a run that has not come, and says that it has not', async (t) => {
  const app = await serve(t, mockRoute({ store: storeWith(() => {}) }));
  assert.deepEqual(await app.cancel(), NOT_ARRIVED);
});

/** A Redis that forbids CONFIG, as hosted ones do. `crash` takes it back to its last `save`. */
async function hostedRedis(t) {
  const folder = scratchFolder();
  let redis = await startRedis(folder);
  const client = createClient({ socket: { path: redis.socket, reconnectStrategy: 20 } }).on('error', () => {});
  await client.connect();
  const forbid = (command) => client.sendCommand(['ACL', 'SETUSER', 'default', `-${command}`]);
  await forbid('config');
  const stores = [];
  t.after(async () => {
    for (const store of stores) store.close();
    client.destroy();
    await redis.kill();
  });
  return {
    client,
    forbid,
    store: (options) => stores[stores.push(redisStore(client, options)) - 1],
    save: () => client.sendCommand(['SAVE']),
    async crash() {
      await redis.kill();
      redis = await startRedis(folder);
      await until(() => client.isReady);
      await forbid('config');
    },
  };
}

for (const protocol of Object.keys(askers)) {
  test(`${protocol}: after a rollback that erased its start, an approved call is unknown and never runs again`, async (t) => {
    const redis = await hostedRedis(t);
    const app = await asked(t, protocol, { store: redis.store(), onError() {} });
    await redis.save();
    await app.answer({ runId: 'r', ...app.approve(app.id) });
    for (const round of [1, 2]) {
      await redis.crash();
      assert.equal(await app.status({ runId: 'ask' }), 'unknown');
      assert.equal((await app.cancel({ runId: protocol === 'native' ? 'ask' : 'r' })).unknown, true);
      for (const body of [app.approve(app.id), app.deny(app.id)]) {
        for (const threadId of ['t', 'new']) {
          assert.deepEqual(staleness(await app.answer(body, threadId)), stale(app.id, 'unknown'));
        }
      }
      assert.equal(app.ran.length, round);

      const runId = `ask-${round}`;
      const id = await app.askAgain(runId);
      assert.match(
        (await app.answer({ ...app.approve(id), ...(protocol === 'native' && { runId }) })).text,
        /was-sent/,
      );
      assert.equal(await app.status({ runId }), 'completed');
      await redis.save();
    }
  });
}

test('a run that is live across a rollback ends, starts no tool, and is not accounted for', async (t) => {
  const redis = await hostedRedis(t);
  const done = latch();
  const execute = t.mock.fn(() => done);
  const route = () => mockRoute({ execute, emails: 2, store: redis.store(), onError() {} });
  const stream = await (await serve(t, route())).run({ messages });
  await stream.read(({ type }) => type === 'tool-input-available');
  await until(() => execute.mock.callCount());
  await redis.save();
  await redis.crash();
  done.open('sent');
  assert.equal((await stream.read()).at(-1).type, 'error');

  const app = await serve(t, route());
  await until(async () => (await app.status()) === 'completed');
  assert.equal((await app.resume({ runId: 'r' })).status, 204);
  assert.equal(await app.status({ toolCallId: 'unrecorded' }), 'unknown');
  assert.deepEqual([(await app.cancel()).unknown, execute.mock.callCount()], [true, 1]);
});

test('what was settled before a restart stands, and a run that Redis lost whole is unknown', async (t) => {
  const redis = await hostedRedis(t);
  const start = () => serve(t, mockRoute({ execute: () => 'sent', store: redis.store() }));
  const before = await start();
  assert.deepEqual(await before.cancel({ runId: 'early' }), NOT_ARRIVED);
  await (await before.run({ messages })).read();
  await redis.save();
  await (await before.run({ id: 'lost', messages })).read();
  await redis.crash();
  const app = await start();
  const { unknown, operations } = await app.cancel();
  assert.deepEqual([unknown, operations[0].status], [undefined, 'completed']);
  assert.deepEqual(await app.cancel({ threadId: 'lost' }), UNKNOWN);
});

test('a Redis that comes back empty is noticed by a server that knew it before', async (t) => {
  const redis = await hostedRedis(t);
  const app = await serve(t, mockRoute({ execute: () => 'sent', store: redis.store(), onError() {} }));
  await (await app.run({ messages })).read();
  await redis.crash();
  assert.deepEqual(await app.cancel(), UNKNOWN);
});

test('a new replication id, as a failover gives, counts as a loss', async (t) => {
  const redis = await hostedRedis(t);
  const app = await asked(t, 'ai-sdk', { store: redis.store() });
  await redis.client.sendCommand(['DEBUG', 'CHANGE-REPL-ID']);
  assert.equal(await app.status({ runId: 'ask' }), 'unknown');
});

test('a store that is declared durable keeps its approvals through a restart, and needs no INFO', async (t) => {
  const redis = await hostedRedis(t);
  const app = await asked(t, 'ai-sdk', { store: redis.store({ durable: true }), onError() {} });
  await redis.save();
  await redis.crash();
  await redis.forbid('info');
  assert.match((await app.answer(app.approve(app.id))).text, /was-sent/);
  const watching = await serve(t, mockRoute({ store: redis.store(), onError: ({ message }) => message }));
  assert.match((await watching.cancel()).error.message, /needs INFO/);
});

const earlier = JSON.parse(readFileSync(new URL('support/ledger-0.1.0.json', import.meta.url)));

for (const kind of ['Redis', 'files']) {
  test(`a ledger that 0.1.0 wrote in ${kind} opens: its results stand, and its open approval runs once`, async (t) => {
    const store = kind === 'Redis' ? (await hostedRedis(t)).store() : fileStore(scratchFolder());
    await store.open('ledgers', { keepMs: 600_000 }).append('["sample-user","old"]', earlier.records);
    const app = await asked(t, 'ai-sdk', { store });
    const { stopped, unknown, operations } = await app.cancel({ threadId: 'old', runId: 'sent' });
    assert.deepEqual([stopped, unknown, operations[0].status], [false, undefined, 'completed']);
    for (const id of [earlier.answered, earlier.open, earlier.open]) {
      assert.match((await app.answer(app.approve(id), 'old')).text, /was-sent/);
    }
    assert.equal(app.ran.length, 1);
  });
}
