// The console's shell: its runs, files, export and retention. tests/core/inspect tests what the views show.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createReducer } from 'runglass';
import { createConsole, LogError } from 'runglass/console';
import { createScriptedBackend } from 'runglass/testing';
import { codingRun, ndjson } from '../../tools/bench/console-log.ts';
import { at, load, projections, rowsOf, watched } from './support.mjs';

const started = (correlationId, fields) => ({ type: 'tool_started', correlationId, operation: 'run', ...fields });
const finished = (correlationId, outcome, fields) => ({ type: 'tool_finished', correlationId, outcome, ...fields });
const ask = (approvalId, fields) => ({ type: 'approval_required', approvalId, scope: ['repo:write'], ...fields });
const validation = { type: 'phase_started', phase: 'validation', checks: ['lint', 'types', 'tests', 'build'] };
const pick = (object, ...keys) => keys.map((key) => object[key]);

test('each view reaches the page, and more text leaves the snapshot as it is', (t) => {
  const { run, feed } = watched(t);
  feed(validation, started('c'), ask('a'));
  const status = run.getSnapshot();
  assert.deepEqual(pick(status, 'phase', 'actions'), ['validation', ['approve', 'reject', 'stop']]);
  assert.deepEqual([run.recovery().events, run.latency().clock], [3, 'page']);
  assert.equal(run.details(rowsOf(run, 'call')[0].id).toolCallId, 'c');
  assert.ok(run.timeline({ all: true }).total > run.timeline().total);
  feed({ type: 'token', text: 'a' });
  assert.equal(run.getSnapshot(), status);
});

test("the inbox follows the page's clock with no input, and knows what was seen", (t) => {
  const { runs, run, feed, wait } = watched(t, { parkedAfterMs: 60_000 });
  const inbox = () => runs.getSnapshot().inbox.map((item) => pick(item, 'state', 'waitedMs'));
  feed(ask('a'));
  wait(5000);
  run.markSeen('a');
  assert.deepEqual(inbox(), [['seen', 5000]]);
  t.mock.timers.tick(55_000);
  assert.deepEqual(inbox(), [['parked', 60_000]]);
});

test('the inbox spans live runs, with the longest wait first, and a recording stays as it ended', (t) => {
  const { runs, run, feed, wait } = watched(t);
  const other = createReducer({ protocol: 'native', onInput: runs.add({ id: 'other' }).onInput });
  other.feed(new TextEncoder().encode(ndjson([ask('a')])));
  wait(4000);
  feed(ask('a', { expiresAt: at(6000).timestamp }));
  const [recording] = runs.load(run.exportLog());
  wait(1000);
  assert.deepEqual(
    runs.getSnapshot().inbox.map((item) => pick(item, 'runId', 'waitedMs')),
    [
      ['other', 5000],
      [run.id, 1000],
    ],
  );
  wait(9000);
  assert.deepEqual(pick(recording.approvals()[0], 'state', 'waitedMs'), ['unseen', 0]);
});

test('the status follows an answer that changes no status', (t) => {
  const { run, reducer, feed } = watched(t, { reducer: { cancel: true } });
  feed(validation);
  const { id } = reducer.dispatch({ type: 'stop' }).find(({ type }) => type === 'cancel');
  assert.equal(run.getSnapshot().stop, 'requested');
  reducer.dispatch({ type: 'reply', id, value: { stopped: false } });
  assert.equal(run.getSnapshot().stop, 'unconfirmed');
});

test('a file may be a stream, one that a crash cut off, or an array, but no web page', () => {
  const events = codingRun(3, 30);
  assert.deepEqual(projections(createConsole().load(JSON.stringify(events, null, 2))[0]), projections(load(events)));
  assert.equal(createConsole().load(ndjson(events).slice(0, -20))[0].getSnapshot().failure.code, 'connection_lost');
  assert.throws(() => createConsole().load('<html>'), LogError);
});

test('a notice says what the run needs, or how it ended', async (t) => {
  const notices = [];
  const { run, feed, wait } = watched(t, { longRunMs: 1000, onNotice: ({ type, body }) => notices.push([type, body]) });
  feed(validation);
  wait(1000);
  feed(ask('a'));
  wait(1000);
  run.dispatch({ type: 'approve', toolCallId: 'a' });
  feed({ type: 'error', message: 'Out of disk' });
  await null;
  assert.deepEqual(notices, [
    ['run-needs-you', 'Needs approval'],
    ['run-ended', 'Failed: Out of disk'],
  ]);
});

