// `runglass calibrate`, and the server of `runglass review`, as they are installed.
import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { createSession } from 'runglass';
import { createAgentServer, fileStore, memoryStore } from 'runglass/server';
import { createScriptedBackend } from 'runglass/testing';
import { replayTrace } from '../../web/dev/review/replay.ts';
import { Traces } from '../../web/server/traces.ts';
import { scratchFolder } from '../server/support/http.mjs';
import { until } from '../support/waiting.mjs';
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

test('a trace replays as its user saw it, through approvals, regenerations and later turns', async () => {
  const looks = ({ messages }) =>
    messages.map(({ status, parts }) => [status, parts.map((part) => part.text ?? `${part.name} ${part.status}`)]);
  const steps = {
    'full-flow': (session, { blocker }) => session.approve(blocker.toolCallId),
    declined: (session, { blocker }) => session.reject(blocker.toolCallId),
    'no-results': (session) => session.regenerate(),
    'two-tools': (session) => session.send('research'),
  };
  for (const protocol of ['ai-sdk', 'ag-ui']) {
    for (const [name, step] of Object.entries(steps)) {
      const traces = memoryStore();
      const opened = new Map();
      const shared = {
        open: (kind, options) => opened.get(kind) ?? opened.set(kind, traces.open(kind, options)).get(kind),
      };
      const backend = createScriptedBackend({ pace: 0, traces: shared });
      const session = createSession(backend.sessionOptions(protocol));
      await session.send(name);
      await step(session, session.getSnapshot().run);
      await backend.idle();
      const seen = session.getSnapshot();
      const replayed = replayTrace(await new Traces(shared, Infinity).read(seen.messages.at(-1).traceId));
      assert.deepEqual(looks(replayed.getSnapshot()), looks(seen), `${name} on ${protocol}`);
      session.dispose();
    }
  }
});
