import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createConsole, LogError } from 'runglass/console';
import { codingRun, ndjson } from '../../tools/bench/console-log.ts';
import { at, load, numbered, projections, rowsOf, START, watched } from './support.mjs';

const started = (correlationId, fields) => ({ type: 'tool_started', correlationId, operation: 'run', ...fields });
const finished = (correlationId, outcome, fields) => ({ type: 'tool_finished', correlationId, outcome, ...fields });
const check = (checkRef, outcome) => ({ type: 'check_finished', checkRef, outcome });
const ask = (approvalId, fields) => ({ type: 'approval_required', approvalId, scope: ['repo:write'], ...fields });
const validation = { type: 'phase_started', phase: 'validation', checks: ['lint', 'types', 'tests', 'build'] };
const pick = (object, ...keys) => keys.map((key) => object[key]);

test('the status answers the five questions, and its progress is milestones', (t) => {
  const { run, feed } = watched(t);
  feed({ type: 'phase_started', phase: 'editing' }, { type: 'artifact_created', artifactRef: 'diff/1' });
  feed(validation, check('lint', 'passed'), check('types', 'passed'), ask('a', { operation: 'push' }));
  const status = run.getSnapshot();
  assert.deepEqual(pick(status, 'phase', 'blocker', 'lastArtifact', 'actions', 'next'), [
    ...['validation', { type: 'approval', toolCallId: 'a', name: 'push' }, 'diff/1'],
    ...[['approve', 'reject', 'stop'], 'decide'],
  ]);
  assert.deepEqual(pick(status.acceptance, 'state', 'finished', 'total'), ['pending', 2, 4]);
  assert.deepEqual(status.steps, [
    { name: 'editing', status: 'finished' },
    { name: 'validation', status: 'active' },
  ]);
  feed({ type: 'token', text: 'a' });
  assert.equal(run.getSnapshot(), status);
});

test('a run that names a missing or failed check is not done, whatever it says', () => {
  const end = [
    { type: 'token', text: 'All checks passed.' },
    { type: 'run_completed', checkRefs: ['tests'] },
  ];
  const verdict = (...events) => {
    const { status, acceptance, next } = load([...events, ...end]).getSnapshot();
    return [status, acceptance.state, next];
  };
  assert.deepEqual(verdict(), ['error', 'missing', 'retry']);
  assert.deepEqual(verdict(check('tests', 'failed')), ['error', 'failed', 'retry']);
  assert.deepEqual(verdict(check('tests', 'failed'), check('tests', 'passed')), ['done', 'passed', 'none']);
});

test('each kind of failure gets the step that fits', () => {
  const next = (...events) => pick(load(events).getSnapshot(), 'next', 'actions');
  const failed = (recoverable) => ({ type: 'run_failed', errorCode: 'x', recoverable });
  assert.deepEqual(next(validation, failed(true)), ['retry', ['retry']]);
  assert.deepEqual(next(validation, failed(false)), ['startOver', []]);
  assert.deepEqual(next(started('c'), failed(true)), ['checkOutcome', ['resolveOutcome']]);
});

test('the same failing call is repetition until it succeeds, and retries are joined', (t) => {
  const { run, feed } = watched(t);
  const attempt = (id, input, outcome, more) => feed(started(id, { input, ...more }), finished(id, outcome));
  attempt('a', { n: 1 }, 'failed');
  attempt('b', { n: 2 }, 'failed', { replaces: 'a' });
  assert.equal(run.getSnapshot().repetition, undefined);
  attempt('c', { n: 2 }, 'failed');
  attempt('d', { n: 2 }, 'failed');
  assert.deepEqual(pick(run.getSnapshot().repetition, 'name', 'count'), ['run', 3]);
  attempt('e', { n: 2 }, 'succeeded');
  assert.equal(run.getSnapshot().repetition, undefined);
  const calls = rowsOf(run, 'call');
  assert.deepEqual(
    calls.map(({ replaces, repeats }) => [calls.find(({ id }) => id === replaces)?.toolCallId, repeats]),
    [undefined, 'a', 'b', 'c', 'd'].map((id, index) => [id, [undefined, undefined, 2, 3][index]]),
  );
});

