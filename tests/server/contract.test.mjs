// The kit's routes: resume, ownership, limits, feedback and refusals.
import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { createAgentServer, fileStore, HttpError, memoryStore } from 'runglass/server';
import { toNodeListener } from 'runglass/server-node';
import { until } from '../support/waiting.mjs';
import { caller, latch, listen, reading, scratchFolder, storeWith, typesOf } from './support/http.mjs';

const feedback = { trace_id: 'a1', message_id: 'm', type: 'thumbs', value: 1, timestamp: '2030-01-01T00:00:00Z' };

/** Its agent sends two events, waits for `go`, and finishes. */
function kit(options) {
  const go = latch();
  const ends = [];
  const server = createAgentServer({
    store: memoryStore(),
    owner: (request) => request.headers.get('x-user'),
    onRunEnd: ({ outcome }) => ends.push(outcome),
    onError() {},
    async *run() {
      yield* [{ type: 'start' }, { type: 'start-step' }];
      await go;
      yield { type: 'finish' };
    },
    ...options,
  });
  return { go, ends, server, ...caller(server) };
}

const isSecond = ({ sseId }) => sseId === 2;
const refusal = async (response) => [response.status, (await response.json()).error.code];

test('a run outlasts its connection, and resumes after the last event seen', async () => {
  const app = kit();
  const first = await app.run();
  await first.read(isSecond);
  await first.hangUp();
  const [rest, reloaded] = [await app.resume({ runId: 'r' }, 2), await app.resume({ runId: '' })];
  app.go.open();
  assert.deepEqual(await reading(rest).read(), [{ type: 'finish', sseId: 3 }]);
  assert.deepEqual(typesOf(await reading(reloaded).read()), ['start', 'start-step', 'finish']);

  assert.equal((await app.resume({})).status, 204);
  assert.equal((await app.resume({ runId: 'other' })).status, 204);
  assert.equal(await (await app.resume({ runId: 'r' }, 3)).text(), 'data: [DONE]\n\n');
});

test("a page that lacks an earlier message's answer does not join the run of a later one", async (t) => {
  const app = kit();
  t.after(() => app.go.open());
  const asked = (...ids) => ({ messages: ids.map((id) => ({ id, role: 'user', parts: [] })) });
  await (await app.run({ runId: 'r1', ...asked('u1') })).read(isSecond);
  await (await app.run({ runId: 'r2', ...asked('u1', 'u2') })).read(isSecond);
  const statusFor = async (turn) => (await app.resume({ turn })).status;
  assert.deepEqual(await Promise.all(['u1', 'u2', 'an id of the app', ''].map(statusFor)), [204, 200, 200, 200]);
});

test('a disconnect cancels a run that its page has no name for', async (t) => {
  const app = kit();
  const stream = await (await listen(t, toNodeListener(app.server.fetch))).run({ runId: undefined });
  await stream.read(isSecond);
  await stream.hangUp();
  assert.deepEqual(await until(() => app.ends[0]), 'cancelled');
});

test('a cancel ends the response of an agent that has not yet given its stream', async () => {
  const started = latch();
  const app = kit({ run: () => new Promise(started.open) });
  const running = app.run();
  await started;
  await app.cancel();
  assert.deepEqual(typesOf(await (await running).read()), ['abort']);
});

test('a quiet stream is kept alive, past its lease', async () => {
  const app = kit({ limits: { leaseMs: 3000 } });
  await app.run();
  let received = '';
  for await (const chunk of (await app.resume({ runId: 'r' }, 2)).body) {
    received += Buffer.from(chunk);
    if (received.split(': keep-alive').length > 4) app.go.open();
  }
  assert.match(received, /^(: keep-alive\n\n){4,}id: 3\n/);
});

test('no event is sent before it is stored, and none after the store fails', async () => {
  const app = kit({ store: storeWith((records) => assert.doesNotMatch(records, /"finish"/)) });
  const stream = await app.run();
  await stream.read(isSecond);
  app.go.open();
  assert.deepEqual(typesOf(await stream.read()), ['start', 'start-step', 'error']);
});

