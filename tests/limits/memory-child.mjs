// One page that runs the case that its argument names, and fails by throwing. Each case has a process of its own,
// because it measures or exhausts the memory of the whole page.
import assert from 'node:assert/strict';
import { setImmediate } from 'node:timers/promises';
import { createSession, renderMarkdown } from 'runglass';
import { createThreads } from 'runglass/threads';
import { pending } from '../support/chat.mjs';
import { partsOf, textOf } from '../support/snapshot.mjs';
import { bytesOf, sse } from '../support/wire.mjs';
import { endings, MIB, openings, text } from './floods.mjs';
import { mapStore } from './map-store.mjs';

const memories = [];
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...given) {
    super(...given);
    memories.push(new WeakRef(Object.values(this.exports).find((value) => value instanceof WebAssembly.Memory)));
  }
};

/** The size of each wasm memory that is still in use. */
async function wasmMebibytes() {
  for (let round = 0; round < 3; round++) {
    await setImmediate();
    globalThis.gc();
  }
  return memories.map((memory) => (memory.deref()?.buffer.byteLength ?? 0) / MIB);
}

const SHORT_ANSWER = [openings['ai-sdk'] + endings['ai-sdk']];

/** Session options whose server gives these answers in turn, and then short ones. Chunks are made as they are read. */
function answering(...answers) {
  const requests = [];
  async function fetch(_, { body, signal }) {
    requests.push({ length: body.length, signal });
    const answer = answers.shift() ?? SHORT_ANSWER;
    async function* bytes() {
      for await (const chunk of answer) yield bytesOf(chunk);
    }
    return new Response(ReadableStream.from(bytes()));
  }
  return { url: '/chat', fetch, requests };
}

const screenshot = (n, mebibytes) => ({
  type: 'file',
  mediaType: 'image/png',
  url: `data:image/png;base64,${`${n}`.padStart(4, 'A').repeat((mebibytes * MIB) / 4)}`,
});

function* screenshots(count, mebibytes) {
  yield openings['ai-sdk'];
  for (let n = 0; n < count; n++) yield sse(screenshot(n, mebibytes));
  yield endings['ai-sdk'];
}

const runOf = (session) => session.getSnapshot().run;
const filesOf = (session) => partsOf(session.getSnapshot(), 'file');

async function assertGoesOn(session) {
  await session.send('Again');
  assert.equal(runOf(session).error, undefined);
  assert.deepEqual([runOf(session).status, session.getSnapshot().messages.at(-1).parts[0].text], ['done', 'Kept']);
}

/** A session that is halfway through its answer, and the function that checks that it can finish. */
async function neighbour() {
  const [halfway, resumed] = [pending(), pending()];
  async function* slowly() {
    yield openings['ai-sdk'];
    await resumed;
    yield text(' going') + endings['ai-sdk'];
  }
  const session = createSession(answering(slowly()));
  session.subscribe(() => textOf(session.getSnapshot()) === 'Kept' && halfway.resolve());
  const answered = session.send('Hello');
  await halfway;
  return async () => {
    resumed.resolve();
    await answered;
    assert.deepEqual([runOf(session).status, textOf(session.getSnapshot())], ['done', 'Kept going']);
    session.dispose();
    assert.equal(renderMarkdown('*a*').trim(), '<p><em>a</em></p>');
  };
}

const doubling = { op: 'copy', from: '/a', path: '/a/-' };
const agUi = (...events) => sse({ type: 'RUN_STARTED' }, events);
const agUiText = { type: 'TEXT_MESSAGE_CHUNK', messageId: 'm', delta: 'Kept' };

async function refusesCopies(opening, patchEvent, patches) {
  const finish = await neighbour();
  const events = [agUiText, opening, patches.map(patchEvent)];
  const again = agUi({ ...agUiText, messageId: 'n' }, { type: 'RUN_FINISHED' });
  const session = createSession({ protocol: 'ag-ui', ...answering([agUi(events)], [again]) });
  await session.send('Hello');
  assert.deepEqual([runOf(session).error.code, textOf(session.getSnapshot())], ['conversation_too_large', 'Kept']);
  assert.ok(Math.max(...(await wasmMebibytes())) < 200);
  await assertGoesOn(session);
  await finish();
}

const state = (snapshot) => ({ type: 'STATE_SNAPSHOT', snapshot });
const delta = (delta) => ({ type: 'STATE_DELTA', delta });
const bomb = [Array(22).fill(doubling), ...Array(12).fill([doubling])];
const activity = { messageId: 'a', activityType: 'plan' };

async function openThreads(store, session, threadId) {
  const threads = createThreads({ store, session, threadId });
  await threads.ready;
  return threads;
}

