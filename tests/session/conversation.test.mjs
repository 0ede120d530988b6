// Branches, the queue, feedback and earlier history.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { byHand, openChat, startChat } from '../support/chat.mjs';
import { assertLines, onEach } from '../support/dialects.mjs';

const textsOf = (chat) => chat.snapshot.messages.map(({ parts }) => parts[0].text);
const withHistory = (title, body, needs = []) => onEach(title, ['sendsHistory', ...needs], body);

withHistory('a regeneration and an edit are branches, and each request holds the shown one', async (t, protocol) => {
  const chat = await startChat(t, protocol);
  await chat.answerWith('First.');
  const [prompt, first] = chat.snapshot.messages;
  await chat.act('regenerate', first.id);
  assert.deepEqual(await chat.history(), ['user: Hello']);
  await chat.answerWith('Second.');
  assert.deepEqual(chat.answer.branches, [first.id, chat.answer.id]);
  await chat.act('edit', prompt.id, 'Hi');
  assert.deepEqual(await chat.history(), ['user: Hi']);
  await chat.answerWith('Third.');
  assert.deepEqual([textsOf(chat), chat.snapshot.messages[0].branches.length], [['Hi', 'Third.'], 2]);
  await chat.act('switchBranch', prompt.id);
  assert.deepEqual(textsOf(chat), ['Hello', 'Second.']);
  await chat.act('switchBranch', first.id);
  assert.deepEqual(await chat.told(), ['text: First.']);
});

withHistory('a regeneration that fails leaves the old answer, and can be retried', async (t, protocol) => {
  const chat = await startChat(t, protocol);
  await chat.answerWith('First.');
  await chat.act('regenerate');
  await chat.refuse(503);
  assert.deepEqual(textsOf(chat), ['Hello', 'First.']);
  await chat.act('retry');
  assert.deepEqual(await chat.history(), ['user: Hello']);
});

withHistory(
  'going past an irreversible call asks first',
  async (t, protocol) => {
    for (const [action, risk] of [['regenerate'], ['edit'], ['regenerate', 'read'], ['edit', 'reversible']]) {
      const chat = await startChat(t, protocol, { tools: { act: { risk } } });
      const { say } = chat;
      await chat.reply(say.start(), say.wholeCall('a', 'act'), say.result('a', 'ok'), say.finish());
      const { id } = chat.snapshot.messages[action === 'edit' ? 0 : 1];
      await chat.act(action, id, 'Hi');
      assert.equal(chat.requests.length, risk ? 2 : 1);
      if (risk) continue;
      assert.deepEqual(chat.run.confirmation, { action, messageId: id, tools: [{ id: 'a', name: 'act' }] });
      await chat.act('dismiss');
      await chat.act('confirm');
      assert.equal(chat.requests.length, 1);
      await chat.act(action, id, 'Hi');
      await chat.act('confirm');
      assert.deepEqual([chat.requests.length, chat.run.confirmation], [2, undefined]);
    }
  },
  ['result'],
);

onEach('messages sent during a run wait their turn, and can be removed', [], async (t, protocol) => {
  const chat = await startChat(t, protocol);
  const settled = t.mock.fn();
  chat.session.send('Two').then(settled);
  await chat.send('Dropped');
  await chat.send('Three');
  await chat.act('removeQueued', chat.snapshot.queue[1].id);
  assert.deepEqual([chat.snapshot.queue.map(({ text }) => text), chat.requests.length], [['Two', 'Three'], 1]);
  await chat.answerWith('A.');
  assert.deepEqual(await chat.history(), ['user: Hello', 'text: A.', 'user: Two']);
  assert.equal(settled.mock.callCount(), 0);
  await chat.answerWith('B.');
  await chat.answerWith('C.');
  assert.deepEqual([textsOf(chat), settled.mock.callCount()], [['Hello', 'A.', 'Two', 'B.', 'Three', 'C.'], 1]);
});

onEach('after a stop or an error, a queued message goes only when asked', [], async (t, protocol) => {
  for (const end of [(chat) => chat.act('stop'), (chat) => chat.refuse(500)]) {
    const chat = await startChat(t, protocol);
    await chat.send('Later');
    await end(chat);
    await chat.send('Now');
    await chat.answerWith('Done.');
    const [queued] = chat.snapshot.queue;
    assert.deepEqual([queued.held, chat.requests.length], [true, 2]);
    await chat.act('sendQueued', queued.id);
    assert.deepEqual([(await chat.history()).at(-1), chat.snapshot.queue], ['user: Later', []]);
  }
});