test('nobody but its owner can read, resume, cancel or look up a run', async () => {
  const go = latch();
  const app = kit({
    async *run({ owner }) {
      yield { type: 'tool-input-available', toolCallId: 'c', toolName: 'read', input: { owner } };
      await go;
      yield { type: 'finish' };
    },
  });
  const stream = await app.run();
  await stream.read(() => true);

  const stranger = caller(app.server, 'stranger');
  assert.equal((await stranger.resume({ runId: 'r' })).status, 204);
  assert.equal((await stranger.resume({})).status, 204);
  assert.deepEqual(await stranger.lookup({ runId: 'r', toolCallId: 'c' }), { toolCallId: 'c', status: 'unknown' });
  assert.equal((await (await stranger.run()).read(() => true))[0].input.owner, 'stranger');
  assert.doesNotMatch(JSON.stringify(await stranger.cancel()), /sample-user/);
  go.open();
  assert.equal((await stream.read()).at(-1).type, 'finish');

  const nobody = caller(app.server, '');
  for (const path of ['', '/cancel', '/lookup', '/feedback']) assert.equal((await nobody.post(path, {})).status, 401);
  assert.equal((await nobody.resume({})).status, 401);
  assert.throws(() => kit({ owner: undefined }), /`owner` is required/);
});

test('bad requests are refused with a code', async () => {
  const app = kit({ limits: { runBytes: 200, controlBytes: 100 } });
  const json = { method: 'POST', headers: { 'content-type': 'application/json' } };
  for (const [response, expected] of [
    [app.send('', { method: 'GET' }), [405, 'method_not_allowed']],
    [app.send('', { method: 'POST', body: '{"id":"t"}' }), [415, 'unsupported_media_type']],
    [app.send('', { ...json, body: '{' }), [400, 'bad_request']],
    [app.send('', json), [400, 'bad_request']],
    [app.post('', []), [400, 'bad_request']],
    [app.post('', { id: { $ne: '' } }), [400, 'bad_request']],
    [app.post('', { id: 't', padding: 'x'.repeat(200) }), [413, 'body_too_large']],
    [app.post('?action=cancel', { threadId: 't' }), [400, 'bad_request']],
    [app.post('/cancel', { threadId: 't', runId: 'x'.repeat(100) }), [413, 'body_too_large']],
    [app.post('/lookup', { threadId: 't', toolCallId: 'c', step: -1 }), [400, 'bad_request']],
    [app.post('/feedback', { type: 'thumbs' }), [400, 'bad_request']],
    [app.resume({}, 'soon'), [400, 'bad_request']],
    [app.resume({ threadId: 'x'.repeat(257) }), [400, 'bad_request']],
  ]) {
    assert.deepEqual(await refusal(await response), expected);
  }
  assert.throws(() => kit({ limits: { leaseMs: 0 } }), /limits\.leaseMs/);
  assert.throws(() => kit({ protocol: 'smoke' }), /no protocol named "smoke"/);
});

test('an endless body is refused without being read to its end', async () => {
  const body = new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(65_536)) });
  const headers = { 'content-type': 'application/json' };
  assert.equal((await kit().send('/cancel', { method: 'POST', headers, body, duplex: 'half' })).status, 413);
});

test('an agent can refuse a request, and its other errors stay on the server', async () => {
  const errors = [];
  const throwing = (error) => kit({ run: () => Promise.reject(error), onError: (seen) => void errors.push(seen) });
  assert.deepEqual(await refusal(await throwing(new HttpError(429, 'quota', 'Later.')).post('', { id: 't' })), [
    429,
    'quota',
  ]);
  const response = await throwing(new Error('secret')).post('', { id: 't' });
  assert.equal(response.status, 500);
  assert.doesNotMatch(await response.text(), /secret/);
  assert.deepEqual(errors, [new Error('secret')]);
});

test('an agent that gives a Response, bytes or nothing is told what to give', async () => {
  for (const given of [new Response('data: {}\n\n'), new Response('data: {}\n\n').body, undefined]) {
    const app = kit({ run: () => given, onError: (error) => error.message });
    assert.match((await (await app.run()).read())[0].errorText, /`run` must give/);
  }
});

test('each protocol gets its own framing', async () => {
  for (const [protocol, event, expected] of [
    ['native', { type: 'done' }, 'id: 1\ndata: {"type":"done"}\n\n'],
    ['openai-chat', { choices: [] }, 'id: 1\ndata: {"choices":[]}\n\ndata: [DONE]\n\n'],
    ['anthropic', { type: 'ping' }, 'id: 1\nevent: ping\ndata: {"type":"ping"}\n\n'],
    ['openai-responses', { type: 'a\nb' }, 'id: 1\nevent: a b\ndata: {"type":"a\\nb"}\n\n'],
  ]) {
    const app = kit({ protocol, run: () => ReadableStream.from([event]) });
    assert.equal(await (await app.post('', { threadId: 't' })).text(), expected);
  }
});

