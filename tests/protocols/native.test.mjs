import assert from 'node:assert/strict';
import { test } from 'node:test';
import { throughKit } from './support/kit.mjs';
import { converse, openStream, partsOf, reaches, replay, sse, textOf, until } from './support/streams.mjs';

const token = (text, more) => ({ type: 'token', text, ...more });
const done = { type: 'done' };
const ask = (approvalId, more) => ({
  type: 'approval_required',
  approvalId,
  scope: ['mail:send'],
  runId: 'r1',
  ...more,
});
const numbered = (events, first = 1) => events.map((event, index) => ({ ...event, sequence: first + index }));
const ndjson = (events) => events.map((event) => JSON.stringify(event)).join('\n');

test('every type of event, over SSE and NDJSON', () => {
  const events = [
    { type: 'run_queued' },
    { type: 'phase_started', phase: 'research', traceId: 't1', messageId: 'm1' },
    { type: 'status', text: 'Looking' },
    { type: 'tool', name: 'clock', output: 'noon' },
    { type: 'tool_started', operation: 'fetch', input: { page: 1 }, correlationId: 'c1' },
    { type: 'tool_finished', outcome: 'failed', output: 'Timed out', correlationId: 'c1' },
    token('It is '),
    { type: 'citation', id: 's1', title: 'Clock', url: 'https://example.com/', passage: 'noon' },
    token('noon.'),
    { type: 'weather', degrees: 21 },
    { type: 'mystery' },
    { type: 'cost', usd: 0.25, inputTokens: 3, outputTokens: 4 },
    { type: 'artifact_created', artifactRef: 'report.md' },
    { type: 'check_finished', checkRef: 'lint', outcome: 'passed' },
    { type: 'run_completed', checkRefs: ['lint'] },
  ];
  for (const body of [sse(events), ndjson(events)]) {
    const snapshot = replay('native', body, { eventTypes: ['weather'] });
    const { id, traceId, usage, parts } = snapshot.messages[0];
    assert.deepEqual([id, traceId, usage], ['m1', 't1', { inputTokens: 3, outputTokens: 4, usd: 0.25 }]);
    assert.deepEqual(
      parts.map((part) => part.output ?? part.text ?? part.passage ?? part.data.degrees),
      ['noon', 'Timed out', 'It is noon.', 'noon', 21],
    );
    assert.deepEqual(
      [parts[1].status, snapshot.run.status, snapshot.run.lastArtifact],
      ['failed', 'done', 'report.md'],
    );
    assert.deepEqual(
      snapshot.diagnostics.map(({ code }) => code),
      ['unknown_event'],
    );
  }
});

test('any order of arrival, with duplicates, gives the same answer', () => {
  const events = numbered([...'abcdefgh'].map((letter) => token(letter, { eventId: letter })).concat(done));
  for (let seed = 1; seed <= 50; seed++) {
    const shuffled = [...events, ...events]
      .map((event, index) => [Math.sin(seed * 100 + index), event])
      .sort(([a], [b]) => a - b)
      .map(([, event]) => event);
    const snapshot = replay('native', sse(shuffled), { seed });
    assert.deepEqual([textOf(snapshot), snapshot.run.status, snapshot.diagnostics], ['abcdefgh', 'done', []]);
  }
  const twice = [token('ha', { eventId: 1 }), token('ha', { eventId: 1 }), token('ha', { eventId: 2 }), done];
  assert.equal(textOf(replay('native', sse(twice))), 'haha');
});

test('a gap shows, and is never a success', () => {
  const events = sse([token('a', { sequence: 1 }), ...numbered([token('c'), token('d'), done], 3)]);
  const unfilled = replay('native', events);
  assert.deepEqual([textOf(unfilled), unfilled.run.status, unfilled.connection.status], ['a', 'error', 'gap']);
  const limited = replay('native', events, { limits: { reorderEvents: 2 } });
  assert.deepEqual([textOf(limited), limited.run.error.code], ['a', 'too_many_held_events']);
});

