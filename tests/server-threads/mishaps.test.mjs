// What a slow link, a reload, a damaged thread, an odd file or a store's hiccup must not cost.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createAgentServer, fileStore, memoryStore } from 'runglass/server';
import { latch, scratchFolder, serve } from '../server/support/http.mjs';
import { becomes } from '../support/waiting.mjs';
import { callsOf, device, problemsOf, reaches, runOf, texts, textsOf, titlesOf, world } from './support.mjs';

/** A device whose agent answers each message with these events. */
async function deviceHearing(t, events) {
  const kit = createAgentServer({ store: memoryStore(), owner: () => 'ada', run: () => ReadableStream.from(events) });
  return device(t, (await serve(t, kit)).url);
}

/** A device that has had one turn, and whose requests now wait for the gate. */
async function behindGate(t) {
  let gate;
  const slow = async (url, init) => {
    await gate;
    return fetch(url, init);
  };
  const server = await world(t);
  const one = await server.device({ fetch: slow });
  await one.session.send('a');
  gate = latch();
  return [one, gate, server];
}

test('on a slow link, a choice that is made again after another is the one that counts', async (t) => {
  const [one, gate] = await behindGate(t);
  const answer = () => one.session.getSnapshot().messages[1];
  for (const value of ['up', 'down', 'up']) one.session.giveFeedback(answer().id, { type: 'thumb', value });
  gate.open();
  await one.session.send('b');
  assert.equal(answer().feedback.value, 'up');
});

test("on a slow link, a message that follows an edit goes on the edit's branch", async (t) => {
  const [one, gate, server] = await behindGate(t);
  void one.session.edit(one.session.getSnapshot().messages[0].id, 'edited');
  void one.session.send('b');
  gate.open();
  await becomes(() => server.bodies.length, 3);
  assert.deepEqual(textsOf(server.bodies[2].messages), ['edited', 'Answer to edited', 'b']);
  await becomes(() => texts(one), ['edited', 'Answer to edited', 'b', 'Answer to b']);
});

test("after a reload, a thread that never reached the server is in its own user's list", async (t) => {
  const methods = {
    getItem: (key) => sessionStorage[key] ?? null,
    setItem: (key, value) => Object.assign(sessionStorage, { [key]: value }),
    removeItem: (key) => delete sessionStorage[key],
  };
  Object.defineProperty(globalThis, 'sessionStorage', { value: Object.create(methods), configurable: true });
  t.after(() => delete globalThis.sessionStorage);
  const server = await world(t);
  const cannotPost = (url, init) =>
    JSON.parse(init.body).op === 'act' ? Promise.reject(new TypeError('fetch failed')) : fetch(url, init);
  const before = await server.device({ fetch: cannotPost });
  void before.session.send('Keep me');
  void before.threads.create().send('Drop me');
  before.threads.create();
  await before.threads.dispose();

  assert.deepEqual(titlesOf(await server.device({ user: 'bob' })), []);
  const after = await server.device();
  assert.deepEqual(titlesOf(after).sort(), ['Drop me', 'Keep me']);
  await after.threads.delete(after.threads.getSnapshot().threads.find(({ title }) => title === 'Drop me').id);
  const session = await after.threads.open(before.id);
  await becomes(() => texts({ session }), ['Keep me', 'Answer to Keep me']);
  assert.deepEqual(titlesOf(await server.device()), ['Keep me']);
});

test('a thread that the server cannot read says so, and the others work', async (t) => {
  const store = memoryStore();
  const row = { id: 'newer', title: 'Newer', updatedAt: 1, status: 'done', working: false };
  await store.threads.write('ada', {
    row,
    entry: { revision: 1, whole: true, text: '{"version":99}\t' },
    passages: [],
  });
  const { threads } = await (await world(t, { store })).device();
  assert.deepEqual(problemsOf({ threads }), ['unreadable']);
  const session = threads.create();
  await session.send('a');
  assert.deepEqual([texts({ session }), problemsOf({ threads })], [['a', 'Answer to a'], []]);
});

test('a long `data:` URL with no content in it does not hold up the server', async (t) => {
  const one = await deviceHearing(t, [{ type: 'start' }, { type: 'finish' }]);
  await one.session.send('Look', { files: [{ url: `data:${'a'.repeat(2_000_000)}`, mediaType: 'text/plain' }] });
  assert.equal(runOf(one).status, 'done');
});

test('an edit that waits to be confirmed outlives its server', async (t) => {
  const server = await world(t);
  const one = await server.device();
  await one.session.send('call send_email');
  await one.session.approve(runOf(one).blocker.toolCallId);
  await one.session.edit(one.session.getSnapshot().messages[0].id, 'Edited');
  const other = await (await world(t, { store: fileStore(server.folder) })).device();
  await other.session.confirm();
  await reaches(other, 'done');
  assert.deepEqual(texts(other), ['Edited', 'Answer to Edited']);
});

