// The list of threads on the server: its pages, titles, search, deletion and imports.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { memoryStore } from 'runglass/server';
import { createThreads } from 'runglass/threads';
import { latch, prompt } from '../server/support/http.mjs';
import { becomes, until } from '../support/waiting.mjs';
import { callsOf, filesWith, reaches, runOf, texts, textsOf, titlesOf, world } from './support.mjs';

const found = async ({ threads }, words) => (await threads.search(words)).map(({ title }) => title);

const browserThreads = (t, { url }) => {
  const threads = createThreads({ session: { url, headers: { 'x-user': 'ada' } } });
  t.after(threads.dispose);
  return threads;
};

test('the list is live on a device that has none of its threads open', async (t) => {
  const server = await world(t);
  const [one, other] = [await server.device(), await server.device()];
  const rows = () => other.threads.getSnapshot().threads.map(({ title, status, working }) => [title, status, working]);
  void one.session.send('hold on');
  await becomes(rows, [['hold on', 'streaming', true]]);
  await one.threads.create().send('call send_email');
  server.release();
  await one.threads.rename(one.id, 'Renamed');
  await becomes(rows, [
    ['call send_email', 'awaiting_approval', false],
    ['Renamed', 'done', false],
  ]);
  await one.threads.delete(one.id);
  await becomes(() => titlesOf(other), ['call send_email']);
});

test('threads work before they are ready, from ES modules and from CommonJS', async (t) => {
  for (const make of [createThreads, createRequire(import.meta.url)('runglass/threads').createThreads]) {
    const { url } = await world(t);
    const threads = make({ server: url, session: { headers: { 'x-user': 'ada' } } });
    t.after(threads.dispose);
    const session = threads.create();
    const heard = [];
    session.subscribe(() => heard.push(runOf({ session }).status));
    await Promise.all([session.send('a'), threads.create().send('b')]);
    assert.deepEqual(
      [texts({ session }), heard.at(-1), titlesOf({ threads }).sort()],
      [['a', 'Answer to a'], 'done', ['a', 'b']],
    );
  }
});

test('the list comes in pages, with no gap or repeat among equal dates, and keeps them over a new stream', async (t) => {
  const server = await world(t, { store: memoryStore() });
  for (let index = 0; index < 120; index++) {
    await server.kit.importThread('ada', { messages: [prompt(`thread ${index}`)], updatedAt: Math.floor(index / 7) });
  }
  const { threads } = await server.device();
  const state = () => [threads.getSnapshot().threads.length, threads.getSnapshot().hasMore];
  assert.deepEqual(state(), [50, true]);
  const [oldest] = await threads.search('thread 0');
  await Promise.all([threads.loadMore(), threads.loadMore()]);
  assert.deepEqual(state(), [100, true]);
  assert.equal((await threads.open(oldest.id)).getSnapshot().messages.length, 1);
  await threads.loadMore();
  await threads.loadMore();
  assert.deepEqual(state(), [120, undefined]);
});

for (const place of ['on the server', 'in the browser']) {
  test(`a search ${place} finds what people and the agent wrote, and no wire noise`, async (t) => {
    const server = await world(t);
    const threads = place === 'on the server' ? (await server.device()).threads : browserThreads(t, server);
    await threads.ready;
    const first = threads.create();
    await first.send('Plans');
    await first.send('Crème brûlée in 東京都', { context: [{ label: 'Page', text: 'hidden' }] });
    await first.edit(first.getSnapshot().messages[2].id, 'Tiramisu');
    await threads.create().send('call search');
    const results = { 'CREME plan': ['Plans'], 京都: ['Plans'], tiram: ['Plans'], answer: ['call search', 'Plans'] };
    for (const [words, titles] of Object.entries(results))
      assert.deepEqual(await found({ threads }, words), titles, words);
    for (const words of ['delta', 'found', 'assistant', 'plans search', 'iramisu', '', '%', "' & !"]) {
      assert.deepEqual(await found({ threads }, words), [], words);
    }
  });
}

test('the title hook names a thread once, and neither its fault nor its answer undoes a rename', async (t) => {
  const asked = [];
  const slow = latch();
  const server = await world(t, {
    async title({ owner, text, messages }) {
      asked.push([owner, text, messages[0].role]);
      if (text === 'broken') throw new Error('No model.');
      if (text === 'late') await slow;
      return `About\n${text}`;
    },
  });
  const one = await server.device();
  await one.session.send('tides');
  await one.session.send('more');
  await one.threads.create().send('broken');
  await one.threads.create().send('late');
  await one.threads.rename(one.threads.getSnapshot().currentId, 'Mine');
  slow.open();
  await one.threads.getSnapshot().session.send('more');
  await becomes(() => titlesOf(one), ['Mine', 'broken', 'About tides']);
  assert.deepEqual(
    asked,
    ['tides', 'broken', 'late'].map((text) => ['ada', text, 'user']),
  );
  assert.deepEqual(
    server.errors.map(({ message }) => message),
    ['No model.'],
  );
});

test('the history hook trims what the agent gets, and the thread keeps all', async (t) => {
  const server = await world(t, { history: ({ messages }) => messages.slice(-1) });
  const one = await server.device();
  for (const text of ['a', 'b']) await one.session.send(text);
  assert.deepEqual([textsOf(server.bodies[1].messages), texts(one).length], [['b'], 4]);
});

