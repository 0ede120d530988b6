// Importing a file. tests/core/store has each kind of damage.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { createThreads, memoryStore } from 'runglass/threads';

const EXPORTED = readFileSync(new URL('fixtures/version-1-export.jsonl', import.meta.url), 'utf8');

function threadsIn(t, store) {
  const requests = [];
  const threads = createThreads({ store, session: { url: '/chat', fetch: (url) => requests.push(url) } });
  t.after(threads.dispose);
  return [threads, requests];
}

test('an export imports as it is or saved again by an editor, and starts nothing', async (t) => {
  const resaved = `\ufeff${JSON.stringify(JSON.parse(EXPORTED), null, 2).replaceAll('\n', '\r\n')}`;
  for (const file of [EXPORTED, new Blob([resaved])]) {
    const [threads, requests] = threadsIn(t);
    await threads.import(file);
    const { session, threads: listed } = threads.getSnapshot();
    const { run, queue, messages } = session.getSnapshot();
    assert.deepEqual([listed[0].title, run.status, queue[0].held], ['Launch', 'interrupted', true]);
    assert.equal(messages[0].parts[0].text, 'Plan the launch 🚀');
    assert.deepEqual(requests, []);
  }
});

test('a damaged file is refused with its cause, and nothing is stored', async (t) => {
  const store = memoryStore();
  const [threads] = threadsIn(t, store);
  const changed = (fields) => JSON.stringify({ ...JSON.parse(EXPORTED), ...fields });
  for (const [file, cause] of [
    ['', /not whole, valid JSON/],
    [EXPORTED.slice(0, -50), /not whole, valid JSON/],
    [changed({ protocol: 'ag-ui' }), /for the protocol "ag-ui"/],
    [changed({ threadId: undefined }), /no "threadId"/],
    [changed({ nodes: undefined }), /"answer" is damaged/],
  ]) {
    await assert.rejects(threads.import(file), cause);
  }
  assert.deepEqual(await store.list(), []);
});
