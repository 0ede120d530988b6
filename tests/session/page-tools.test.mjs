// Tools that run in the page, and arguments that arrive in pieces.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { z } from 'zod';
import { byHand, startChat } from '../support/chat.mjs';
import { assertLines, onEach } from '../support/dialects.mjs';

const withPageCalls = (title, body) => onEach(title, ['pageCalls'], body);

async function calling(t, protocol, tool, input = {}, options) {
  const chat = await startChat(t, protocol, { tools: { act: tool }, ...options });
  await chat.reply(chat.say.start(), chat.say.wholeCall('a', 'act', input), chat.say.finish());
  return chat;
}

withPageCalls(
  'a page tool runs once its response is over, on checked input, and the run goes on',
  async (t, protocol) => {
    const run = byHand();
    const input = z.object({ city: z.string(), days: z.number().default(3) });
    const chat = await startChat(t, protocol, {
      tools: { weather: { description: 'Forecast', risk: 'read', input, run } },
    });
    if (protocol !== 'ai-sdk') assert.match(JSON.stringify(chat.request.body), /"weather".*"Forecast".*"city"/);
    await chat.play(chat.say.start(), chat.say.wholeCall('a', 'weather', { city: 'Oslo' }));
    assert.equal(run.calls.length, 0);
    await chat.reply(chat.say.finish());
    assert.deepEqual([run.calls[0].question, chat.run.status], [{ city: 'Oslo', days: 3 }, 'running_tool']);
    await run.calls[0].resolve({ sky: 'clear' });
    assert.equal((await chat.history()).at(-1), 'result a: {"sky":"clear"}');
    await chat.answerWith('Clear.');
    assert.deepEqual([chat.run.status, run.calls.length, chat.snapshot.messages.length], ['done', 1, 2]);
  },
);

withPageCalls('bad input or a throw fails the call, and not the run', async (t, protocol) => {
  const thrown = () => Promise.reject(new Error('Disk full'));
  for (const [tool, said] of [
    [{ input: z.object({ city: z.string() }), run: assert.fail }, /never ran.*city/],
    [{ run: thrown }, /Disk full/],
  ]) {
    const chat = await calling(t, protocol, { risk: 'read', ...tool });
    assert.deepEqual([chat.statuses, chat.run.status], [['failed'], 'waiting']);
    assert.match((await chat.history()).at(-1), said);
  }
});

withPageCalls('a tool that returns nothing still has a result', async (t, protocol) => {
  const chat = await calling(t, protocol, { risk: 'reversible', run() {} });
  assert.deepEqual(chat.statuses, ['completed']);
  assert.match((await chat.history()).at(-1), /^result a/);
});

onEach(
  'a tool with no declared risk asks first, and takes edited arguments',
  ['pageCalls', 'sendsHistory'],
  async (t, protocol) => {
    const run = t.mock.fn(({ n }) => n);
    const chat = await calling(t, protocol, { run }, { n: 1 });
    assert.deepEqual([chat.run.status, run.mock.callCount()], ['awaiting_approval', 0]);
    await chat.act('approve', 'a', { input: { n: 2 } });
    assert.deepEqual(await chat.history(), ['user: Hello', 'call a: {"n":2}', 'result a: 2']);
  },
);

withPageCalls('a rejected page tool never runs', async (t, protocol) => {
  const chat = await calling(t, protocol, { run: assert.fail });
  await chat.act('reject', 'a');
  assertLines(await chat.history(), ['user: Hello', 'call a: {}', /^result a: .*user declined/]);
});

withPageCalls("a page tool's abort is no evidence", async (t, protocol) => {
  const run = (_, { signal }) =>
    new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  const lookup = t.mock.fn(() => ({ status: 'cancelled' }));
  const chat = await calling(t, protocol, { risk: 'reversible', run }, {}, { lookup });
  await chat.act('stop');
  await chat.wait(5000);
  assert.deepEqual([chat.statuses, chat.tools[0].outcomeUnknown, lookup.mock.callCount()], [['cancelling'], true, 0]);
});

