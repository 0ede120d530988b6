// What a device gets of a run, and when: after a Stop, after a whole entry, and after a change of leader.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createAgentServer, memoryStore } from 'runglass/server';
import { latch } from '../server/support/http.mjs';
import { becomes, until } from '../support/waiting.mjs';
import { device, reaches, runOf, texts, textsOf } from './support.mjs';

const SERVER = 'http://localhost/api/chat';
const delta = (text) => ({ type: 'text-delta', id: '0', delta: text });
const [opening, ending] = [
  [{ type: 'start' }, { type: 'text-start', id: '0' }],
  [{ type: 'text-end', id: '0' }, { type: 'finish' }],
];
const kitOf = (run, options) => createAgentServer({ store: memoryStore(), owner: () => 'ada', run, ...options });
/** Each request first waits for `before(body)`. */
const fetchOf = (kit, before) => async (url, init) => {
  await before?.(JSON.parse(init.body));
  return kit.fetch(new Request(url, init));
};

test('Stop freezes the text at once, though more is stored before the server hears of it', async (t) => {
  const [more, arrival] = [latch(), latch()];
  const kit = kitOf(async function* () {
    yield* [...opening, delta('Ebb 🌊')];
    await more;
    yield delta(' and flow');
    await latch();
  });
  const one = await device(t, SERVER, { fetch: fetchOf(kit, ({ action }) => action?.type === 'stop' && arrival) });
  const other = await device(t, SERVER, { fetch: fetchOf(kit), threadId: one.id });
  const sent = one.session.send('Tides?');
  await becomes(() => texts(one)[1], 'Ebb 🌊');
  const shown = new Set();
  one.session.subscribe(() => shown.add(texts(one)[1]));
  one.session.stop();
  more.open();
  await becomes(() => texts(other)[1], 'Ebb 🌊 and flow');
  shown.add(texts(one)[1]);
  arrival.open();
  await sent;
  await reaches(other, 'interrupted');
  const { messages } = await kit.readThread('ada', one.id);
  assert.deepEqual([[...shown], texts(one)[1], texts(other)[1]], [['Ebb 🌊'], 'Ebb 🌊', 'Ebb 🌊']);
  assert.doesNotMatch(textsOf(messages)[1], /flow/);
});

test('a device that reads a run only after its end still hears its data and its faults, once', async (t) => {
  const passing = { type: 'data-note', data: 'high', transient: true };
  const broken = { type: 'text-delta', id: '0', delta: 7 };
  const kit = kitOf(() => ReadableStream.from([...opening, passing, broken, delta('Noon. '.repeat(99)), ...ending]));
  const [heard, stream] = [[], latch()];
  const early = await device(t, SERVER, { fetch: fetchOf(kit) });
  const fetch = fetchOf(kit, ({ op, threads }) => op === 'follow' && threads.length > 0 && stream);
  const late = await device(t, SERVER, { fetch, onData: (...data) => heard.push(data) });
  await early.threads.open(late.id);
  const watching = early.threads.getSnapshot();
  const sent = late.session.send('Tides?');
  await reaches(watching, 'done');
  await watching.session.dispatch({ type: 'resume' });
  stream.open();
  await sent;
  const diagnosticsOf = ({ session }) => session.getSnapshot().diagnostics;
  assert.notDeepEqual(diagnosticsOf(watching), []);
  assert.deepEqual([heard, diagnosticsOf(late)], [[['note', 'high']], diagnosticsOf(watching)]);
});

test('a follower is not sent a long thread again when the server writes it anew', async (t) => {
  const store = memoryStore();
  const deltas = Array.from({ length: 1500 }, () => delta('a'));
  const stored = latch();
  // The raw stream is what makes the thread grow, and a run that ends between two saves never has it stored.
  async function* run() {
    yield* [...opening, ...deltas];
    await stored;
    yield* ending;
  }
  const kit = kitOf(run, { store });
  const messages = [{ id: 'm', role: 'user', parts: [{ type: 'text', text: `Landmark ${'x'.repeat(80_000)}` }] }];
  const threadId = await kit.importThread('ada', { messages, title: 'Long' });
  let received = '';
  async function fetch(url, init) {
    const response = await kit.fetch(new Request(url, init));
    const tap = new TransformStream({
      transform(chunk, controller) {
        received += Buffer.from(chunk);
        controller.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(tap), response);
  }
  const one = await device(t, SERVER, { fetch, threadId });
  const answered = one.session.send('One');
  await becomes(() => texts(one).at(-1).length, deltas.length);
  stored.open();
  await answered;
  await until(async () => (await store.threads.read('ada', threadId, 0)).entries[0].revision > 1);
  await one.session.send('Two');
  const fresh = await device(t, SERVER, { fetch: fetchOf(kit), threadId });
  assert.deepEqual(one.session.getSnapshot().messages, fresh.session.getSnapshot().messages);
  assert.equal(received.split('Landmark').length, 2);
});

test('a run whose leader has lost the thread goes on, and the next leader has each of its words once', async (t) => {
  const store = memoryStore();
  const more = latch();
  const kit = kitOf(
    async function* () {
      yield* [...opening, delta('Ebb')];
      await more;
      yield* [delta(' and flow'), ...ending];
    },
    { store },
  );
  const one = await device(t, SERVER, { fetch: fetchOf(kit) });
  void one.session.send('Tides?');
  await becomes(() => texts(one)[1], 'Ebb');
  // Another server takes the thread, and dies.
  await until(async () => {
    const { head } = await store.threads.read('ada', one.id, 0);
    const entry = { revision: head.revision + 1, whole: false, text: '{}\t' };
    return store.threads.write('ada', { row: head, leader: 'lapsed', entry, passages: [] });
  });
  const resumed = one.session.resume();
  more.open();
  await resumed;
  await reaches(one, 'done');
  assert.deepEqual([texts(one), runOf(one).error], [['Tides?', 'Ebb and flow'], undefined]);
});
