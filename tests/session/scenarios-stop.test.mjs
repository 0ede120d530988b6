// Scenarios 1 to 6: Stop.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { byHand, openChat, pending, startChat } from '../support/chat.mjs';
import { assertLines, has, onEach } from '../support/dialects.mjs';

async function stopInArguments(t, protocol, options) {
  const chat = await startChat(t, protocol, options);
  const { say } = chat;
  await chat.play(say.start(), say.wholeText('I will write.'), say.call('a', 'write'), say.args('a', '{"to":"te'));
  assert.deepEqual(chat.statuses, ['input_streaming']);
  await chat.act('stop');
  assert.equal(chat.text, 'I will write.');
  assert.deepEqual(chat.tools[0].input, { to: 'te' });
  return chat;
}

for (const [kind, write] of [
  ['a page tool', { run: assert.fail }],
  ['a tool that only reads', { risk: 'read' }],
]) {
  onEach(`1. Stop in the arguments of ${kind} cancels it, and leaves it out`, ['addArgs'], async (t, protocol) => {
    const chat = await stopInArguments(t, protocol, { tools: { write } });
    assert.deepEqual(chat.statuses, ['cancelled']);
    assertLines(await chat.told(), [/^text: I will write\./]);
  });
}

onEach("1. Stop in the arguments of a server's tool leaves it open", ['addArgs', 'result'], async (t, protocol) => {
  const chat = await stopInArguments(t, protocol);
  await chat.wait(4000);
  assert.deepEqual(chat.statuses, ['cancelling']);
  assert.equal(chat.tools[0].outcomeUnknown, true);
  // LangGraph marks no end of a message's text, which may go on after a call.
  const text = protocol === 'langgraph' ? /^text: I will write\.\s+\[interrupted/ : 'text: I will write.';
  assertLines(await chat.told(), [text, 'call a: {}', /^result a: .*outcome unknown/]);
});

onEach('2. Stop with one of two tools finished', ['result'], async (t, protocol) => {
  const chat = await startChat(t, protocol);
  const { say } = chat;
  await chat.play(say.start(), say.wholeCall('a', 'first'), say.wholeCall('b', 'second'), say.result('a', 'one'));
  await chat.play(say.progress?.('b', 'halfway') ?? []);
  await chat.act('stop');
  await chat.wait(4000);
  assert.deepEqual(chat.statuses, ['completed', 'cancelling']);
  assert.equal(chat.requests.length, 1);
  const lines = await chat.told();
  assertLines(lines.toSorted(), ['call a: {}', 'call b: {}', 'result a: one', /^result b: .*outcome unknown/]);
  assert.doesNotMatch(JSON.stringify(chat.request.body), /halfway/);
});

onEach('3. Stop during reasoning', ['reasoning'], async (t, protocol) => {
  const chat = await startChat(t, protocol);
  const { say } = chat;
  await chat.reply(say.start(), say.wholeReasoning('Earlier', 'sealed=='), say.wholeText('Yes.'), say.finish());
  await chat.send('Again');
  await chat.play(say.start(), say.openReasoning(), say.reasoning('Unsigned'));
  await chat.act('stop');
  assert.deepEqual([chat.answer.status, chat.parts.at(-1).text], ['interrupted', 'Unsigned']);
  assert.equal(chat.parts.at(-1).status, 'interrupted');
  assert.equal((await chat.told()).at(-1), 'user: Again');
  assert.doesNotMatch(JSON.stringify(chat.request.body), /Unsigned/);
  if (has(protocol, 'signsReasoning')) assert.match(JSON.stringify(chat.request.body), /"sealed=="/);
});

async function stopResumable(t, protocol) {
  const cancel = byHand();
  const chat = await startChat(t, protocol, { cancel, resume: '/resume' });
  await chat.play(chat.say.start(), chat.say.openText(), chat.say.text('Half'));
  const runId = chat.run.id;
  await chat.act('stop');
  await chat.play(chat.say.text(' and more'));
  assert.deepEqual([chat.text, chat.run.status, chat.run.stop], ['Half', 'interrupted', 'requested']);
  assert.deepEqual(cancel.calls[0].question, { threadId: 't', runId });
  return [chat, cancel.calls[0]];
}

for (const [answer, stop, give] of [
  ['confirmed', 'confirmed', (call) => call.resolve({ stopped: true })],
  ['refused', 'unconfirmed', (call) => call.reject(new Error('403'))],
  ['not answered', 'unconfirmed', () => {}],
]) {
  onEach(`4. A cancel that is ${answer}`, [], async (t, protocol) => {
    const [chat, call] = await stopResumable(t, protocol);
    await give(call);
    await chat.wait(10_000);
    assert.deepEqual([chat.text, chat.run.status, chat.run.stop], ['Half', 'interrupted', stop]);
    assert.equal(chat.run.error, undefined);
    assert.ok(chat.request.signal.aborted);
    assert.equal(chat.requests.length, 1);
  });
}

for (const order of ['before', 'after']) {
  onEach(`4. A finish that overtakes the cancel, ${order} its reply`, [], async (t, protocol) => {
    const [chat, call] = await stopResumable(t, protocol);
    if (order === 'after') await call.resolve({ stopped: false });
    await chat.reply(chat.say.endText(), chat.say.finish());
    await call.resolve({ stopped: false });
    assert.deepEqual([chat.text, chat.run.status, chat.run.stop], ['Half and more', 'done', undefined]);
    assert.deepEqual(await chat.told(), ['text: Half and more']);
  });
}

onEach('4. An abort is no confirmation', [], async (t, protocol) => {
  const chat = await startChat(t, protocol);
  const [stream] = chat.requests;
  await chat.play(chat.say.start(), chat.say.openText(), chat.say.text('Half'));
  await chat.act('stop');
  await chat.wait(4000);
  assert.ok(stream.signal.aborted);
  assert.deepEqual([chat.run.status, chat.run.stop, chat.run.error], ['interrupted', 'unconfirmed', undefined]);
  assertLines(await chat.told(), [/^text: Half\s+\[interrupted/]);
});

onEach('5. Stop before the response begins', [], async (t, protocol) => {
  const chat = await startChat(t, protocol);
  await chat.act('stop');
  assert.ok(chat.request.signal.aborted);
  await chat.send('Again');
  await chat.answerWith('Here.');
  const roles = chat.snapshot.messages.map(({ role }) => role);
  assert.deepEqual([roles, chat.run.status], [['user', 'user', 'assistant'], 'done']);
});

onEach('5. Stop while the request is being prepared', [], async (t, protocol) => {
  const headers = pending();
  const chat = await startChat(t, protocol, { headers: () => headers });
  await chat.act('stop');
  await chat.send('Again');
  headers.resolve({});
  await chat.settle();
  assert.equal(chat.requests.length, 1);
  assert.equal((await chat.history()).at(-1), 'user: Again');
});

onEach('6. The stream of a stopped run goes on', [], async (t, protocol) => {
  const streams = [];
  const fetch = async () => new Response(new ReadableStream({ start: (controller) => streams.push(controller) }));
  const chat = openChat(t, protocol, { transport: async () => (await fetch()).body });
  const { say } = chat;
  const deliver = async (index, ...events) => {
    streams[index].enqueue(chat.framed(events).join(''));
    await chat.settle();
  };
  await chat.send();
  await deliver(0, say.start(), say.openText(), say.text('Old'));
  const late = [say.text(' late'), say.endText(), say.finish()];
  await chat.act('stop');
  await chat.send('Again');
  await deliver(1, say.start(), say.openText(), say.text('New'));
  await deliver(0, late);
  assert.deepEqual([chat.text, chat.run.status, streams.length], ['OldNew', 'streaming', 2]);
});

onEach("6. A stopped run's page tool returns late", ['pageCalls'], async (t, protocol) => {
  const run = byHand();
  const chat = await startChat(t, protocol, { tools: { save: { risk: 'reversible', run } } });
  const { say } = chat;
  await chat.reply(say.start(), say.wholeCall('a', 'save'), say.finish());
  await chat.act('stop');
  assert.ok(run.calls[0].context.signal.aborted);
  assertLines(await chat.told(), ['call a: {}', /outcome unknown/]);
  await chat.play(say.start(), say.openText(), say.text('New'));
  await run.calls[0].resolve('saved');
  assert.deepEqual([chat.statuses, chat.run.status], [['completed'], 'streaming']);
  await chat.reply(say.endText(), say.finish());
  assert.deepEqual([chat.run.status, chat.requests.length], ['done', 2]);
});

for (const [fate, answer] of [
  ['is refused', async () => new Response('', { status: 404 })],
  ['gets no answer', pending],
]) {
  test(`5. The next message goes although reading the thread ${fate} (langgraph)`, async (t) => {
    const chat = await startChat(t, 'langgraph');
    const read = t.mock.fn(answer);
    chat.say.serve = (url) => url.endsWith('/state') && read();
    await chat.act('stop');
    await chat.send('Again');
    await chat.wait(5100);
    assert.deepEqual([read.mock.callCount(), chat.requests.length, chat.history().at(-1)], [1, 2, 'user: Again']);
  });
}
