// What counts as evidence of a call's outcome, and what may be repeated.
import assert from 'node:assert/strict';
import { byHand, startChat } from '../support/chat.mjs';
import { assertLines, onEach } from '../support/dialects.mjs';

async function midTool(t, protocol, options) {
  const chat = await startChat(t, protocol, options);
  await chat.play(chat.say.start(), chat.say.wholeCall('a', 'send_email'));
  assert.deepEqual([chat.run.status, chat.statuses], ['running_tool', ['running']]);
  return chat;
}

async function stoppedMidTool(...args) {
  const chat = await midTool(...args);
  await chat.act('stop');
  return chat;
}

const cardOf = (chat) => [chat.tools[0].status, chat.tools[0].outcomeUnknown ?? false];
const withResults = (title, body) => onEach(title, ['result'], body);

withResults('a result on the stream ends `cancelling`', async (t, protocol) => {
  const chat = await stoppedMidTool(t, protocol, { cancel: byHand() });
  await chat.play(chat.say.result('a', 'sent'));
  assert.deepEqual([cardOf(chat), chat.run.status], [['completed', false], 'interrupted']);
  assert.deepEqual(await chat.told(), ['call a: {}', 'result a: sent']);
});

withResults('a confirmed stop says nothing about a tool', async (t, protocol) => {
  const chat = await stoppedMidTool(t, protocol, { cancel: async () => ({ stopped: true }) });
  await chat.reply(chat.say.cancelled());
  assert.deepEqual([cardOf(chat), chat.run.stop], [['cancelling', true], 'confirmed']);
});

withResults('a run that the server cancels or fails leaves its tool open', async (t, protocol) => {
  for (const [ending, status] of [
    ['cancelled', 'interrupted'],
    ['fail', 'error'],
  ]) {
    const chat = await midTool(t, protocol);
    await chat.reply(chat.say[ending]('Broken'));
    assert.deepEqual([cardOf(chat), chat.run.status], [['cancelling', true], status]);
  }
});

withResults('the cancel reply settles calls, and those never seen get cards', async (t, protocol) => {
  const operations = [
    { toolCallId: 'a', status: 'failed', error: 'Bounced' },
    { toolCallId: 'b', name: 'archive', status: 'completed', input: { n: 1 }, output: 'archived' },
    { toolCallId: 'c', name: 'charge', status: 'unknown' },
  ];
  const chat = await stoppedMidTool(t, protocol, { cancel: async () => ({ stopped: true, operations }) });
  assert.deepEqual(chat.statuses, ['failed', 'completed', 'cancelling']);
  const lines = (await chat.told()).filter((line) => line.startsWith('result'));
  assertLines(lines, ['result a: Bounced', 'result b: archived', /outcome unknown/]);
});

withResults('a look-up is asked again, ever more slowly, until the tool has stopped', async (t, protocol) => {
  const times = [];
  let status = 'running';
  const lookup = async ({ toolCallId }) => times.push(Date.now()) && { toolCallId, status, output: 'sent' };
  const chat = await stoppedMidTool(t, protocol, { lookup });
  await chat.wait(10_000);
  const gaps = times.slice(1).map((time, index) => time - times[index]);
  assert.ok(gaps[0] <= 1000 && gaps.at(-1) > 2 * gaps[0], `${gaps}`);
  assert.deepEqual(cardOf(chat), ['cancelling', false]);
  status = 'completed';
  await chat.wait(30_000);
  assert.deepEqual([cardOf(chat), chat.tools[0].output], [['completed', false], 'sent']);
});

const noEvidence = {
  unknown: async () => ({ toolCallId: 'a', status: 'unknown' }),
  'a failure': () => Promise.reject(new Error('404')),
  silence: byHand(),
  nonsense: async () => 'cancelled',
  'another call': async () => ({ toolCallId: 'z', status: 'cancelled' }),
  'no way to ask': undefined,
};

withResults('with no evidence the outcome is unknown, unless the tool only reads', async (t, protocol) => {
  for (const [name, lookup] of Object.entries(noEvidence)) {
    for (const risk of [undefined, 'reversible', 'read']) {
      const chat = await stoppedMidTool(t, protocol, { lookup, tools: { send_email: { risk } } });
      await chat.wait(3100);
      assert.deepEqual(cardOf(chat), risk === 'read' ? ['cancelled', false] : ['cancelling', true], name);
      chat.session.dispose();
    }
  }
});

