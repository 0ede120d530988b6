// What 0.1.0 left in the kit's files and Redis, byte for byte, with the thread that its page had stored.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { createClient } from 'redis';
import { fileStore } from 'runglass/server';
import { redisStore } from 'runglass/server-redis';
import { createThreads, memoryStore } from 'runglass/threads';
import { startRedis } from '../../tools/backend/processes.ts';
import { Traces } from '../../web/server/traces.ts';
import { reading, scratchFolder } from '../server/support/http.mjs';
import { agentKit } from '../server-threads/agent.mjs';
import { callsOf, runOf, texts, textsOf } from '../server-threads/support.mjs';
import { sessionOf } from './session.mjs';

const released = JSON.parse(readFileSync(new URL('stored-0.1.0.json', import.meta.url)));

const restore = {
  files(_t, stored) {
    const folder = scratchFolder();
    for (const [name, text] of Object.entries(stored)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    return fileStore(folder);
  },
  async Redis(t, stored) {
    const redis = await startRedis(scratchFolder());
    const client = await createClient({ socket: { path: redis.socket } }).connect();
    for (const [key, items] of Object.entries(stored)) await client.rPush(key, items);
    const store = redisStore(client);
    t.after(() => {
      store.close();
      client.destroy();
      return redis.kill();
    });
    return store;
  },
};

async function opened(t, options) {
  const threads = createThreads(options);
  t.after(threads.dispose);
  await threads.ready;
  return { threads, session: threads.getSnapshot().session };
}

for (const [kind, { page, stored }] of Object.entries(released)) {
  test(`all that 0.1.0 stored in ${kind} opens, and its conversation goes on, in the page and then on the server`, async (t) => {
    const store = await restore[kind](t, stored);
    const [emails, errors] = [[], []];
    const kit = agentKit({
      store,
      execute: ({ to }) => emails.push(to) && 'sent',
      onError: (error) => errors.push(error),
    });
    const session = sessionOf(kit);

    const [operation] = await kit.readOperations('sample-user', 'old');
    assert.deepEqual([operation.status, operation.input], ['completed', { to: 'call send_email first' }]);
    const [{ owner, event }] = await kit.readFeedback();
    assert.deepEqual([owner, event.trace_id, event.value], ['sample-user', page.traceId, 'up']);
    const [traced] = await new Traces(store, Infinity).read(page.traceId);
    assert.deepEqual(textsOf(traced.request.messages), ['When is high tide?']);
    const resumed = await session.fetch(`${session.url}/resume?threadId=old&runId=${page.runId}`, session);
    const events = await reading(resumed).read();
    assert.equal(events.map(({ delta = '' }) => delta).join(''), 'Answer to When is high tide?');

    const pageStore = memoryStore();
    for (const [index, entry] of page.entries.entries())
      await pageStore.write(page.row, { ...entry, revision: index + 1 });
    const old = await opened(t, { store: pageStore, session });
    await old.session.approve(runOf(old).blocker.toolCallId);
    assert.deepEqual(emails, ['call send_email second']);
    assert.deepEqual(
      callsOf(old).map(({ status }) => status),
      ['completed', 'completed'],
    );

    const moved = await opened(t, { server: session.url, session });
    moved.session = await moved.threads.open(await moved.threads.import(await old.threads.export('old')));
    await moved.session.send('And low tide?');
    assert.deepEqual(texts(moved), [...texts(old), 'And low tide?', 'Answer to And low tide?']);
    assert.deepEqual([emails.length, errors], [1, []]);
  });
}