const cases = {
  'a patch that doubles the state': () => refusesCopies(state({ a: [0] }), delta, bomb),
  'patches that each double the state': () => refusesCopies(state({ a: [0] }), delta, Array(40).fill([doubling])),
  'patches that copy a long string': () =>
    refusesCopies(
      state({ a: 'x'.repeat(MIB), b: [] }),
      delta,
      Array(3000).fill([{ op: 'copy', from: '/a', path: '/b/-' }]),
    ),
  'a patch that doubles a data part': () =>
    refusesCopies(
      { type: 'ACTIVITY_SNAPSHOT', ...activity, content: { a: [0] } },
      (patch) => ({ type: 'ACTIVITY_DELTA', ...activity, patch }),
      bomb,
    ),

  async 'a stored patch that doubles the state'() {
    const finish = await neighbour();
    const threads = await openThreads(mapStore(), {
      protocol: 'ag-ui',
      ...answering([agUi({ type: 'RUN_FINISHED' })]),
    });
    const { currentId, session } = threads.getSnapshot();
    await session.send('Hello');
    const file = { ...JSON.parse(await threads.export(currentId)), threadId: 'other' };
    const stored = JSON.stringify({ ...file, state: { a: [0] }, statePatch: Array(30).fill(doubling) });
    await assert.rejects(threads.import(stored), /limits\.memoryBytes/);
    await finish();
  },

  async 'events that add up past the default limit'() {
    const finish = await neighbour();
    const server = answering(screenshots(1000, 4));
    const session = createSession(server);
    await session.send('Hello');
    assert.deepEqual([runOf(session).error.code, server.requests[0].signal.aborted], ['conversation_too_large', true]);
    const kept = filesOf(session).length * 4;
    assert.ok(kept > 400 && kept <= 448, `${kept} MiB were kept`);
    assert.ok(Math.max(...(await wasmMebibytes())) < 600);
    await assertGoesOn(session);
    await finish();
  },

  async 'small values that add up past a limit of its own'() {
    function* zeros() {
      yield openings['ai-sdk'];
      for (;;) yield sse({ type: 'data-row', data: Array(1000).fill(0) });
    }
    const session = createSession({ ...answering(zeros()), limits: { memoryBytes: 32 * MIB } });
    await session.send('Hello');
    assert.equal(runOf(session).error.code, 'conversation_too_large');
    assert.ok(Math.max(...(await wasmMebibytes())) < 48);
    await assertGoesOn(session);
  },

  async 'a stored thread with 300 MiB of screenshots'() {
    const store = mapStore();
    const writer = await openThreads(store, answering(...Array.from({ length: 3 }, () => screenshots(25, 4))));
    const { currentId, session } = writer.getSnapshot();
    for (let turn = 0; turn < 3; turn++) await session.send('Look');
    assert.deepEqual([runOf(session).status, filesOf(session).length], ['done', 75]);
    await writer.dispose();

    for (const messages of [8, 10]) {
      const before = memories.length;
      const server = answering();
      const reader = await openThreads(store, server, currentId);
      const { session } = reader.getSnapshot();
      assert.ok(filesOf(session)[74].data === screenshot(24, 4).url.split(',')[1]);
      await assertGoesOn(session);
      assert.ok(server.requests[0].length > 300 * MIB);
      assert.deepEqual([session.getSnapshot().messages.length, reader.getSnapshot().problems], [messages, []]);
      const size = Math.max(...(await wasmMebibytes()).slice(before - 1));
      assert.ok(size < 1000, `${size} MiB of wasm memory`);
      await reader.dispose();
    }
  },

  async 'idle threads'() {
    const count = 6;
    const threads = await openThreads(mapStore(), () => answering(screenshots(10, 4)));
    const sessions = [];
    for (let n = 0; n < count; n++) {
      sessions.push(threads.create());
      await sessions[n].send(`Thread ${n}`);
    }
    threads.create();
    const total = async () => (await wasmMebibytes()).reduce((sum, size) => sum + size);
    while ((await total()) > 2 * 40 * 4) await setImmediate();
    assert.deepEqual(
      threads.getSnapshot().threads.map(({ status }) => status),
      Array(count).fill('done'),
    );

    const [first] = sessions;
    assert.equal(filesOf(first).length, 10);
    await first.send('More');
    assert.deepEqual([runOf(first).status, filesOf(first).length], ['done', 20]);
    assert.equal(await threads.open(first.getSnapshot().threadId), first);
    await threads.dispose();
  },

  // The last two run with less wasm memory than the limit allows, so that the core traps.
  async 'a trap'() {
    const finish = await neighbour();
    function* flood() {
      yield openings['ai-sdk'] + sse({ type: 'tool-input-available', toolCallId: 'a', toolName: 'pay', input: {} });
      for (let n = 0; ; n++) yield sse(screenshot(n, 4));
    }
    const server = answering(flood());
    const cancels = [];
    const session = createSession({ ...server, threadId: 't', cancel: async (run) => void cancels.push(run) });
    session.subscribe(() => {});
    await session.send('Hello');
    const snapshot = session.getSnapshot();
    const { status, error, working } = snapshot.run;
    assert.deepEqual([status, error.code, working, textOf(snapshot)], ['error', 'core_failed', false, 'Kept']);
    assert.deepEqual([partsOf(snapshot, 'tool')[0].outcomeUnknown, server.requests[0].signal.aborted], [true, true]);
    await session.send('Again');
    await finish();
    assert.deepEqual(cancels, [{ threadId: 't', runId: '' }]);
    session.dispose();
    await assertGoesOn(createSession(answering()));
  },

  async 'a trap in a stored thread'() {
    const huge = [`data: {"type":"data-a","data":[${'[0],'.repeat(900_000)}0]}\n\n`];
    const threads = await openThreads(mapStore(), answering(SHORT_ANSWER, huge, SHORT_ANSWER, screenshots(1, 4)));
    const { currentId, session } = threads.getSnapshot();
    await session.send('Hello');
    await session.send('Too much');
    assert.equal(runOf(session).error.code, 'core_failed');
    assert.equal(await threads.open(currentId), session);
    const texts = () => session.getSnapshot().messages.map(({ parts }) => parts[0]?.text);
    assert.deepEqual(texts().slice(0, 3), ['Hello', 'Kept', 'Too much']);
    await assertGoesOn(session);
    // A short answer fits even beside what the trap has left in memory, and this does not.
    await session.send('Look');
    assert.deepEqual([runOf(session).status, filesOf(session).length], ['done', 1]);
    assert.deepEqual(threads.getSnapshot().problems, []);
    await threads.dispose();
  },
};

await cases[process.argv[2]]();
console.log('held');
process.exit();