test('feedback is stored once, however often it is sent', async () => {
  const app = kit();
  await Promise.all([1, 2, 3].map(() => app.post('/feedback', feedback)));
  assert.equal((await app.post('/feedback', feedback)).status, 200);
  await app.post('/feedback', { ...feedback, reason: 'Clear' });
  assert.deepEqual(await app.server.readFeedback(), [
    { owner: 'sample-user', event: feedback },
    { owner: 'sample-user', event: { ...feedback, reason: 'Clear' } },
  ]);
});

test('feedback that could not be kept is taken when it comes again', async () => {
  let tries = 0;
  const app = kit({ onFeedback: () => assert.ok(++tries > 1) });
  const statuses = [];
  for (const _ of [1, 2, 3]) statuses.push((await app.post('/feedback', feedback)).status);
  assert.deepEqual([statuses, tries], [[500, 200, 200], 2]);
});

test("feedback on another user's trace is refused, from the moment that its id is streamed", async () => {
  const app = kit({
    traces: false,
    async *run() {
      yield { type: 'start', messageMetadata: { traceId: feedback.trace_id } };
      await app.go;
    },
  });
  await (await app.run()).read(() => true);
  assert.deepEqual(await refusal(await caller(app.server, 'stranger').post('/feedback', feedback)), [403, 'forbidden']);
  assert.deepEqual(await app.server.readFeedback(), []);
  assert.equal((await app.post('/feedback', feedback)).status, 200);
  app.go.open();
});

test('files are private, and no id reaches a path', async () => {
  const root = scratchFolder();
  const app = kit({ store: fileStore(join(root, 'a', 'store')) });
  app.go.open();
  const address = { threadId: '../../x\0\ud800', runId: '/..\n' };
  await (await app.run({ id: address.threadId, runId: address.runId })).read();
  assert.equal((await app.cancel(address)).stopped, false);
  const logs = readdirSync(root, { recursive: true }).filter((path) => /\.log$/.test(path));
  assert.equal(logs.length, 3);
  for (const path of logs) {
    assert.match(path, /^a\/store\/(events|leases|ledgers)\/[0-9a-f]{64}\.log$/);
    assert.equal(statSync(join(root, path)).mode & 0o077, 0);
  }
});

test('the file store skips a record cut short at any byte, and keeps those around it', async () => {
  const record = Buffer.from('\x1e{"text":"é"}\n');
  for (let length = 1; length < record.length; length++) {
    const root = scratchFolder();
    const logs = fileStore(root).open('events', { keepMs: Infinity });
    await logs.append('id', ['1']);
    const file = readdirSync(join(root, 'events')).find((name) => name.endsWith('.log'));
    appendFileSync(join(root, 'events', file), record.subarray(0, length));
    const { records, cursor } = await logs.read('id', 0);
    await logs.append('id', ['2']);
    assert.deepEqual([records, (await logs.read('id', cursor)).records], [['1'], ['2']]);
  }
});

for (const kind of ['memory', 'files']) {
  test(`logs in ${kind} expire, and a forgotten call is unknown`, async () => {
    const root = scratchFolder();
    const app = kit({
      store: kind === 'files' ? fileStore(root) : memoryStore(),
      limits: { keepEventsMs: 100, keepLedgerMs: 2000, leaseMs: 100 },
      async *run({ guard }) {
        await guard({ send: { execute() {} } }).send.execute({}, { toolCallId: 'c' });
        yield { type: 'finish' };
      },
    });
    await (await app.run()).read();
    await until(async () => (await app.resume({ runId: 'r' })).status === 204);
    await until(async () => (await app.server.readOperations('sample-user', 't')).length === 0);
    if (kind === 'files') {
      const logs = () => readdirSync(root, { recursive: true }).filter((path) => path.endsWith('.log'));
      const expired = logs();
      await (await app.run({ id: 'another' })).read();
      await until(() => !logs().some((path) => expired.includes(path)));
    }
    assert.equal(await app.status(), 'unknown');
  });
}

test('the Node adapter takes a body that a framework has parsed, and refuses a large one', async (t) => {
  const listener = toNodeListener(kit({ limits: { controlBytes: 1000 } }).server.fetch);
  const framework = await listen(t, async (request, response) => {
    request.body = JSON.parse(await text(request));
    listener(request, response);
  });
  assert.deepEqual((await framework.cancel()).operations, []);
  const plain = await listen(t, listener);
  assert.deepEqual(await refusal(await plain.post('/cancel', { padding: 'x'.repeat(20_000) })), [
    413,
    'body_too_large',
  ]);
});