withResults('a read that was cut off is not said never to have run', async (t, protocol) => {
  const chat = await stoppedMidTool(t, protocol, { tools: { send_email: { risk: 'read' } } });
  assertLines(await chat.told(), ['call a: {}', /^result a: (?!.*never ran).*cancelled/]);
});

withResults("Retry waits for the user's word on an unknown outcome", async (t, protocol) => {
  for (const [status, words] of [
    ['completed', /completed/],
    ['failed', /failed/],
    ['cancelled', /never ran/],
  ]) {
    const chat = await midTool(t, protocol);
    await chat.cut();
    await chat.act('retry');
    await chat.act('regenerate');
    assert.deepEqual([chat.requests.length, chat.codes], [1, ['action_not_allowed', 'action_not_allowed']]);
    await chat.act('resolveOutcome', 'a', status);
    assert.deepEqual([cardOf(chat), chat.tools[0].resolvedByUser], [[status, false], true]);
    await chat.act('retry');
    assertLines((await chat.history()).slice(0, 3), ['user: Hello', 'call a: {}', words]);
    assert.match((await chat.history())[2], /user checked/);
  }
});

withResults('an unknown outcome in an earlier turn bars Retry too', async (t, protocol) => {
  const chat = await stoppedMidTool(t, protocol);
  await chat.send('Something else');
  await chat.refuse(503);
  assert.equal(chat.run.allowed.includes('retry'), false);
});

withResults('Retry asks a lost run to stop, and does not go on past a call that it reveals', async (t, protocol) => {
  const cancel = byHand();
  const chat = await startChat(t, protocol, { cancel });
  await chat.play(chat.say.start(), chat.say.wholeText('Sending.'));
  await chat.cut();
  await chat.act('retry');
  await cancel.calls[0].resolve({
    stopped: true,
    operations: [{ toolCallId: 'a', name: 'send_email', status: 'unknown' }],
  });
  await chat.wait(5000);
  assert.deepEqual([chat.requests.length, chat.run.error.code, cardOf(chat)], [1, 'unseen_call', ['cancelling', true]]);
});

async function awaitingApproval(t, protocol, options) {
  const chat = await startChat(t, protocol, options);
  await chat.reply(chat.say.start(), chat.say.propose(['a'], 'send_email', {}));
  return chat;
}

onEach('Stop cancels an unapproved call at once, for good', ['ask'], async (t, protocol) => {
  const chat = await awaitingApproval(t, protocol);
  await chat.act('stop');
  await chat.act('approve', 'a');
  assert.deepEqual([chat.statuses, chat.requests.length, chat.codes], [['cancelled'], 1, ['action_not_allowed']]);
  assertLines(await chat.told(), ['call a: {}', /never ran/]);
});

onEach('an approval is never posted twice', ['ask'], async (t, protocol) => {
  for (const fail of [(chat) => chat.cut(), (chat) => chat.refuse(502), (chat) => chat.act('stop')]) {
    const chat = await awaitingApproval(t, protocol);
    await chat.act('approve', 'a');
    await fail(chat);
    await chat.wait(10_000);
    assert.deepEqual([cardOf(chat), chat.requests.length], [['cancelling', true], 2]);
    await chat.act('resolveOutcome', 'a', 'cancelled');
    await chat.act('retry');
    assertLines((await chat.history()).slice(0, 3), ['user: Hello', 'call a: {}', /never ran/]);
  }
});

onEach(
  'an approval given before its response has ended is posted at the end',
  ['ask', 'batchesDecisions'],
  async (t, protocol) => {
    const chat = await startChat(t, protocol);
    const events = [chat.say.start(), chat.say.propose(['a'], 'send_email', {})].flat(Infinity);
    while (!chat.run.blocker) await chat.play(events.shift());
    await chat.wait(1000);
    const approved = t.mock.fn();
    const [first] = chat.requests;
    chat.session.approve('a').then(approved);
    await chat.settle();
    assert.deepEqual([chat.run.working, approved.mock.callCount()], [true, 0]);
    for (const each of chat.framed(events)) first.write(each);
    first.end();
    await chat.settle();
    assert.deepEqual([(await chat.history()).at(-1), chat.requests.length], ['approved a', 2]);
  },
);

onEach('Stop reaches the backend whatever the stream last brought', ['userText'], async (t, protocol) => {
  const cancel = byHand();
  const chat = await startChat(t, protocol, { cancel });
  await chat.play(chat.say.start(), chat.say.userText('From another device'));
  await chat.act('stop');
  assert.equal(cancel.calls.length, 1);
});
