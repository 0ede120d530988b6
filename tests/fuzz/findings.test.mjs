// What the fuzzers and the simulation have found, each as its shortest input.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { byHand, startChat } from '../support/chat.mjs';
import { onEach } from '../support/dialects.mjs';

const numbered = (events) => events.flat(Infinity).map((event, index) => ({ ...event, sequence: index + 1 }));

test('a call that is first heard of after Stop, by whatever event, does not show as at work', async (t) => {
  for (const event of [
    { type: 'tool-input-start', toolCallId: 'a', toolName: 'email' },
    { type: 'tool-output-available', toolCallId: 'a', output: 'So far', preliminary: true },
    { type: 'tool-approval-request', toolCallId: 'a', approvalId: 'b', isAutomatic: true },
  ]) {
    const chat = await startChat(t, 'ai-sdk', { cancel: byHand() });
    await chat.play(chat.say.start(), chat.say.wholeText('Hi'));
    await chat.act('stop');
    await chat.play(event);
    assert.deepEqual([chat.run.status, chat.statuses], ['interrupted', ['cancelling']], event.type);
  }
});

onEach('the name of an event may hold bytes that are not UTF-8', [], async (t, protocol) => {
  const chat = await startChat(t, protocol);
  await chat.play(chat.say.start(), chat.say.wholeText('Hi'));
  await chat.write(Buffer.from('event: caf\xF0\ndata: {}\n\n', 'latin1'));
  const { run, diagnostics } = chat.snapshot;
  assert.deepEqual([run.status, diagnostics.length], ['streaming', 1]);
  if (protocol === 'native') assert.match(diagnostics[0].message, /caf\uFFFD$/);
});

onEach('a page tool that throws long after Stop is not looked up', ['pageCalls'], async (t, protocol) => {
  const [run, lookup] = [byHand(), byHand()];
  const chat = await startChat(t, protocol, { lookup, tools: { save: { risk: 'reversible', run } } });
  await chat.reply(chat.say.start(), chat.say.wholeCall('a', 'save'), chat.say.finish());
  await chat.act('stop');
  await chat.wait(4000);
  await run.calls[0].reject(new Error('Aborted'));
  await chat.wait(1000);
  assert.deepEqual([chat.statuses, chat.tools[0].outcomeUnknown, lookup.calls], [['cancelling'], true, []]);
});

onEach("an earlier run's cancel request does not stand for this run's", [], async (t, protocol) => {
  const cancel = byHand();
  const chat = await startChat(t, protocol, { cancel });
  await chat.send('Instead', { whenWorking: 'interrupt' });
  await chat.wait(1500);
  await chat.act('stop');
  await cancel.calls[1].resolve({ stopped: false });
  await chat.act('retry');
  await chat.act('stop');
  await cancel.calls[0].resolve({ stopped: true });
  await chat.wait(4000);
  assert.deepEqual([chat.run.stop, cancel.calls.length], ['unconfirmed', 3]);
});

test('native: the answer to a decision takes over from the stream in the middle of a text', async (t) => {
  const chat = await startChat(t, 'native');
  const { say, request: stream } = chat;
  const events = [say.start(), say.propose(['a'], 'email', {}), say.text('One'), say.text(' two')];
  events.push(say.wholeCall('b', 'search'), say.text('Three'));
  const frames = chat.framed(numbered(events));
  await chat.write(...frames.slice(0, 3));
  await chat.act('approve', 'a');
  stream.write(frames[3]);
  await chat.settle();
  await chat.write(...frames.slice(3));
  assert.deepEqual(
    [chat.parts.map(({ text, name }) => text ?? name), chat.codes],
    [['email', 'One two', 'search', 'Three'], []],
  );
});

test('native: a gap still shows once the answer to a decision has taken over from the stream', async (t) => {
  const chat = await startChat(t, 'native');
  const { say } = chat;
  const events = [say.start(), say.propose(['a'], 'email', {}), say.text('One'), say.text(' two'), say.text(' three')];
  const frames = chat.framed(numbered(events));
  await chat.write(...frames.slice(0, 3), frames[4]);
  await chat.act('approve', 'a');
  await chat.write(frames[5]);
  assert.equal(chat.connection, 'gap');
  await chat.write(frames[3]);
  assert.deepEqual([chat.connection, chat.text], ['live', 'One two three']);
});

onEach('a run whose stream ends before its first event is cancelled, as it may be at work', [], async (t, protocol) => {
  const cancel = byHand();
  const chat = await startChat(t, protocol, { cancel });
  await chat.reply();
  assert.deepEqual([chat.run.error.code, cancel.calls.length], ['empty_response', 1]);
});

test('native: a replay is known as one although the first event had come late', async (t) => {
  const chat = await startChat(t, 'native');
  const { say } = chat;
  const frames = chat.framed(
    numbered([say.start(), say.propose(['a'], 'email', {}), say.result('a', 'Sent'), say.finish()]),
  );
  await chat.write(frames[1], frames[0], frames[2]);
  await chat.reply();
  await chat.act('approve', 'a');
  await chat.write(...frames);
  assert.deepEqual([chat.statuses, chat.run.status], [['completed'], 'done']);
});

test('native: two bodies that both begin with a gap are not taken for a replay', async (t) => {
  const chat = await startChat(t, 'native', { resume: '/resume' });
  const { say } = chat;
  const frames = chat.framed(numbered([say.start(), ['One', ' two', ' three', ' four'].map(say.text), say.finish()]));
  await chat.write(frames[1], frames[0], frames[2]);
  await chat.cut();
  await chat.wait(500);
  await chat.write(frames[4], frames[3], frames[5]);
  assert.deepEqual([chat.text, chat.run.status], ['One two three four', 'done']);
});
