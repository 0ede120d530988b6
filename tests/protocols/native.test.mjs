import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createSession } from 'runglass';
import { createAgentServer, memoryStore } from 'runglass/server';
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

test('the response to a decision may be replayed', async (t) => {
  const answers = [[token('May I?'), ask('a1')], [token('Sent')], [token('Sent'), token('.'), done]];
  const { session, requests } = converse(t, 'native', answers, {
    resume: 'http://localhost/resume',
    limits: { reconnects: 1 },
  });
  await session.send('Mail Ada');
  await until(session, ({ connection }) => connection.status === 'idle');
  await session.approve('a1');
  await session.send('Thanks');
  assert.equal(requests[3].body.history[1].content, 'May I?\n\nSent.');
});

test('after a reload, a stream may start in the middle of its sequence', async (t) => {
  const messages = [
    { role: 'user', content: 'Tell me' },
    { role: 'assistant', content: 'First half' },
  ];
  const options = { messages, resume: 'http://localhost/resume' };
  const { session } = converse(t, 'native', [numbered([token(', second half'), done], 9)], options);
  assert.equal(textOf(await reaches(session, 'done')), 'First half, second half');
});

function withKit(t, run, fetchThrough = (response) => response) {
  const server = createAgentServer({ protocol: 'native', owner: () => 'ada', store: memoryStore(), run });
  const url = 'http://localhost/api/chat';
  const session = createSession({
    protocol: 'native',
    url,
    cancel: `${url}/cancel`,
    lookup: `${url}/lookup`,
    resume: `${url}/resume?threadId={threadId}&runId={runId}`,
    fetch: async (target, init) => fetchThrough(await server.fetch(new Request(target, init)), init),
  });
  t.after(() => session.dispose());
  return session;
}

test('with the server kit, a dropped stream resumes', async (t) => {
  const cut = async (response, { method }) =>
    method === 'POST' ? new Response((await response.text()).split(/(?<=\n\n)/, 2).join(''), response) : response;
  const session = withKit(
    t,
    async function* () {
      yield* [token('ha'), token('ha'), token('ha'), done];
    },
    cut,
  );
  await session.send('Laugh');
  assert.deepEqual([textOf(session.getSnapshot()), session.getSnapshot().run.status], ['hahaha', 'done']);
});

test("with the server kit, Stop is confirmed for a run that has the agent's own id", async (t) => {
  const session = withKit(t, async function* ({ signal }) {
    yield { type: 'tool_started', operation: 'mail', correlationId: 'c1', runId: 'own' };
    await new Promise((resolve) => signal.addEventListener('abort', resolve));
  });
  session.send('Mail Ada');
  await reaches(session, 'running_tool');
  session.stop();
  assert.equal((await until(session, ({ run }) => run.stop !== 'requested')).run.stop, 'confirmed');
});

test('with the server kit, a decision reaches the agent', async (t) => {
  const session = withKit(t, async function* ({ body }) {
    yield* body.decision ? [token(body.decision), done] : [ask('a1', { runId: undefined })];
  });
  await session.send('Mail Ada');
  session.approve(session.getSnapshot().run.blocker.toolCallId);
  assert.equal(textOf(await reaches(session, 'done')), 'approved');
});