withPageCalls('Stop starts no new tool', async (t, protocol) => {
  const tools = { act: { risk: 'read', run: t.mock.fn() } };
  const chat = await startChat(t, protocol, { tools, cancel: byHand() });
  await chat.play(chat.say.start(), chat.say.wholeCall('a', 'act'));
  await chat.act('stop');
  await chat.reply(chat.say.step(), chat.say.wholeCall('b', 'act'), chat.say.finish());
  await chat.wait(5000);
  assert.deepEqual([chat.statuses, chat.run.status], [['cancelled', 'cancelled'], 'interrupted']);
  assert.deepEqual([tools.act.run.mock.callCount(), chat.requests.length], [0, 1]);
});

withPageCalls('page tools cause only so many requests in a row', async (t, protocol) => {
  const chat = await calling(t, protocol, { risk: 'read', run: () => 'ok' }, {}, { limits: { automaticSteps: 2 } });
  for (const id of ['b', 'c']) await chat.reply(chat.say.start(), chat.say.wholeCall(id, 'act'), chat.say.finish());
  assert.deepEqual([chat.run.error.code, chat.requests.length], ['step_limit', 3]);
  await chat.act('retry');
  assert.equal((await chat.history()).at(-1), 'result c: ok');
});

withPageCalls('the page can answer a call with an error', async (t, protocol) => {
  const chat = await calling(t, protocol, { description: 'Asks the user' });
  await chat.act('dispatch', { type: 'respond', toolCallId: 'a', error: 'No camera' });
  assert.deepEqual([chat.statuses, chat.tools[0].error], [['failed'], 'No camera']);
  assert.match((await chat.history()).at(-1), /No camera/);
});

const isStartOf = (part, whole) =>
  typeof part === 'string'
    ? whole.startsWith(part)
    : Object(part) === part
      ? Object.keys(part).every((key) => isStartOf(part[key], whole[key]))
      : part === whole;

onEach('arguments grow, and never show what the whole will not hold', ['addArgs'], async (t, protocol) => {
  const chat = await startChat(t, protocol);
  const text = String.raw`{"to": ["a\"b", "\u00e9\ud83d\ude00😀"], "n": -12.5e1, "ok": true, "more": {"list": [[], {}, null]}}`;
  const whole = JSON.parse(text);
  await chat.play(chat.say.start(), chat.say.call('a', 'write'));
  const seen = [];
  for (const unit of text.split('')) {
    await chat.play(chat.say.args('a', unit));
    seen.push(chat.tools[0].input);
  }
  for (const input of seen) assert.ok(isStartOf(input, whole), JSON.stringify(input));
  assert.ok(new Set(seen).size > 10);
  assert.deepEqual(seen.at(-1), whole);
});

test('arguments that are not JSON show as text, and a page tool does not run on them', async (t) => {
  const chat = await startChat(t, 'ag-ui', { tools: { act: { risk: 'read', run: assert.fail } } });
  const { say } = chat;
  await chat.reply(say.start(), say.call('a', 'act'), say.args('a', '{"a": oops'), say.endCall('a'), say.finish());
  assert.deepEqual([chat.statuses, chat.tools[0].input], [['failed'], '{"a": oops']);
  assertLines(await chat.history(), ['user: Hello', 'call a: {}', /never ran/]);
});

test('an argument named __proto__ is an ordinary one', async (t) => {
  const chat = await startChat(t, 'ag-ui');
  const { say } = chat;
  await chat.play(
    say.start(),
    say.call('a', 'act'),
    ['{"__proto__":{"a', '":"x', 'y"}}'].map((each) => say.args('a', each)),
  );
  assert.equal(JSON.stringify(chat.tools[0].input), '{"__proto__":{"a":"xy"}}');
  assert.equal(chat.tools[0].input.a, undefined);
});
