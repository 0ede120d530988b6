// `runglass calibrate`, and the server of `runglass review`, as they are installed.
import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { createSession } from 'runglass';
import { createAgentServer, fileStore, memoryStore } from 'runglass/server';
import { createScriptedBackend } from 'runglass/testing';
import { createThreads } from 'runglass/threads';
import { readTrace } from '../../tools/review/trace.ts';
import { replayTrace } from '../../web/dev/review/replay.ts';
import { scratchFolder } from '../server/support/http.mjs';
import { becomes, until } from '../support/waiting.mjs';
import { recordsIn, runglass, startReviewer } from './support.mjs';

const cases = (level, right, length) =>
  Array.from({ length }, (_, index) => `${JSON.stringify({ level, correct: index < right })}\n`).join('');
const calibrate = (input, ...args) => runglass(['calibrate', '-', ...args], { input });

test('calibrate gives 94% and 60%, also for a file saved on Windows', () => {
  const set = cases('supported', 141, 150) + cases('no_source', 30, 50);
  const { status, stdout } = calibrate(`\ufeff${set.replaceAll('\n', '\r\n')}\r\n`, '--check');
  assert.equal(status, 0);
  assert.match(stdout, /Supported +141 of 150 +94% +89% to 96.8%\nNo source +30 of 50 +60% +46.2% to 72.4%/);
  assert.match(stdout, /The levels track accuracy/);
});

test('calibrate says that equal rates do not track, and names a bad line', () => {
  const equal = calibrate(cases('supported', 120, 150) + cases('no_source', 40, 50), '--check');
  assert.match(equal.stdout, /do not track accuracy/);
  assert.equal(equal.status, 3);
  const bad = calibrate(`${cases('supported', 1, 1)}{"level":"high","correct":true}\n`);
  assert.match(bad.stderr, /line 2: "level" must be/);
  assert.deepEqual([bad.status, bad.stdout], [1, '']);
});

/** One turn on the kit's own store, in the native protocol, with a thumbs-down. */
async function reviewedFolder(prompt, options) {
  const folder = scratchFolder();
  const work = [];
  const kit = createAgentServer({
    protocol: 'native',
    store: fileStore(join(folder, '.runglass')),
    owner: () => 'sample-user',
    waitUntil: (promise) => work.push(promise),
    async *run() {
      yield { type: 'citation', id: '1', title: 'Sample', traceId: 'trace-1', messageId: 'm' };
      yield { type: 'token', text: 'It is {% blue %} [1].' };
      yield { type: 'done' };
    },
    ...options,
  });
  const fetch = (url, init) => kit.fetch(new Request(`http://localhost${url}`, init));
  const body = { task: 'colour', apiKey: 'sample-secret' };
  const session = createSession({ protocol: 'native', url: '/chat', feedback: '/chat/feedback', fetch, body });
  await session.send(prompt);
  session.giveFeedback(session.getSnapshot().messages[1].id, { type: 'thumb', value: 'down', reason: '=1+1' });
  await until(() => session.getSnapshot().messages[1].feedback.status === 'sent');
  await Promise.all(work);
  session.dispose();
  return folder;
}

const onlyLog = (...path) =>
  join(
    ...path,
    readdirSync(join(...path)).find((name) => name.endsWith('.log')),
  );