onEach('a message may interrupt the run', [], async (t, protocol) => {
  const chat = await startChat(t, protocol);
  await chat.play(chat.say.start(), chat.say.openText(), chat.say.text('Half'));
  await chat.send('Instead', { whenWorking: 'interrupt' });
  assert.ok(chat.requests[0].signal.aborted);
  assertLines(await chat.history(), ['user: Hello', /^text: Half\s+\[interrupted/, 'user: Instead']);
});

const traceId = '4bf92f3577b34da6a3ce929d0e0e4736';

onEach("feedback carries the backend's ids", ['namesMessages'], async (t, protocol) => {
  const feedback = byHand();
  const chat = await startChat(t, protocol, { feedback });
  chat.request.head(200, { traceparent: `00-${traceId}-00f067aa0ba902b7-01` });
  await chat.answerWith('Yes.', 'm1');
  await chat.act('giveFeedback', 'm1', { type: 'thumb', value: 'down', reason: 'Too short' });
  const event = { trace_id: traceId, message_id: 'm1', type: 'thumb', value: 'down', reason: 'Too short' };
  assert.deepEqual(feedback.calls[0].question, { ...event, timestamp: new Date().toISOString() });
  assert.deepEqual(chat.answer.feedback, { value: 'down', status: 'sending' });
  await feedback.calls[0].resolve();
  assert.equal(chat.answer.feedback.status, 'sent');
});

test("the stream's trace id outranks the header's, and with neither no feedback is sent", async (t) => {
  for (const [protocol, key] of [
    ['ai-sdk', 'messageMetadata'],
    ['ag-ui', 'metadata'],
  ]) {
    const chat = await startChat(t, protocol, { feedback: assert.fail });
    await chat.answerWith('Untraced.');
    await chat.act('giveFeedback', 'm1', { type: 'thumb', value: 'up' });
    assert.deepEqual([chat.answer.feedback, chat.codes], [undefined, ['action_not_allowed']]);
    await chat.send();
    chat.request.head(200, { traceparent: `00-${traceId}-00f067aa0ba902b7-01` });
    const [start, ...rest] = [chat.say.start(), chat.say.wholeText('Traced.'), chat.say.finish()].flat();
    await chat.reply({ ...start, [key]: { traceId: 'own' } }, rest);
    assert.equal(chat.answer.traceId, 'own');
  }
});

withHistory(
  "a request's history, given as `messages`, shows and goes back the same",
  async (t, protocol) => {
    const tools = { pick: { description: 'Asks the user' }, save: { risk: 'reversible', run: byHand() } };
    const first = await startChat(t, protocol, { tools });
    const { say } = first;
    const calls = ['a', 'b'].map((id) => () => say.wholeCall(id, 'pick', { id }));
    await first.reply(
      say.start(),
      say.wholeText('Two questions.'),
      calls.map((call) => call()),
      say.finish(),
    );
    await first.act('respond', 'a', { day: 'Monday' });
    await first.act('reject', 'b', 'Private');
    await first.reply(say.start(), say.wholeCall('c', 'save'), say.finish());
    await first.act('stop');
    await first.wait(4000);
    await first.send('Go on');
    await first.play(say.start(), say.openText(), say.text('Half'));
    await first.act('stop');
    const told = await first.told();
    const second = openChat(t, protocol, { tools, messages: first.sentMessages().slice(0, -1) });
    await second.wait(100);
    const shown = ({ parts }) =>
      parts.map(({ text, status, input, output, outcomeUnknown }) => [text, status, input, output, outcomeUnknown]);
    assert.deepEqual(shown(second), shown(first));
    assert.deepEqual([second.run.status, second.requests.length, second.codes], ['idle', 0, []]);
    assert.deepEqual(await second.told(), told);
  },
  ['pageCalls'],
);

test('history that another client saved in the middle of a call is closed before it is sent', async (t) => {
  const histories = {
    'ai-sdk': [
      { id: 'u', role: 'user', parts: [{ type: 'text', text: 'Go' }] },
      {
        id: 'm',
        role: 'assistant',
        parts: [{ type: 'tool-send', toolCallId: 'a', state: 'input-available', input: {} }],
      },
    ],
    'ag-ui': [
      { id: 'u', role: 'user', content: 'Go' },
      {
        id: 'm',
        role: 'assistant',
        toolCalls: [{ id: 'a', type: 'function', function: { name: 'send', arguments: '{}' } }],
      },
    ],
  };
  for (const [protocol, messages] of Object.entries(histories)) {
    const chat = openChat(t, protocol, { messages });
    assert.deepEqual([chat.run.status, chat.tools[0].outcomeUnknown], ['idle', true]);
    assertLines(await chat.told(), ['call a: {}', /outcome unknown/]);
    const asking = openChat(t, protocol, { messages, lookup: () => ({ status: 'completed', output: 'sent' }) });
    await asking.settle();
    assert.deepEqual(await asking.told(), ['call a: {}', 'result a: sent']);
  }
});

test('history that holds things which are not messages loses nothing else', async (t) => {
  for (const protocol of ['ai-sdk', 'ag-ui']) {
    const messages = [{ role: 'user', content: 'Go' }, null, 7, {}, { role: 'assistant', content: 'Gone.' }];
    assert.deepEqual(await openChat(t, protocol, { messages }).told(), ['text: Gone.']);
  }
});

test("a message's files, metadata and body fields go with it", async (t) => {
  const files = [{ url: 'data:image/png;base64,AAAA', mediaType: 'image/png', filename: 'dot.png' }];
  const chat = openChat(t, 'ai-sdk', { body: () => ({ model: 'small', tone: 'dry' }), headers: { 'x-app': 'notes' } });
  await chat.send('See', { files, metadata: { from: 'drop' }, body: { tone: 'warm' } });
  const { messages, model, tone } = chat.request.body;
  assert.deepEqual([model, tone, chat.request.headers['x-app']], ['small', 'warm', 'notes']);
  assert.deepEqual([messages[0].metadata, messages[0].parts[1]], [{ from: 'drop' }, { type: 'file', ...files[0] }]);
});