test('secrets and named paths leave neither the views nor the export, and payloads are bounded', (t) => {
  const { run, reducer } = watched(t, { redact: ['customer.email'], retention: { payloadBytes: 300 } });
  const key = `sk-ant-${'a1B2'.repeat(10)}`;
  const input = { headers: { Authorization: 'Bearer hunter2hunter2' }, customer: { email: 'pat@example.com' } };
  const events = [
    started('c', { input, summary: `Using ${key}` }),
    finished('c', 'succeeded', { output: `${'é\\"'.repeat(5000)}` }),
    { type: 'error', message: `Refused ${key}` },
  ];
  const bytes = new TextEncoder().encode(ndjson(events));
  for (let start = 0; start < bytes.length; start += 701) reducer.feed(bytes.subarray(start, start + 701));
  const exported = run.exportLog();
  for (const text of [exported, JSON.stringify(projections(run))]) {
    assert.doesNotMatch(text, /hunter2|pat@|a1B2a1B2/);
    assert.match(text, /\*{8}/);
    assert.ok(text.length < 6000, `${text.length} characters`);
  }
  assert.deepEqual(
    projections(createConsole({ retention: { payloadBytes: 300 } }).load(exported)[0]),
    projections(run),
  );
});

test('retention drops the oldest ended runs, and says when a log is cut', (t) => {
  const { runs, run, feed } = watched(t, { retention: { endedRuns: 1, logBytes: 200 } });
  feed(validation);
  assert.equal(run.getSnapshot().logCut, false);
  feed({ type: 'token', text: 'long '.repeat(50) });
  assert.equal(run.getSnapshot().logCut, true);
  assert.doesNotMatch(run.exportLog(), /long/);
  for (const runId of ['a', 'b', 'c']) runs.load(ndjson([{ type: 'done', runId }]));
  assert.deepEqual(
    runs.getSnapshot().runs.map(({ id }) => id),
    [run.id, 'b', 'c'],
  );
  assert.throws(() => runs.add({ id: 'c' }), /already has a run/);
  assert.throws(() => createConsole({ retention: { logBytes: -1 } }), /logBytes/);
});

test("evidence comes from the page's resolver, whose failure is passed on", async () => {
  const texts = { log: 'FAIL one', gone: new Response('', { status: 404 }) };
  const run = load([validation], { resolve: ({ ref }) => texts[ref] });
  const lines = async (ref) => (await run.fetchEvidence({ kind: 'artifact', ref })).lines;
  assert.deepEqual(await lines('log'), [{ kind: 'failure', text: 'FAIL one', after: 1 }]);
  await assert.rejects(lines('gone'), /404/);
});

test('the runs of one file are told apart, and an event may wait for any number of others', () => {
  const events = [codingRun(1, 60), codingRun(2, 5000)].flat();
  const all = (log) => createConsole().load(ndjson(log));
  const backwards = all(events.toReversed());
  assert.deepEqual(
    backwards.map(({ id }) => id),
    ['run-1', 'run-2'],
  );
  assert.deepEqual(backwards.map(projections), all(events).map(projections));
});

test('a live run whose events came out of order shows what its export does', (t) => {
  const { run, reducer, feed, wait } = watched(t);
  for (const event of codingRun(1, 120).toReversed()) {
    feed(event);
    wait(7);
  }
  reducer.end();
  assert.deepEqual(projections(createConsole().load(run.exportLog())[0]), projections(run));
});

for (const protocol of ['ai-sdk', 'ag-ui']) {
  test(`a session with an approval replays from its export as it showed (${protocol})`, async () => {
    const runs = createConsole();
    const session = runs.createSession({ ...createScriptedBackend({ pace: 0 }).sessionOptions(protocol), id: 'live' });
    const run = runs.run('live');
    await session.send('full-flow');
    const [{ toolCallId, name }] = runs.getSnapshot().inbox;
    assert.equal(name, 'send_email');
    await session.approve(toolCallId);
    session.dispose();
    assert.equal(run.getSnapshot().status, 'done');
    assert.equal(rowsOf(run, 'call').at(-1).approval.decision, 'approved');
    assert.deepEqual(projections(runs.load(run.exportLog())[0]), projections(run));
  });
}