const post = (url, route, body = {}) =>
  fetch(`${url}/api/${route}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });

test('a torn last line is reported, and the rest opens', async () => {
  const cwd = await reviewedFolder('Which colour?');
  appendFileSync(onlyLog(cwd, '.runglass/feedback'), Buffer.from('\x1e{"owner":"é').subarray(0, -1));
  const { problems, ...summary } = JSON.parse(runglass(['review', '--json'], { cwd }).stdout);
  assert.match(problems.join(), /^\.runglass\/feedback\/\w+\.log: line 2: It is cut off\.$/);
  assert.deepEqual(summary, {
    counts: { negative: 1, task: 1, labelled: 0, all: 1 },
    events: 1,
    unmatched: 0,
    tasks: [{ task: 'colour', attempts: 1, completed: 0, failed: 0 }],
  });
  assert.doesNotMatch(readFileSync(onlyLog(cwd, '.runglass/transcripts'), 'utf8'), /sample-secret/);
});

test('with traces off, no conversation is kept, and feedback is counted as having none', async () => {
  const cwd = await reviewedFolder('Which colour?', { traces: false });
  assert.ok(!existsSync(join(cwd, '.runglass/transcripts')));
  assert.equal(JSON.parse(runglass(['review', '--json'], { cwd }).stdout).unmatched, 1);
  assert.match(runglass(['review', 'absent'], { cwd }).stderr, /absent: there is no such folder/);
});

test("an export keeps the file's other lines, and gives promptfoo nothing to load or run", async (t) => {
  const cwd = await reviewedFolder('file://notes.js {{ 7 * 7 }}');
  writeFileSync(join(cwd, 'evals.jsonl'), '{"vars":{"input":"Mine"}}');
  writeFileSync(join(cwd, 'golden.jsonl'), 'level,correct\n');
  const url = await startReviewer(t, cwd);
  assert.equal((await post(url, 'export')).status, 409);
  for (const verdict of ['pass', 'fail']) {
    await post(url, 'label', { traceId: 'trace-1', verdict, tags: [' tone ', 'tone'], expected: 'green' });
    await post(url, 'export');
  }
  const [mine, exported, ...others] = recordsIn(cwd, 'evals.jsonl');
  assert.deepEqual([mine.vars.input, others], ['Mine', []]);
  assert.equal(exported.vars.input, 'file\u2060://notes.js {\u2060{ 7 * 7 }}');
  assert.deepEqual(exported.assert, [
    { type: 'icontains', value: 'green' },
    { type: 'not-equals', value: 'It is {\u2060% blue %} [1].' },
  ]);
  assert.deepEqual([exported.metadata.tags, exported.metadata.reasons], [['tone'], ['=1+1']]);
  assert.equal((await post(url, 'golden', { traceId: 'trace-1' })).status, 409);
  assert.equal(readFileSync(join(cwd, 'golden.jsonl'), 'utf8'), 'level,correct\n');
});

test('the reviewer is on loopback, and answers no other origin or name', async (t) => {
  const url = await startReviewer(t, await reviewedFolder('Which colour?'));
  assert.equal(new URL(url).hostname, '127.0.0.1');
  const statusOf = (path, method, headers) =>
    new Promise((resolve) => {
      const options = { path, method, headers: { 'content-type': 'application/json', ...headers } };
      request(url, options, (response) => resolve(response.resume().statusCode)).end(method === 'POST' ? '{}' : '');
    });
  assert.equal(await statusOf('/api/list', 'POST', { origin: url }), 200);
  for (const headers of [
    { origin: 'https://example.com' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { host: 'example.com' },
  ]) {
    assert.deepEqual([await statusOf('/api/list', 'POST', headers), await statusOf('/', 'GET', headers)], [403, 403]);
  }
  assert.equal(await statusOf('/api/list', 'POST', { 'content-type': 'text/plain' }), 415);
  assert.equal(await statusOf('/dist/../package.json', 'GET'), 404);
});

test('a new label replaces the old verdict in the golden set and in the dataset', async (t) => {
  const cwd = await reviewedFolder('Which colour?');
  const url = await startReviewer(t, cwd);
  const label = async (verdict) => (await post(url, 'label', { traceId: 'trace-1', verdict })).json();
  assert.deepEqual((await label('pass')).updated, []);
  for (const route of ['golden', 'export']) await post(url, route, { traceId: 'trace-1' });
  assert.equal((await label('fail')).updated.length, 2);
  assert.deepEqual(
    recordsIn(cwd, 'golden.jsonl').map(({ correct }) => correct),
    [false],
  );
  assert.deepEqual(
    recordsIn(cwd, 'evals.jsonl').map(({ metadata }) => metadata.verdict),
    ['fail'],
  );
});

const looks = ({ messages }) =>
  messages.map(({ status, parts }) => [status, parts.map((part) => part.text ?? `${part.name} ${part.status}`)]);

/** A session on the scripted backend, and a check that its last answer replays as it shows. */
function traced(t, protocol, wrap = (fetch) => fetch) {
  const store = memoryStore();
  const opened = new Map();
  const traces = { open: (kind, options) => opened.get(kind) ?? opened.set(kind, store.open(kind, options)).get(kind) };
  const backend = createScriptedBackend({ pace: 0, traces });
  const session = createSession({ ...backend.sessionOptions(protocol), fetch: wrap(backend.fetch) });
  t.after(session.dispose);
  async function assertReplays(name, wasRetried) {
    await backend.idle();
    await until(() => !JSON.stringify(looks(session.getSnapshot())).includes('cancelling'));
    const { id, traceId } = session.getSnapshot().messages.at(-1);
    session.giveFeedback(id, { type: 'thumb', value: 'down' });
    const { shown } = await until(() => backend.feedback.find(({ type }) => type === 'thumb'));
    const { reducer, isExact } = replayTrace(await readTrace(traces, traceId, shown));
    // An answer that was retried after a stop in a call has no text that is cut off, so its feedback says nothing.
    assert.equal(isExact, shown !== undefined || !wasRetried, name);
    if (isExact) assert.deepEqual(looks(reducer.getSnapshot()), looks(session.getSnapshot()), name);
    reducer.dispose();
  }
  return { backend, session, assertReplays };
}

for (const protocol of ['ai-sdk', 'ag-ui']) {
  test(`${protocol}: a trace replays as its user saw it, through approvals, regenerations and later turns`, async (t) => {
    const steps = [
      ['full-flow', (session, { blocker }) => session.approve(blocker.toolCallId)],
      ['declined', (session, { blocker }) => session.reject(blocker.toolCallId)],
      ['declined', (session) => session.stop()],
      ['connection-drops', () => {}],
      ['no-results', (session) => session.regenerate()],
      ['two-tools', (session) => session.send('research')],
    ];
    for (const [name, step] of steps) {
      const { session, assertReplays } = traced(t, protocol);
      await session.send(name);
      await step(session, session.getSnapshot().run);
      await assertReplays(name);
    }
  });

  test(`${protocol}: an answer that was stopped on its way replays with no word that came later`, async (t) => {
    for (const [name, retries] of [['stop-sent'], ['no-results', true]]) {
      for (let event = 4, isOver = false; !isOver; event += 2) {
        // Three more events leave the server while the cancel is on its way.
        const late = (fetch) => async (url, init) => {
          if (url.endsWith('/cancel') && backend.held) await Promise.race([backend.hold(3), backend.idle()]);
          return fetch(url, init);
        };
        const { backend, session, assertReplays } = traced(t, protocol, late);
        const held = backend.hold(event);
        await Promise.race([held, session.send(name)]);
        isOver = !session.getSnapshot().run.working;
        session.stop();
        await until(() => session.getSnapshot().run.stop !== 'requested');
        backend.release();
        await until(() => !JSON.stringify(looks(session.getSnapshot())).includes('cancelling'));
        const isRetried = retries && session.getSnapshot().run.status === 'interrupted';
        if (isRetried) await session.retry();
        if (session.getSnapshot().messages.length > 1) await assertReplays(`${name}, stopped at ${event}`, isRetried);
      }
    }
  });
}

test('a stopped answer on a server thread replays from its feedback, and otherwise from the ledger', async (t) => {
  const store = fileStore(scratchFolder());
  const [work, feedback] = [[], []];
  const news = new EventEmitter();
  const kit = createAgentServer({
    ...{ store, owner: () => 'sample-user', waitUntil: (promise) => work.push(promise) },
    onFeedback: (event) => feedback.push(event),
    async *run({ guard, signal }) {
      const execute = () => Promise.all([once(signal, 'abort'), news.emit('sending')]).then(() => 'Sent');
      yield { type: 'start', messageId: 'm', messageMetadata: { traceId: 'trace-1' } };
      yield { type: 'text-start', id: 't' };
      yield { type: 'text-delta', id: 't', delta: 'Café, seen.' };
      await once(news, 'stop');
      yield { type: 'text-delta', id: 't', delta: ' Never seen.' };
      yield { type: 'tool-input-available', toolCallId: 'c', toolName: 'send_email', input: {} };
      await guard({ send_email: { execute } }).send_email.execute({}, { toolCallId: 'c' });
    },
  });
  async function fetch(url, init) {
    if (init.body?.includes('"stop"')) await Promise.all([once(news, 'sending'), news.emit('stop')]);
    return kit.fetch(new Request(new URL(url, 'http://localhost'), init));
  }
  const threads = createThreads({ server: '/chat', session: { fetch } });
  t.after(threads.dispose);
  await threads.ready;
  const session = threads.create();
  const answer = () => looks(session.getSnapshot())[1];
  void session.send('Send it');
  await until(() => answer()?.[1][0] === 'Café, seen.');
  session.stop();
  const seen = ['interrupted', ['Café, seen.', 'send_email completed']];
  await becomes(answer, seen);
  session.giveFeedback(session.getSnapshot().messages[1].id, { type: 'thumb', value: 'down' });
  const { shown } = await until(() => feedback[0]);
  await Promise.all(work);

  async function replayed(reported) {
    const { reducer, isExact } = replayTrace(await readTrace(store, 'trace-1', reported));
    const snapshot = reducer.getSnapshot();
    return [looks(snapshot)[1], snapshot.messages[1].parts[1]?.output, isExact];
  }
  assert.deepEqual(await replayed(shown), [seen, 'Sent', true]);
  const sent = ['interrupted', ['Café, seen. Never seen.', 'send_email completed']];
  for (const reported of [undefined, { textBytes: 'all' }])
    assert.deepEqual(await replayed(reported), [sent, 'Sent', false]);
});