test('a turn posts its message and the history, which reads back', async (t) => {
  const { session, requests } = converse(t, 'native', [
    [{ type: 'tool', name: 'clock', output: 12 }, token('Noon.'), done],
  ]);
  await session.send('Time?');
  await session.send('Thanks');
  const { threadId } = session.getSnapshot();
  assert.deepEqual(requests[0].body, { threadId, message: 'Time?', history: [] });
  const { history } = requests[1].body;
  assert.deepEqual(history[1].toolCalls, [{ id: 'call-1', name: 'clock', input: {}, output: 12 }]);
  const again = converse(t, 'native', [], { messages: history });
  await again.session.send('Thanks');
  assert.deepEqual(again.requests[0].body.history, history);
});

const rest = [{ type: 'approval_resolved', approvalId: 'a1', decision: 'approved' }, token('Sent.'), done];
const ways = {
  'the stream stays open, and the decision gets a receipt': () => [Response.json({ ok: true }), numbered(rest, 3)],
  'the stream stays open, and the decision gets an empty stream': () => [[], numbered(rest, 3)],
  "the decision's answer takes over": () => [numbered(rest, 3)],
  "the stream closes, and the decision's answer goes on": (stream) => [numbered(rest, 3), stream.close()],
  "the decision's answer counts from 1": (stream) => [numbered(rest), stream.close()],
  "the decision's answer is another run": () => [numbered(rest.map((event) => ({ ...event, runId: 'r2' })))],
};
for (const [name, way] of Object.entries(ways)) {
  test(`an approval: ${name}`, async (t) => {
    const stream = openStream(...numbered([token('May I? '), ask('a1')]));
    const answers = [stream.response];
    const { session, requests } = converse(t, 'native', answers);
    await session.send('Mail Ada');
    const [answer, later] = way(stream);
    answers.push(answer);
    const { threadId, run } = await reaches(session, 'awaiting_approval');
    session.approve(run.blocker.toolCallId);
    session.approve(run.blocker.toolCallId);
    await until(session, (snapshot) => partsOf(snapshot, 'tool')[0].status === 'completed');
    if (later) stream.write(...later);
    const snapshot = await reaches(session, 'done');
    assert.deepEqual([textOf(snapshot), snapshot.messages.length], ['May I? Sent.', 2]);
    assert.deepEqual(
      requests.slice(1).map(({ body }) => body),
      [{ threadId, runId: 'r1', approvalId: 'a1', decision: 'approved' }],
    );
  });
}

test('a message in place of a decision denies it first', async (t) => {
  const { session, requests } = converse(t, 'native', [[ask('a1')], Response.json({}), [token('Fine.'), done]]);
  await session.send('Mail Ada');
  await session.send('No, wait');
  assert.deepEqual(
    requests.map(({ body }) => body.decision ?? body.message),
    ['Mail Ada', 'denied', 'No, wait'],
  );
  assert.equal(textOf(session.getSnapshot()), 'Fine.');
});

const asking = [token('May I?'), ask('a1')];
const sending = [token('Sent'), token('.'), done];
for (const [name, later] of Object.entries({
  'its answer': () => [[token('Sent')], sending],
  'the whole run': () => [[token('Sent')], [...asking, ...sending]],
  'the whole run, after a mere receipt': () => [Response.json({}), [...asking, ...sending]],
  'the whole run, twice': () => [Response.json({}), [...asking, token('Sent')], [...asking, ...sending]],
})) {
  test(`after a decision, a resume with no ids replays ${name}`, async (t) => {
    const { session, requests } = converse(t, 'native', [asking, ...later(), [done]], { resume: '/resume' });
    await session.send('Mail Ada');
    await until(session, ({ connection }) => connection.status === 'idle');
    await session.approve('a1');
    await session.send('Thanks');
    assert.equal(requests.at(-1).body.history[1].content, 'May I?\n\nSent.');
    assert.deepEqual([partsOf(session.getSnapshot(), 'tool').length, session.getSnapshot().diagnostics], [1, []]);
  });
}

