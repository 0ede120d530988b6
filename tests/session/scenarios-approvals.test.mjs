// Scenarios 13 to 20: approvals and page tools.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openChat, startChat } from '../support/chat.mjs';
import { assertLines, onEach } from '../support/dialects.mjs';

const email = { to: 'team@example.com' };
const called = 'call a: {"to":"team@example.com"}';

async function asked(t, protocol, ids = ['a']) {
  const chat = await startChat(t, protocol);
  const { say } = chat;
  await chat.reply(say.start(), say.propose(ids, 'send_email', email));
  assert.equal(chat.run.status, 'awaiting_approval');
  return chat;
}

onEach('13. A message in place of an answer', ['ask'], async (t, protocol) => {
  const chat = await asked(t, protocol);
  const lines = await chat.told();
  assert.deepEqual([chat.statuses, chat.run.status], [['rejected'], 'waiting']);
  assertLines(lines, [called, /^(result|denied) a: .*user declined/]);
  if (protocol === 'ag-ui') assert.deepEqual(chat.request.body.resume, [{ interruptId: 'a-a', status: 'cancelled' }]);
});

onEach('14. A denial that the server never echoes', ['ask'], async (t, protocol) => {
  const chat = await asked(t, protocol);
  await chat.act('reject', 'a', 'Wrong team');
  assert.match((await chat.history()).at(-1), /^(result|denied) a: .*user declined.*Wrong team/);
  await chat.answerWith('Not sent.');
  assert.deepEqual([chat.statuses, chat.run.status, chat.tools[0].output], [['rejected'], 'done', undefined]);
  assertLines(await chat.told(), [called, /^(result|denied) a: .*user declined.*Wrong team/, 'text: Not sent.']);
});

for (const repeats of [false, true]) {
  onEach(
    `15. The result comes in the next response${repeats ? ', with the call again' : ''}`,
    ['ask', 'result'],
    async (t, protocol) => {
      const chat = await asked(t, protocol);
      const { say } = chat;
      await chat.act('approve', 'a');
      assert.equal((await chat.history()).at(-1), 'approved a');
      if (protocol === 'ai-sdk') assert.equal(chat.request.body.messages[1].parts.at(-1).approval.signature, 'sig-a');
      await chat.play(
        say.start('another'),
        repeats ? say.wholeCall('a', 'send_email', email) : [],
        say.result('a', 'sent'),
      );
      await chat.reply(say.step(), say.wholeText('Sent.'), say.finish());
      assert.deepEqual([chat.statuses, chat.tools[0].input, chat.run.status], [['completed'], email, 'done']);
      assert.deepEqual(await chat.told(), [called, 'result a: sent', 'text: Sent.']);
    },
  );
}

onEach('16. Several approvals and a double click', ['ask', 'batchesDecisions'], async (t, protocol) => {
  const chat = await asked(t, protocol, ['a', 'b', 'c']);
  for (const [action, id] of [
    ['approve', 'c'],
    ['approve', 'c'],
    ['reject', 'a'],
    ['reject', 'c'],
  ])
    await chat.act(action, id);
  assert.deepEqual([chat.requests.length, chat.run.blocker.toolCallId], [1, 'b']);
  await chat.act('approve', 'b');
  await chat.act('approve', 'b');
  assert.deepEqual(
    chat.tools.map(({ approval }) => approval.decision),
    ['rejected', 'approved', 'approved'],
  );
  assert.equal(chat.requests.length, 2);
  const decisions = (await chat.history()).filter((line) => !/^(call|user)/.test(line));
  assertLines(decisions.toSorted(), ['approved b', 'approved c', /a: .*user declined/]);
});

onEach('17. A replay with one approval settled and one open', ['ask', 'rejoins'], async (t, protocol) => {
  const run = t.mock.fn();
  const chat = openChat(t, protocol, { resume: '/resume', tools: { locate: { risk: 'read', run } } });
  const { say } = chat;
  await chat.act('resume');
  const replay = [
    [say.start(), say.propose(['a'], 'send_email', email)],
    [say.start(), say.result('a', 'sent'), say.step(), say.wholeCall('b', 'locate'), say.finish()],
    [say.start(), say.result('b', 'here'), say.step(), say.propose(['c'], 'send_email', email)],
  ];
  await chat.play(replay.flat(Infinity).filter((event) => event !== '[DONE]'));
  await chat.reply();
  assert.deepEqual([chat.statuses, chat.requests.length], [['completed', 'completed', 'awaiting_approval'], 1]);
  await chat.act('approve', 'c');
  assert.deepEqual(
    (await chat.history()).filter((line) => line.startsWith('approved')),
    ['approved c'],
  );
  assert.deepEqual([chat.requests.length, run.mock.callCount()], [2, 0]);
});