test('the timeline has every transition of the reducer', (t) => {
  const { run, reducer, feed } = watched(t);
  feed(...codingRun(5, 200));
  const rows = run.timeline({ all: true }).rows.map(({ id }) => run.details(id));
  const statuses = (id) => reducer.getTransitions().flatMap(({ toolCallId, to }) => (toolCallId === id ? to : []));
  const shown = (list) => list.map(({ status }) => status);
  assert.deepEqual(shown(rows.filter(({ kind }) => kind === 'run')), statuses(undefined));
  const calls = rows.filter(({ kind }) => kind === 'call');
  assert.equal(calls.length, reducer.getSnapshot().messages[0].parts.filter(({ type }) => type === 'tool').length);
  for (const call of calls) assert.deepEqual(shown(call.changes), statuses(call.toolCallId));
});

test('an approval is unseen, seen, parked and then expired, when it cannot be approved', (t) => {
  const { runs, run, reducer, feed, wait } = watched(t, { parkedAfterMs: 60_000 });
  feed(ask('a', { expiresAt: new Date(START + 120_000).toISOString() }));
  const inbox = () => runs.getSnapshot().inbox.map((item) => pick(item, 'state', 'waitedMs'));
  wait(5000);
  assert.deepEqual(inbox(), [['unseen', 5000]]);
  run.markSeen('a');
  assert.deepEqual(inbox(), [['seen', 5000]]);
  t.mock.timers.tick(55_000);
  assert.deepEqual(inbox(), [['parked', 60_000]]);
  // The session's timer may be late.
  t.mock.timers.tick(60_000);
  assert.deepEqual(inbox(), [['expired', 120_000]]);
  assert.deepEqual(
    reducer.dispatch({ type: 'approve', toolCallId: 'a' }).filter(({ type }) => type === 'fetch'),
    [],
  );
  wait(9000);
  assert.deepEqual(inbox(), [['expired', 120_000]]);
  assert.deepEqual(pick(rowsOf(run, 'call')[0].approval, 'scope', 'decision'), [['repo:write'], 'expired']);
});

test("the inbox spans runs, with the longest wait first, and a recording's waits are the server's", () => {
  const runs = createConsole();
  const events = [at(0, 'status', { text: '', runId: 'x' }), { ...at(4000), ...ask('a'), runId: 'x' }];
  runs.load(ndjson([...events, { ...at(0), ...ask('a'), runId: 'y' }, at(9000, 'status', { text: '', runId: 'y' })]));
  assert.deepEqual(
    runs.getSnapshot().inbox.map((item) => pick(item, 'runId', 'waitedMs')),
    [
      ['y', 9000],
      ['x', 0],
    ],
  );
});

test("a decision keeps its scope, and its wait is by the server's clock alone", (t) => {
  const { run, feed, wait } = watched(t);
  wait(3_600_000);
  feed({ ...at(0), ...started('c') }, { ...at(100), ...ask('a', { correlationId: 'c' }) });
  wait(77_000);
  run.dispatch({ type: 'approve', toolCallId: 'c' });
  feed(at(5100, 'approval_resolved', { approvalId: 'a', decision: 'approved' }));
  feed({ ...at(5400), ...finished('c', 'succeeded') }, at(6000, 'token', { text: 'Done' }), at(6000, 'done'));
  const { clock, totals, firstTokenMs } = run.latency();
  assert.deepEqual([clock, firstTokenMs], ['server', 6000]);
  assert.deepEqual(totals, { queue: 0, model: 0, tools: 400, person: 5000, validation: 0, unobserved: 600 });
  assert.deepEqual(rowsOf(run, 'call')[0].approval, { scope: ['repo:write'], decision: 'approved' });
});

test("with no timestamps the clock is the page's, and an end that came in an outage was not observed", (t) => {
  const { run, reducer, feed, wait } = watched(t);
  const events = numbered([started('a'), started('b'), finished('a', 'succeeded'), finished('b', 'succeeded')]);
  feed(events[0], events[1]);
  wait(300);
  feed(events[2]);
  reducer.end();
  wait(10_000);
  feed(events[3], { type: 'done', sequence: 5 });
  const { clock, totals, unmeasuredSpans } = run.latency();
  assert.deepEqual([run.getSnapshot().status, clock, unmeasuredSpans], ['done', 'page', 1]);
  assert.deepEqual(pick(totals, 'tools', 'unobserved'), [300, 10_000]);
});

test("AG-UI steps are phases, timed by the events' timestamps", () => {
  const events = [
    { type: 'RUN_STARTED', threadId: 't', runId: 'r' },
    ...['plan', 'validation'].flatMap((stepName) =>
      ['STEP_STARTED', 'STEP_FINISHED'].map((type) => ({ type, stepName })),
    ),
    { type: 'RUN_FINISHED', threadId: 't', runId: 'r' },
  ];
  const run = load(events.map((event, index) => ({ ...event, timestamp: START + index * 100 })));
  assert.deepEqual(
    rowsOf(run, 'phase').map((row) => pick(row, 'name', 'status', 'durationMs')),
    ['plan', 'validation'].map((name) => [name, 'finished', 100]),
  );
  assert.deepEqual(pick(run.latency().totals, 'validation', 'model', 'unobserved'), [100, 0, 400]);
});

