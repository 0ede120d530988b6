// Scenarios 7 to 12: disconnects, resuming and reloads.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openChat, startChat } from '../support/chat.mjs';
import { assertLines, onEach } from '../support/dialects.mjs';

const resume = '/resume';
const methodsOf = (chat) => chat.requests.map(({ method }) => method);

/** The history that a server would have saved after these events: the next request's, less its new message. */
async function saved(t, protocol, speak) {
  const chat = await startChat(t, protocol);
  await chat.play(speak(chat.say));
  await chat.act('stop');
  await chat.told();
  return chat.sentMessages().slice(0, -1);
}

onEach('7. A body that ends with no final event', [], async (t, protocol) => {
  const chat = await startChat(t, protocol);
  const { say } = chat;
  await chat.play(say.start(), say.openText(), say.text('So far'));
  await chat.write(chat.framed([say.text(' and lost')])[0].slice(0, -12));
  await chat.reply();
  await chat.wait(60_000);
  assert.deepEqual([chat.text, chat.run.status, chat.connection], ['So far', 'error', 'lost']);
  assert.equal(chat.run.error.recoverable, true);
  assert.ok(chat.run.allowed.includes('retry'));
  assert.equal(methodsOf(chat).filter((method) => method === 'POST').length, 1);
});

onEach('7. It is resumed from the last whole event', [], async (t, protocol) => {
  const chat = await startChat(t, protocol, { resume });
  const { say } = chat;
  const frames = chat.framed([say.start(), say.openText(), say.text('So far')], 1);
  const rest = chat.framed([say.text(', so good'), say.endText(), say.finish()], frames.length + 1);
  await chat.write(...frames, rest[0].slice(0, -12));
  await chat.reply();
  assert.deepEqual([chat.text, chat.run.status, chat.connection], ['So far', 'streaming', 'reconnecting']);
  await chat.wait(1000);
  assert.equal(chat.request.headers['last-event-id'], String(frames.length));
  await chat.write(...rest);
  await chat.reply();
  assert.deepEqual([chat.text, chat.run.status, methodsOf(chat)], ['So far, so good', 'done', ['POST', 'GET']]);
});

onEach('8. A resume that replays from the start', [], async (t, protocol) => {
  const chat = await startChat(t, protocol, { resume });
  const { say } = chat;
  const lead = [
    say.start(),
    say.reasoning ? say.wholeReasoning('Hm.', 's') : [],
    say.result ? [say.wholeCall('a', 'find'), say.result('a', 'found'), say.step()] : [],
    say.openText(),
  ];
  const words = ['It ', 'is ', 'very ', 'very ', 'good.'].map((word) => say.text(word));
  let longest = '';
  for (const count of [3, 4, 2, 5]) {
    for (const event of [lead, words.slice(0, count)].flat(Infinity)) {
      await chat.play(event);
      assert.ok(chat.text.startsWith(longest), 'the text never shrinks');
      longest = chat.text;
    }
    if (count < 5) await chat.cut().then(() => chat.wait(2000));
  }
  await chat.reply(say.endText(), say.finish());
  assert.deepEqual([chat.text, chat.run.status, chat.snapshot.diagnostics], ['It is very very good.', 'done', []]);
  assert.equal(chat.reasoning, say.reasoning ? 'Hm.' : '');
  assert.deepEqual(chat.statuses, say.result ? ['completed'] : []);
  const lines = (await chat.told()).filter((line) => !line.startsWith('reasoning'));
  assert.deepEqual(lines, [...(say.result ? ['call a: {}', 'result a: found'] : []), 'text: It is very very good.']);
});

onEach('9. A resume that starts inside a part, with an overlap', [], async (t, protocol) => {
  const chat = await startChat(t, protocol, { resume });
  const { say } = chat;
  const lead = [say.start(), say.openText()];
  const frames = chat.framed([lead, [...'abcdefghij'].map((each) => say.text(each)), say.endText(), say.finish()], 1);
  await chat.write(...frames.slice(0, 8));
  await chat.cut();
  await chat.wait(1000);
  assert.equal(chat.request.headers['last-event-id'], '8');
  await chat.write(...frames.slice(6));
  await chat.reply();
  assert.deepEqual([chat.run.status, chat.codes, chat.parts.length], ['done', [], 1]);
  assert.deepEqual(await chat.told(), ['text: abcdefghij']);
});

onEach('9. A resume sends an id outside Latin-1 as UTF-8', [], async (t, protocol) => {
  const chat = await startChat(t, protocol, { resume });
  const frames = chat.framed([chat.say.start(), chat.say.openText(), chat.say.text('a')], 1);
  await chat.write(...frames.map((frame) => frame.replace(/^id: /m, 'id: 事件')));
  await chat.cut();
  await chat.wait(1000);
  assert.equal(Buffer.from(chat.request.headers['last-event-id'], 'latin1').toString(), `事件${frames.length}`);
});