test("the host is let go, though a run's last entry is stored only at the second try", async (t) => {
  const store = memoryStore();
  let failures = 1;
  const write = (owner, change) =>
    !change.leader && failures-- > 0 ? Promise.reject(new Error('Not now.')) : store.threads.write(owner, change);
  const unfinished = new Set();
  const waitUntil = (work) => unfinished.add(work) && work.then(() => unfinished.delete(work));
  const one = await (await world(t, { store: { ...store, threads: { ...store.threads, write } }, waitUntil })).device();
  await one.session.send('slow');
  await becomes(() => [failures < 1, runOf(one).status, unfinished.size], [true, 'done', 0]);
});

test('a refusal is told after more diagnostics than a page keeps', async (t) => {
  const events = [{ type: 'start' }, ...Array(2500).fill({ type: 'novel' }), { type: 'finish' }];
  const one = await deviceHearing(t, events);
  // By the second turn the device follows the thread, and so misses none.
  for (const text of ['a', 'b']) await one.session.send(text);
  await one.session.approve('none');
  const { diagnostics } = one.session.getSnapshot();
  assert.deepEqual(
    [problemsOf(one), diagnostics.length, diagnostics.at(-1).code],
    [['refused'], 1000, 'action_not_allowed'],
  );
});

test('a `body` that throws holds the message and says why, and is no obstacle to Stop', async (t) => {
  let isBroken = false;
  const one = await (await world(t)).device({ body: () => (isBroken ? JSON.parse('{') : {}) });
  void one.session.send('hold');
  await reaches(one, 'streaming');
  isBroken = true;
  one.session.stop();
  await reaches(one, 'interrupted');
  await one.session.send('Keep me');
  const [{ id, text, held }] = one.session.getSnapshot().queue;
  assert.deepEqual([text, held, problemsOf(one)], ['Keep me', true, ['refused']]);
  assert.match(one.threads.getSnapshot().problems[0].message, /`body` failed/);
  isBroken = false;
  await one.session.sendQueued(id);
  assert.deepEqual([texts(one).at(-1), problemsOf(one)], ['Answer to Keep me', []]);
});

test("a turn keeps its device's tools and mode when another device answers it, through a new server", async (t) => {
  const store = fileStore(scratchFolder());
  const tools = { locate: { risk: 'reversible', run: () => 'Oslo' } };
  const call = (id) => ({ type: 'tool-input-available', toolCallId: id, toolName: 'locate', input: {} });
  const run = ({ body: { step } }) => ReadableStream.from([{ type: 'start' }, call(`c${step}`), { type: 'finish' }]);
  const urlOf = async () => (await serve(t, createAgentServer({ store, owner: () => 'ada', run }))).url;
  let url = await urlOf();
  const toLatest = (_, init) => fetch(`${url}?action=threads`, init);
  const laptop = await device(t, url, { tools, approvalMode: 'ask', fetch: toLatest });
  await laptop.session.send('Where am I?');
  url = await urlOf();
  const phone = await device(t, url, { threadId: laptop.id });
  void phone.session.approve(runOf(phone).blocker.toolCallId);
  await becomes(() => callsOf(phone).map(({ status, output }) => output ?? status), ['Oslo', 'awaiting_approval']);
});

test('an owner with no room left is told, keeps the message, and goes on after deleting a thread', async (t) => {
  const server = await world(t, { limits: { ownerBytes: 100_000 } });
  const one = await server.device();
  await one.session.send('call send_email');
  const messages = [{ id: 'm', role: 'user', parts: [{ type: 'text', text: 'x'.repeat(90_000) }] }];
  const large = await server.kit.importThread('ada', { messages });
  await one.session.approve(runOf(one).blocker.toolCallId);
  await one.session.send('Keep me');
  const [{ id, held }] = one.session.getSnapshot().queue;
  assert.deepEqual([held, server.emails.length, problemsOf(one)], [true, 1, ['refused']]);
  assert.match(one.threads.getSnapshot().problems[0].message, /reached the limit/);
  await assert.rejects(one.threads.import(await one.threads.export(large)), /reached the limit/);
  const stranger = await server.device({ user: 'eve' });
  await stranger.session.send('Hello');
  assert.equal(texts(stranger)[1], 'Answer to Hello');
  await one.threads.delete(large);
  await one.session.sendQueued(id);
  assert.equal(texts(one).at(-1), 'Answer to Keep me');
});