test('passing the reorder limit cancels the run, and hangs up', async (t) => {
  const cancel = t.mock.fn(async () => ({ stopped: true }));
  const stream = openStream(token('a', { sequence: 1, runId: 'r1' }), ...numbered([token('c'), token('d')], 3));
  const options = { cancel, resume: '/resume', threadId: 't', limits: { reorderEvents: 1 } };
  const { session, requests } = converse(t, 'native', [stream.response], options);
  await session.send('Go');
  assert.equal(session.getSnapshot().run.error.code, 'too_many_held_events');
  assert.deepEqual(
    cancel.mock.calls.map((call) => call.arguments[0]),
    [{ threadId: 't', runId: 'r1' }],
  );
  assert.ok(requests[0].signal.aborted);
});

const clock = { type: 'tool', name: 'clock', output: 12 };
const looking = { type: 'status', text: 'Looking' };
for (const [name, events, calls = ['clock']] of [
  ['goes on in the text', [token(', second half')]],
  ['goes on after a status', [looking, token(', second half')]],
  [
    'goes on with a new call',
    [{ ...clock, name: 'map', correlationId: 'c2' }, token(', second half')],
    ['clock', 'map'],
  ],
  ['replays', [clock, token('First'), token(' half, second half')]],
  ['replays after a status', [looking, clock, token('First half, second half')]],
]) {
  for (const named of [{}, { messageId: 'm1' }]) {
    test(`after a reload, a stream with no numbers ${name}${named.messageId ? ', under its id' : ''}`, async (t) => {
      const content = `First half${named.messageId ? '' : '\n\n[interrupted: the answer was cut off here]'}`;
      const messages = [
        { role: 'user', content: 'Tell me' },
        { id: 'm1', role: 'assistant', content, toolCalls: [{ id: 'call-1', name: 'clock', input: {}, output: 12 }] },
      ];
      const stream = [...events, done].map((event) => ({ ...event, ...named, runId: 'r1' }));
      const snapshot = await reaches(converse(t, 'native', [stream], { messages, resume: '/resume' }).session, 'done');
      assert.deepEqual(
        [textOf(snapshot), partsOf(snapshot, 'tool').map((call) => call.name), snapshot.messages.length],
        ['First half, second half', calls, 2],
      );
      assert.deepEqual([snapshot.run.id, snapshot.diagnostics], ['r1', []]);
    });
  }
}

test('after a reload, a stream may start in the middle of its sequence', async (t) => {
  const messages = [
    { role: 'user', content: 'Tell me' },
    { role: 'assistant', content: 'First half' },
  ];
  const options = { messages, resume: 'http://localhost/resume' };
  const { session } = converse(t, 'native', [numbered([token(', second half'), done], 9)], options);
  assert.equal(textOf(await reaches(session, 'done')), 'First half, second half');
});

test('with the server kit, a dropped stream resumes', async (t) => {
  const cut = async (response, { method }) =>
    method === 'POST' ? new Response((await response.text()).split(/(?<=\n\n)/, 2).join(''), response) : response;
  const session = throughKit(
    t,
    'native',
    async function* () {
      yield* [token('ha'), token('ha'), token('ha'), done];
    },
    cut,
  );
  await session.send('Laugh');
  assert.deepEqual([textOf(session.getSnapshot()), session.getSnapshot().run.status], ['hahaha', 'done']);
});

test("with the server kit, Stop is confirmed for a run that has the agent's own id", async (t) => {
  const session = throughKit(t, 'native', async function* ({ signal }) {
    yield { type: 'tool_started', operation: 'mail', correlationId: 'c1', runId: 'own' };
    await new Promise((resolve) => signal.addEventListener('abort', resolve));
  });
  session.send('Mail Ada');
  await reaches(session, 'running_tool');
  session.stop();
  assert.equal((await until(session, ({ run }) => run.stop !== 'requested')).run.stop, 'confirmed');
});

test('with the server kit, a decision reaches the agent', async (t) => {
  const session = throughKit(t, 'native', async function* ({ body }) {
    yield* body.decision ? [token(body.decision), done] : [ask('a1', { runId: undefined })];
  });
  await session.send('Mail Ada');
  session.approve(session.getSnapshot().run.blocker.toolCallId);
  assert.equal(textOf(await reaches(session, 'done')), 'approved');
});