test('17. Saved history with one approval settled and one open (ai-sdk)', async (t) => {
  const run = t.mock.fn();
  const parts = [
    {
      type: 'tool-send_email',
      toolCallId: 'a',
      input: email,
      state: 'output-available',
      output: 'sent',
      approval: { id: 'a-a', approved: true },
    },
    { type: 'tool-locate', toolCallId: 'b', input: {}, state: 'output-available', output: 'here' },
    { type: 'step-start' },
    {
      type: 'tool-send_email',
      toolCallId: 'c',
      input: email,
      state: 'approval-requested',
      approval: { id: 'a-c', signature: 's' },
    },
  ];
  const messages = [
    { id: 'u', role: 'user', parts: [{ type: 'text', text: 'Go' }] },
    { id: 'm', role: 'assistant', parts },
  ];
  const chat = openChat(t, 'ai-sdk', { messages, tools: { locate: { risk: 'read', run } } });
  await chat.wait(5000);
  assert.deepEqual([chat.statuses, chat.requests.length], [['completed', 'completed', 'awaiting_approval'], 0]);
  await chat.act('approve', 'c');
  const approved = {
    ...parts[3],
    state: 'approval-responded',
    approval: { id: 'a-c', signature: 's', approved: true },
  };
  assert.deepEqual(chat.request.body.messages[1].parts, parts.with(3, approved));
  assert.deepEqual([chat.request.body.id, chat.request.body.messageId, run.mock.callCount()], ['t', 'm', 0]);
});

for (const [when, ms] of [
  ['before it came', -1000],
  ['while it shows', 1000],
]) {
  test(`17. An approval that expired ${when} (ag-ui)`, async (t) => {
    const chat = await startChat(t, 'ag-ui');
    const { say } = chat;
    const expiresAt = new Date(Date.now() + ms).toISOString();
    await chat.reply(say.start(), say.wholeCall('a', 'send_email', email), say.ask(['a'], { expiresAt }));
    await chat.wait(1100);
    assert.deepEqual([chat.tools[0].approval.expired, chat.run.allowed.includes('approve')], [true, false]);
    await chat.act('approve', 'a');
    assert.deepEqual([chat.requests.length, chat.codes], [1, ['action_not_allowed']]);
    assertLines(await chat.told(), [called, /never ran/]);
    assert.deepEqual(chat.request.body.resume, [{ interruptId: 'a-a', status: 'cancelled' }]);
  });
}

onEach('18. A successful run that still waits for the page', ['pageCalls'], async (t, protocol) => {
  const chat = await startChat(t, protocol, { tools: { pick: { description: 'Asks for a day' } } });
  const { say } = chat;
  await chat.reply(say.start(), say.wholeCall('a', 'pick'), say.finish());
  await chat.wait(60_000);
  assert.deepEqual([chat.run.status, chat.statuses], ['awaiting_input', ['awaiting_input']]);
  await chat.act('respond', 'a', { day: 'Monday' });
  assert.equal((await chat.history()).at(-1), 'result a: {"day":"Monday"}');
  await chat.answerWith('Monday it is.');
  assert.deepEqual([chat.run.status, chat.statuses, chat.requests.length], ['done', ['completed'], 2]);
});

test('19. A retried step leaves half a call behind (ai-sdk)', async (t) => {
  const chat = await startChat(t, 'ai-sdk');
  const { say } = chat;
  await chat.play(say.start(), say.wholeText('Earlier.'), say.step(), say.call('x', 'half'), say.args('x', '{"a'));
  await chat.reply({ type: 'reset-step' }, say.propose(['a'], 'send_email', email));
  assert.deepEqual([chat.text, chat.tools.map(({ id }) => id)], ['Earlier.', ['a']]);
  await chat.act('approve', 'a');
  assert.deepEqual(await chat.history(), ['user: Hello', 'text: Earlier.', called, 'approved a']);
});

onEach('20. An automatic continuation meets an HTTP error', ['pageCalls'], async (t, protocol) => {
  const run = t.mock.fn(() => 'here');
  const chat = await startChat(t, protocol, { tools: { locate: { risk: 'read', run } } });
  const { say } = chat;
  await chat.reply(say.start(), say.wholeCall('a', 'locate'), say.finish());
  const first = await chat.history();
  await chat.refuse(500, '<html><body>Bad things</body></html>', { 'content-type': 'text/html' });
  await chat.wait(60_000);
  assert.deepEqual([chat.run.error.code, chat.run.error.status, chat.requests.length], ['http_error', 500, 2]);
  assert.doesNotMatch(JSON.stringify(chat.snapshot), /Bad things/);
  assert.equal(chat.tools[0].output, 'here');
  await chat.act('retry');
  assert.deepEqual(await chat.history(), first);
  await chat.answerWith('You are here.');
  assert.deepEqual([first.at(-1), chat.run.status, run.mock.callCount()], ['result a: here', 'done', 1]);
});
