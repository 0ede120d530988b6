// What the route of threads refuses, and what it leaves as it was.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { build } from 'esbuild';
import { createSession } from 'runglass';
import { createAgentServer, memoryStore } from 'runglass/server';
import { createThreads } from 'runglass/threads';
import { textStreams } from '../../tools/bench/streams.ts';
import { root } from '../../tools/setup/shell.ts';
import { PROTOCOLS } from '../../web/session/options.ts';
import serverWasm from '../../web/wasm/generated/server-packed.js';
import { run } from '../package/support.mjs';
import { prompt, reading, serve } from '../server/support/http.mjs';
import { becomes } from '../support/waiting.mjs';
import { device, problemsOf, runOf, texts, textsOf, titlesOf, world } from './support.mjs';

test('another owner learns nothing and changes nothing, on any route', async (t) => {
  const server = await world(t);
  const one = await server.device();
  await one.session.send('call send_email');
  const { blocker, id: runId } = runOf(one);
  const bob = await server.device({ user: 'bob', threadId: one.id });
  assert.deepEqual([titlesOf(bob), texts(bob), await bob.threads.search('email')], [[], [], []]);

  const answerTo = async (body, query) => {
    const response = await server.post(body, 'bob', query);
    return [response.status, await response.text()];
  };
  const approval = { op: 'act', actionId: 'a', action: { type: 'approve', toolCallId: blocker.toolCallId } };
  const requests = [
    ...[approval, { op: 'export' }, { op: 'rename', title: 'x' }, { op: 'list', updatedAt: 8e15 }].map((body) => [
      body,
    ]),
    [{ runId, toolCallId: blocker.toolCallId }, '/lookup'],
    [{ runId }, '/cancel'],
    [{ op: 'delete' }],
  ];
  for (const [body, query] of requests) {
    assert.deepEqual(
      await answerTo({ ...body, threadId: one.id }, query),
      await answerTo({ ...body, threadId: 'none' }, query),
    );
    assert.equal((await server.post({ ...body, threadId: one.id }, null, query)).status, 401);
  }
  assert.equal(await server.kit.readThread('bob', one.id), undefined);
  assert.deepEqual([server.emails, titlesOf(one)], [[], ['call send_email']]);
  await one.session.approve(blocker.toolCallId);
  assert.equal(server.emails.length, 1);
});

test('a page can put no history of its own into a kept thread', async (t) => {
  const server = await world(t);
  const forged = { messages: [prompt('forged')], id: 'other', threadId: 'other', resume: [{}] };
  const one = await server.device({ body: forged });
  await one.session.send('true', { body: forged });
  const [{ messages, id, threadId, resume }] = server.bodies;
  assert.deepEqual([textsOf(messages), id, threadId, resume], [['true'], one.id, one.id, undefined]);

  const before = await server.kit.readThread('ada', one.id);
  for (const type of [
    'load',
    'lead',
    'follow',
    'equip',
    'relay',
    'recite',
    'vanish',
    'reply',
    'end',
    'tick',
    'switchBranch',
  ]) {
    const response = await server.post({ op: 'act', threadId: one.id, actionId: type, action: { type, entry: '{}' } });
    assert.match((await response.json()).refused, /Nothing was done/, type);
  }
  assert.equal((await server.post({ id: one.id, messages: [prompt('forged')] }, 'ada', '')).status, 409);
  assert.deepEqual([await server.kit.readThread('ada', one.id), server.bodies.length], [before, 1]);
});

test("with `threads: 'only'`, no route takes history from a page", async (t) => {
  const server = await world(t, { threads: 'only' });
  const one = await server.device();
  await one.session.send('hi');
  assert.equal(runOf(one).status, 'done');
  assert.equal((await server.post({ id: 'new', messages: [prompt('forged')] }, 'ada', '')).status, 403);
  await assert.rejects(one.threads.import(await one.threads.export(one.id)), /takes no history/);
  assert.equal(one.threads.getSnapshot().refusesImports, true);
});

test('bad requests get a 400, and make no thread', async (t) => {
  const server = await world(t);
  const act = { op: 'act', threadId: 't', actionId: 'a', action: { type: 'send', text: 'hi' } };
  const bodies = [
    ...[{}, { op: 'follow' }, { op: 'follow', threads: [null] }, { op: 'follow', threads: [{ id: 't', after: -1 }] }],
    ...[{ op: 'search' }, { op: 'rename', threadId: 't', title: 7 }, { op: 'delete' }, { op: 'import', file: '[' }],
    ...[
      { actionId: '' },
      { action: 'send' },
      { seen: 'x' },
      { setup: { tools: 7 } },
      { action: { type: 'claim' } },
    ].map((change) => ({ ...act, ...change })),
  ];
  for (const body of bodies) assert.equal((await server.post(body)).status, 400, JSON.stringify(body));
  assert.match((await (await server.post({ ...act, action: { type: 'send', text: ' ' } })).json()).refused, /empty/);
  assert.deepEqual([titlesOf(await server.device()), server.errors], [[], []]);
  assert.throws(() => createThreads({ server: '/api/chat', store: {} }), /no `store`/);
});

