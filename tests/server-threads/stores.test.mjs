// One contract on every store: memory, files, a real Redis, and a real Postgres with and without PgBouncer.
import assert from 'node:assert/strict';
import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import pg from 'pg';
import { createClient } from 'redis';
import { fileStore, memoryStore } from 'runglass/server';
import { postgresStore } from 'runglass/server-postgres';
import { redisStore } from 'runglass/server-redis';
import { storeContract } from 'runglass/testing';
import { startPostgres } from '../../tools/backend/postgres.ts';
import { startRedis } from '../../tools/backend/processes.ts';
import { scratchFolder } from '../server/support/http.mjs';
import { becomes, until } from '../support/waiting.mjs';
import { callsOf, reaches, runOf, texts, titlesOf, world } from './support.mjs';

const folder = scratchFolder();
const memory = memoryStore();
const closers = [];
let redis;
let postgres;

before(async () => {
  [redis, postgres] = await Promise.all([startRedis(folder), startPostgres()]);
});
after(async () => {
  await Promise.all(closers.map((close) => close()));
  await Promise.all([redis.kill(), postgres.kill()]);
});

function poolOf(database) {
  const pool = new pg.Pool({ ...database, max: 4 });
  closers.push(() => pool.end());
  return pool;
}

const stores = {
  memory: () => memory,
  files: () => fileStore(folder),
  async Redis() {
    const client = await createClient({ socket: { path: redis.socket } }).connect();
    const store = redisStore(client);
    closers.push(store.close, () => client.destroy());
    return store;
  },
  Postgres: () => postgresStore(poolOf(postgres.direct), { prefix: 'direct' }),
  'Postgres behind PgBouncer': () => postgresStore(poolOf(postgres.pooled)),
};

for (const [kind, open] of Object.entries(stores)) {
  describe(kind, () => {
    let pair;
    const opened = async () => (pair ??= await Promise.all([open(), open()]));
    for (const { name, run } of storeContract()) {
      // A memory store's logs belong to the one server that opened them.
      test(name, async () => run(...(await opened()).slice(0, kind === 'memory' ? 1 : 2)));
    }
    if (kind === 'memory' || kind === 'files') return;

    test('two servers hold one conversation, each for a device of its own', async (t) => {
      const [first, second] = await Promise.all((await opened()).map((store) => world(t, { store })));
      const one = await first.device();
      const other = await second.device({ threadId: one.id });
      const held = one.session.send('hold on');
      await becomes(() => texts(other), ['hold on', 'Answer']);
      other.session.stop();
      await held;
      await becomes(() => runOf(other).stop, 'confirmed');

      await Promise.all([one.session.send('a'), other.session.send('b')]);
      await until(() => texts(other).length === 6 && runOf(other).status === 'done');
      assert.deepEqual(texts(other).slice(2).sort(), ['Answer to a', 'Answer to b', 'a', 'b']);
      await other.session.send('call send_email');
      await reaches(one, 'awaiting_approval');
      await Promise.all([one, other].map(({ session }) => session.approve(callsOf(one)[0].id)));
      await reaches(one, 'done');
      await becomes(() => other.session.getSnapshot().messages, one.session.getSnapshot().messages);
      assert.equal(first.emails.length + second.emails.length, 1);

      void one.session.send('hold again');
      await reaches(other, 'streaming');
      await other.threads.delete(one.id);
      await becomes(() => titlesOf(one), []);
      await becomes(() => first.kit.readOperations('ada', one.id), []);
      assert.deepEqual([...first.errors, ...second.errors], []);
    });
  });
}

test('the contract fails a store that lets a stale server write', async () => {
  const { threads } = memoryStore();
  const lax = { threads: { ...threads, write: (...change) => threads.write(...change).then(() => true) } };
  const check = storeContract().find(({ name }) => name.includes('stale'));
  await assert.rejects(check.run(lax), /expected false/);
});

test('servers that start together migrate once, and tables from a newer version are refused', async () => {
  const pool = poolOf(postgres.pooled);
  const open = () => postgresStore(pool, { prefix: 'fresh' });
  await Promise.all([open(), open(), open(), open()].map((store) => store.migrate()));
  assert.deepEqual((await pool.query('SELECT version FROM fresh_migrations')).rows, [{ version: 1 }]);
  await pool.query('INSERT INTO fresh_migrations VALUES (2)');
  await assert.rejects(open().threads.list('ada', 1), /newer version/);
  assert.throws(() => postgresStore(pool, { prefix: 'a; b' }), /prefix/);
});

test("a thread's file opens after a write that a crash cut short, or that a stale process added", async () => {
  const own = scratchFolder();
  const { threads } = fileStore(own);
  const row = { id: 't', title: '', updatedAt: 1, status: 'done', working: false };
  const write = (revision) =>
    threads.write('ada', { row, entry: { revision, whole: revision === 1, text: `${revision}` }, passages: [] });
  await write(1);
  await write(2);
  const log = readdirSync(own, { recursive: true }).find((name) => name.endsWith('.log'));
  appendFileSync(join(own, log), '\x1e{"revision":2}\tstale\n\x1e{"revision":3}\tcut');
  assert.equal(await write(3), true);
  assert.deepEqual(
    (await threads.read('ada', 't', 0)).entries.map(({ text }) => text),
    ['1', '2', '3'],
  );
});