test('recovery names the last sequence, the artifact, the gap and what is permitted', (t) => {
  const { run, reducer, feed, wait } = watched(t, { reducer: { resume: true, limits: { reconnects: 0 } } });
  feed({ type: 'artifact_created', artifactRef: 'diff/1', sequence: 1 }, { ...validation, sequence: 4 });
  const gap = { from: 2, to: 3, held: 1 };
  const expected = { connection: 'gap', events: 1, lastSequence: 1, lastHeardAt: START, gap, lastArtifact: 'diff/1' };
  assert.deepEqual(run.recovery(), { ...expected, actions: ['stop'] });
  wait(10);
  reducer.end();
  assert.deepEqual(run.recovery(), { ...expected, actions: ['resume', 'retry'] });
  assert.equal(run.getSnapshot().next, 'resume');
});

test('the status follows an answer that changes no status', (t) => {
  const { run, reducer, feed } = watched(t, { reducer: { cancel: true } });
  feed(validation);
  const { id } = reducer.dispatch({ type: 'stop' }).find(({ type }) => type === 'cancel');
  assert.equal(run.getSnapshot().stop, 'requested');
  reducer.dispatch({ type: 'reply', id, value: { stopped: false } });
  assert.equal(run.getSnapshot().stop, 'unconfirmed');
});

test('a silent connection is stale, and blocks the run', (t) => {
  const { run, feed, wait } = watched(t);
  feed(validation);
  wait(30_000);
  assert.deepEqual(pick(run.getSnapshot(), 'connection', 'blocker'), ['stale', { type: 'connection' }]);
});

test('a file reads the same however it was saved, and one that a crash cut off shows as far as it got', () => {
  const events = codingRun(3, 30);
  const text = ndjson(events);
  const expected = projections(load(events));
  const sse = text.replace(/.+/g, 'data: $&\n');
  for (const saved of [
    `\uFEFF${text}`,
    text.replaceAll('\n', '\r\n'),
    text.trim(),
    sse,
    JSON.stringify(events, null, 2),
  ]) {
    assert.deepEqual(projections(createConsole().load(saved)[0]), expected, saved.slice(0, 20));
  }
  const [crashed] = createConsole().load(text.slice(0, -20));
  assert.equal(crashed.recovery().lastSequence, events.length - 1);
  assert.equal(crashed.getSnapshot().failure.code, 'connection_lost');
  assert.throws(() => createConsole().load('<html>'), LogError);
});

test('a long run notifies when it needs the user or ends, and a short one does not', async (t) => {
  const notices = [];
  const { run, feed, wait } = watched(t, { longRunMs: 1000, onNotice: ({ type, body }) => notices.push([type, body]) });
  feed(validation, { type: 'done', runId: '' });
  feed({ ...validation, runId: 'second' });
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

test('evidence is a numbered diff or a plain log, redacted and bounded', async () => {
  const texts = {
    diff: '--- a/q.sql\r\n+++ b/q.sql\r\n@@ -7,2 +7,2 @@\r\n--- old\r\n+new\r\n same\r\n',
    log: '\x1b[31mFAIL\x1b[0m one\nAPI_KEY=hunter2hunter2\x07',
    long: 'line\n'.repeat(5000),
    gone: new Response('', { status: 404 }),
  };
  const run = load([validation], { resolve: ({ ref }) => texts[ref] });
  const lines = async (ref) => (await run.fetchEvidence({ kind: 'artifact', ref })).lines;
  assert.deepEqual((await lines('diff')).slice(3), [
    { kind: 'removed', text: '--- old', before: 7 },
    { kind: 'added', text: '+new', after: 7 },
    { kind: 'plain', text: ' same', before: 8, after: 8 },
  ]);
  const [failure, secret] = await lines('log');
  assert.deepEqual(failure, { kind: 'failure', text: 'FAIL one', after: 1 });
  assert.match(secret.text, /^API_KEY=\*+(\\u0007)?$/);
  const long = await lines('long');
  assert.deepEqual([long.length, long[1000].count, long.at(-1).after], [2001, 3000, 5000]);
  await assert.rejects(lines('gone'), /404/);
});