test('a store that fails starts no run, and the message goes once it is back', async (t) => {
  const store = memoryStore();
  let isDown = true;
  const write = (...change) =>
    isDown ? Promise.reject(new Error('The disk is full.')) : store.threads.write(...change);
  const server = await world(t, { store: { ...store, threads: { ...store.threads, write } } });
  const one = await server.device();
  for (const [runs, text] of ['a', 'b'].entries()) {
    isDown = true;
    await one.session.send(text);
    assert.deepEqual([problemsOf(one), server.bodies.length], [['offline'], runs]);
    isDown = false;
    await becomes(() => [texts(one).at(-1), runOf(one).status, problemsOf(one)], [`Answer to ${text}`, 'done', []]);
  }
  assert.equal(server.bodies.length, 2);
});

test('an action and its receipt are stored in one entry, so that a death between two cannot repeat it', async (t) => {
  const store = memoryStore();
  const entries = [];
  await store.threads.watch('ada', (_, entry) => entries.push(entry.text));
  const server = await world(t, { store });
  const one = await server.device();
  await one.session.send('a');
  await server.post({ op: 'act', threadId: one.id, actionId: 'its-id', action: { type: 'send', text: 'xylophone' } });
  assert.match(
    entries.find((text) => text.includes('xylophone')),
    /its-id/,
  );
});

test('a store with logs alone serves sessions as before, and says that it keeps no threads', async (t) => {
  const server = await world(t, {
    store: { open: (...kind) => ({ ...memoryStore().open(...kind), delete: undefined }) },
  });
  const session = createSession({ url: server.url, headers: { 'x-user': 'ada' } });
  await session.send('hi');
  assert.deepEqual(texts({ session }), ['hi', 'Answer to hi']);
  session.dispose();
  const { threads } = await server.device();
  assert.match(threads.getSnapshot().problems[0].message, /keeps no threads/);
});

for (const protocol of PROTOCOLS.filter((name) => name !== 'langgraph')) {
  test(`a device that names no protocol holds a conversation on ${protocol}`, async (t) => {
    const events = () => reading(new Response(textStreams[protocol](['Hel', 'lo']).join(''))).read();
    const kit = createAgentServer({
      protocol,
      store: memoryStore(),
      owner: () => 'ada',
      run: async () => ReadableStream.from(await events()),
    });
    const one = await device(t, (await serve(t, kit)).url);
    await one.session.send('Question');
    assert.deepEqual([texts(one), runOf(one).status], [['Question', 'Hello'], 'done']);
    const { messages } = await kit.readThread('ada', one.id);
    assert.deepEqual(
      messages.map(({ role }) => role),
      ['user', 'assistant'],
    );
    assert.match(JSON.stringify(messages), /Question.*Hello/);
  });
}

test('on a host that compiles no wasm, sessions work as before, and threads do with runglass/nowasm', async () => {
  const printedWith = (imports) =>
    run(root, [
      process.execPath,
      '--input-type=module',
      '-e',
      `${imports}
      import { createAgentServer, memoryStore } from 'runglass/server';
      new Request('http://localhost');
      WebAssembly.Module = class { constructor() { throw new Error('Forbidden'); } };
      const run = async function* () { yield { type: 'finish' }; };
      const kit = createAgentServer({ store: memoryStore(), owner: () => 'ada', run, onError: String });
      const post = (query, body) => kit.fetch(new Request('http://localhost/' + query, {
        method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }));
      const plain = await post('', { id: 'a', messages: [] });
      const kept = await post('?action=threads', { op: 'act', threadId: 'b', actionId: '1', action: { type: 'send', text: 'hi' } });
      console.log(plain.status, (await plain.text()).includes('finish'), kept.status, await kept.text());`,
    ]);
  assert.match(await printedWith(''), /200 true 500 .*runglass\/nowasm/);
  assert.match(await printedWith("import 'runglass/nowasm';"), /200 true 200 .*revision/);
});

test('a page with no server loads neither the code nor the wasm for one', async () => {
  const contents = "export * from 'runglass'; export * from 'runglass/threads'; export * from 'runglass/testing';";
  const options = { bundle: true, splitting: true, format: 'esm', outdir: '/', write: false, metafile: true };
  const { outputFiles, metafile } = await build({ ...options, stdin: { contents, resolveDir: root } });
  const isLazy = ({ path }) =>
    Object.entries(metafile.outputs).some(
      ([name, { entryPoint }]) => name.endsWith(path) && entryPoint?.includes('server-home'),
    );
  const holding = (text) => outputFiles.filter((file) => file.text.includes(text));
  assert.deepEqual(holding('action=threads').map(isLazy), [true]);
  assert.deepEqual(holding(serverWasm.slice(0, 400)), []);
});