test('deleting leaves no word of a thread, and a late approval or message is refused', async (t) => {
  const server = await world(t);
  const one = await server.device();
  await one.session.send('xylophone');
  await one.session.send('call send_email xylophone');
  const { toolCallId } = runOf(one).blocker;
  for (const kind of ['threads', 'ledgers', 'transcripts']) {
    await until(() => filesWith(join(server.folder, kind), 'xylophone').length > 0);
  }
  assert.equal(filesWith(join(server.folder, 'transcripts'), '"delta":"Answer to xylophone"').length, 1);
  const other = await server.device();
  await one.threads.delete(one.id);
  await becomes(() => filesWith(server.folder, 'xylophone'), []);
  await until(() => other.threads.getSnapshot().currentId !== one.id);
  for (const action of [
    { type: 'approve', toolCallId },
    { type: 'send', text: 'xylophone' },
  ]) {
    assert.equal((await server.post({ op: 'act', threadId: one.id, actionId: action.type, action })).status, 410);
  }
  assert.deepEqual(
    [await server.kit.readThread('ada', one.id), await found(one, 'xylophone'), server.emails],
    [undefined, [], []],
  );
});

test('deleting stops a run, and what its tool reports afterwards goes too', async (t) => {
  const [started, aborted, returned] = [latch(), latch(), latch()];
  async function execute(_, { abortSignal }) {
    abortSignal.addEventListener('abort', aborted.open);
    started.open();
    await returned;
    return 'xylophone';
  }
  const work = [];
  const server = await world(t, {
    execute,
    risks: { send_email: { risk: 'reversible' } },
    waitUntil: (promise) => work.push(promise),
  });
  const one = await server.device();
  const sent = one.session.send('call send_email xylophone');
  await started;
  await server.kit.deleteThread('ada', one.id);
  await Promise.all([aborted, sent]);
  returned.open();
  await Promise.all(work);
  assert.deepEqual(filesWith(server.folder, 'xylophone'), []);
});

test("a browser's thread comes in and goes out again, and an import starts nothing", async (t) => {
  const server = await world(t);
  const browser = browserThreads(t, server);
  await browser.ready;
  await browser.create().send('call send_email');
  const file = await browser.export(browser.getSnapshot().currentId);
  const { threads } = await server.device();
  const id = await threads.import(file);
  const imported = { session: threads.getSnapshot().session };
  assert.deepEqual(
    [id, texts(imported), runOf(imported).blocker],
    [browser.getSnapshot().currentId, ['call send_email', ''], undefined],
  );
  assert.equal(server.bodies.length, 1);
  await assert.rejects(threads.import(file), /already here/);
  await assert.rejects(threads.import('{"threadId":"x"}'), /not a Runglass thread/);
  await imported.session.send('next');
  assert.deepEqual([runOf(imported).status, server.emails], ['done', []]);

  const exported = await threads.export(id);
  await threads.delete(id);
  assert.notEqual(await threads.import(exported), id);
  await browser.delete(id);
  await browser.import(exported);
  assert.deepEqual(texts(browser.getSnapshot()), texts(threads.getSnapshot()));
});

test("an app's own UIMessage history comes in, is found, and goes on", async (t) => {
  const server = await world(t);
  const call = {
    type: 'tool-send_email',
    toolCallId: 'c',
    state: 'output-available',
    input: { to: 'a' },
    output: 'sent',
  };
  const messages = [
    prompt('Old question'),
    { id: 'm', role: 'assistant', parts: [call, { type: 'text', text: 'Old reply', state: 'done' }] },
  ];
  await server.kit.importThread('ada', { id: 'old', messages });
  assert.deepEqual(await server.kit.readThread('ada', 'old'), { id: 'old', title: 'Old question', messages });
  const one = await server.device();
  assert.deepEqual(
    [await found(one, 'reply'), callsOf(one)[0].status, server.bodies],
    [['Old question'], 'completed', []],
  );
  await one.session.send('New');
  await reaches(one, 'done');
  assert.deepEqual(textsOf(server.bodies[0].messages), ['Old question', 'Old reply', 'New']);
});

test('a hidden tab at rest holds no stream, and catches up when it acts or shows again', async (t) => {
  const server = await world(t);
  const other = await server.device();
  await other.session.send('a');
  const page = Object.assign(new EventTarget(), { hidden: false });
  const setHidden = (hidden) => Object.assign(page, { hidden }).dispatchEvent(new Event('visibilitychange'));
  globalThis.document = page;
  t.after(() => delete globalThis.document);
  const streams = [];
  const watched = (url, init) => {
    if (JSON.parse(init.body).op === 'follow') streams.push(init.signal);
    return fetch(url, init);
  };
  const one = await server.device({ fetch: watched });
  setHidden(true);
  await server.post({ op: 'act', threadId: one.id, actionId: 'b', action: { type: 'send', text: 'b' } });
  await until(async () => (await server.kit.readThread('ada', one.id)).messages.length === 4);
  assert.deepEqual([streams.filter(({ aborted }) => !aborted), texts(one).length], [[], 2]);
  setHidden(false);
  await becomes(() => [texts(one).length, runOf(one).status], [4, 'done']);
  setHidden(true);
  await one.session.send('c');
  assert.equal(texts(one).at(-1), 'Answer to c');
});