onEach('9. A reload goes on inside the saved paragraph', ['rejoinsMidPart'], async (t, protocol) => {
  const messages = await saved(t, protocol, (say) => [say.start(), say.openText(), say.text('First half')]);
  const chat = openChat(t, protocol, { resume, messages });
  const { say } = chat;
  say.start();
  await chat.settle();
  await chat.reply(say.text(', second half'), say.endText(), say.finish());
  assert.deepEqual([chat.run.status, chat.answer.status, chat.codes], ['done', 'done', []]);
  assert.deepEqual(await chat.told(), ['text: First half, second half']);
});

onEach('9. A reload replays the saved answer', ['rejoins'], async (t, protocol) => {
  const messages = await saved(t, protocol, (say) => [say.start(), say.openText(), say.text('First half')]);
  const chat = openChat(t, protocol, { resume, messages });
  await chat.settle();
  await chat.answerWith('First half, second half');
  assert.deepEqual(await chat.told(), ['text: First half, second half']);
});

const firstAnswer = (say) => [say.start('M1'), say.wholeText('One.'), say.finish()];

onEach('10. A resume that belongs to another turn', ['rejoins'], async (t, protocol) => {
  const chat = openChat(t, protocol, { resume, messages: await saved(t, protocol, firstAnswer) });
  const [, first] = chat.snapshot.messages;
  await chat.settle();
  await chat.answerWith('Two.', 'M2');
  assert.equal(chat.snapshot.messages[1], first);
  assert.deepEqual([chat.answer.id, chat.answer.parts.map(({ text }) => text)], ['M2', ['Two.']]);
  assert.deepEqual(await chat.told(), ['text: One.', 'text: Two.']);
});

onEach('10. A resume that finds nothing', ['rejoins'], async (t, protocol) => {
  const chat = openChat(t, protocol, { resume, messages: await saved(t, protocol, firstAnswer) });
  const before = chat.snapshot;
  await chat.settle();
  assert.equal(chat.snapshot, before);
  await chat.refuse(204);
  await chat.wait(60_000);
  assert.equal(chat.snapshot, before);
  assert.deepEqual([chat.run.status, methodsOf(chat)], ['idle', ['GET']]);
  assert.deepEqual(await chat.told(), ['text: One.']);
});

async function hideTab(t, protocol) {
  const page = new EventTarget();
  globalThis.requestAnimationFrame = () => {};
  globalThis.addEventListener = page.addEventListener.bind(page);
  t.after(() => delete globalThis.requestAnimationFrame && delete globalThis.addEventListener);
  const chat = await startChat(t, protocol, { resume });
  chat.session.subscribe(assert.fail);
  await chat.play(chat.say.start(), chat.say.openText(), chat.say.text('Before'));
  return [chat, page];
}

onEach('11. A hidden tab goes on reading, and comments are signs of life', [], async (t, protocol) => {
  const [chat] = await hideTab(t, protocol);
  for (let seconds = 0; seconds < 300; seconds += 20) {
    t.mock.timers.tick(20_000);
    await chat.write(': still here\n\n');
    assert.equal(chat.connection, 'live');
  }
  await chat.reply(chat.say.text(', after'), chat.say.endText(), chat.say.finish());
  assert.deepEqual([chat.text, chat.run.status, chat.requests.length], ['Before, after', 'done', 1]);
});

for (const fate of ['fails', 'goes silent']) {
  onEach(`11. A hidden tab's socket ${fate}`, [], async (t, protocol) => {
    const [chat, page] = await hideTab(t, protocol);
    if (fate === 'fails') await chat.cut(new TypeError('Load failed'));
    t.mock.timers.tick(300_000);
    for (const signal of ['online', 'visibilitychange', 'online']) page.dispatchEvent(new Event(signal));
    await chat.wait(1000);
    assert.deepEqual([chat.connection, methodsOf(chat)], ['reconnecting', ['POST', 'GET']]);
    await chat.reply(chat.say.text(', after'), chat.say.endText(), chat.say.finish());
    assert.deepEqual([chat.text, chat.run.status], ['Before, after', 'done']);
  });
}

test('12. Replayed history holds a broken run (ag-ui)', async (t) => {
  const chat = openChat(t, 'ag-ui', { resume });
  const { say } = chat;
  const started = (id, content) => ({
    ...say.start(id),
    input: { messages: [{ id: `u-${id}`, role: 'user', content }] },
  });
  await chat.act('resume');
  await chat.play(
    started('m1', 'One'),
    say.call('a', 'write'),
    say.fail('Broken'),
    say.args('a', '{}'),
    say.endCall('a'),
  );
  await chat.reply(started('m2', 'Two'), say.wholeText('Fine.'), say.finish());
  const shown = chat.snapshot.messages.map(({ role, status }) => `${role} ${status}`);
  assert.deepEqual(shown, ['user done', 'assistant error', 'user done', 'assistant done']);
  assert.deepEqual([chat.run.status, chat.tools[0].outcomeUnknown], ['done', true]);
  assertLines(await chat.told(), ['call a: {}', /outcome unknown/, 'user: Two', 'text: Fine.']);
});
