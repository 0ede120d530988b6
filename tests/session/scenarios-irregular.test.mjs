// Scenarios 21 to 26: irregular streams.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startChat } from '../support/chat.mjs';
import { assertLines, onEach } from '../support/dialects.mjs';
import { bytesOf, pieces } from '../support/wire.mjs';

for (const [name, ending] of Object.entries({ LF: '\n', CRLF: '\r\n', CR: '\r' })) {
  onEach(`21. Awkward framing with ${name}, a byte at a time`, [], async (t, protocol) => {
    const chat = await startChat(t, protocol);
    const { say } = chat;
    const text = 'Tea 🍵\u2028and 日本語';
    const frames = chat.framed([say.start(), say.wholeText(text), say.finish()]).join(': a comment\n');
    const awkward = `\uFEFF${frames.replaceAll('data: {', 'data:{\ndata: ')}`.replaceAll('\n', ending);
    await chat.write(...pieces(bytesOf(awkward), () => 1));
    await chat.reply();
    assert.deepEqual([chat.text, chat.run.status, chat.codes], [text, 'done', []]);
    assert.deepEqual(await chat.told(), [`text: ${text}`]);
  });
}

onEach('22. Loose order, unknown fields and two endings', ['result', 'unknown'], async (t, protocol) => {
  const chat = await startChat(t, protocol);
  const { say } = chat;
  await chat.play(say.start(), say.openText(), say.text('Looking'), say.wholeCall('a', 'find'), say.text(''));
  await chat.play({ ...say.text(' now'), novelty: 1, metadata: null }, say.unknown(), say.result('a', 'found'));
  await chat.reply(say.fail('Overloaded'), say.finish());
  assert.deepEqual([chat.text, chat.statuses], ['Looking now', ['completed']]);
  assert.deepEqual([chat.run.status, chat.run.error.message, chat.answer.status], ['error', 'Overloaded', 'error']);
  assert.ok(chat.codes.includes('unknown_event'));
  const lines = await chat.told();
  assertLines(lines.toSorted().slice(0, 3), ['call a: {}', 'result a: found', /^text: Looking/]);
});

for (const fate of ['renames', 'omits']) {
  test(`23. A snapshot omits the reasoning, and ${fate} the result (ag-ui)`, async (t) => {
    const chat = await startChat(t, 'ag-ui');
    const { say } = chat;
    await chat.play(
      say.start('m'),
      say.wholeReasoning('Hm.', 's'),
      say.wholeCall('a', 'find'),
      say.result('a', 'found'),
    );
    await chat.play(say.step(), say.wholeText('Here.'));
    const before = chat.parts;
    const messages = [
      ...chat.request.body.messages,
      {
        id: 'm',
        role: 'assistant',
        toolCalls: [{ id: 'a', type: 'function', function: { name: 'find', arguments: '{}' } }],
      },
      ...(fate === 'renames' ? [{ id: 'stored', role: 'tool', toolCallId: 'a', content: 'found' }] : []),
      { id: say.message, role: 'assistant', content: 'Here.' },
    ];
    await chat.reply({ type: 'MESSAGES_SNAPSHOT', messages }, say.finish());
    assert.deepEqual([chat.parts, chat.run.status], [before, 'done']);
    assert.deepEqual(await chat.told(), ['reasoning: Hm.', 'call a: {}', 'result a: found', 'text: Here.']);
  });
}

const twoCalls = ['call a: {"n":1}', 'result a: one', 'call a: {"n":2}', 'result a: two'];
const cardsOf = (chat) => chat.tools.map(({ input, output }) => [input.n, output]);

onEach("24. Two steps of a server's run reuse a call id", ['result'], async (t, protocol) => {
  const chat = await startChat(t, protocol);
  const { say } = chat;
  await chat.play(say.start(), say.wholeCall('a', 'find', { n: 1 }), say.result('a', 'one'), say.step());
  await chat.reply(say.wholeCall('a', 'find', { n: 2 }), say.result('a', 'two'), say.finish());
  assert.deepEqual(cardsOf(chat), [
    [1, 'one'],
    [2, 'two'],
  ]);
  assertLines(await chat.told(), twoCalls);
});

onEach('24. Two responses reuse the id of a page call', ['pageCalls'], async (t, protocol) => {
  const chat = await startChat(t, protocol, {
    tools: { find: { risk: 'read', run: ({ n }) => ['one', 'two'][n - 1] } },
  });
  const { say } = chat;
  for (const n of [1, 2]) await chat.reply(say.start(), say.wholeCall('a', 'find', { n }), say.finish());
  assert.deepEqual(cardsOf(chat), [
    [1, 'one'],
    [2, 'two'],
  ]);
  const lines = (await chat.history()).slice(1).map((line) => line.replace(/ a[^:]*:/, ' a:'));
  assertLines(lines, twoCalls);
});

test('26. A state patch that cannot be applied (ag-ui)', async (t) => {
  const chat = await startChat(t, 'ag-ui');
  const { say } = chat;
  const delta = [
    { op: 'replace', path: '/count', value: 2 },
    { op: 'remove', path: '/missing/key' },
  ];
  await chat.play(say.start(), { type: 'STATE_SNAPSHOT', snapshot: { count: 1 } }, { type: 'STATE_DELTA', delta });
  await chat.reply(say.wholeText('Going on.'), say.finish());
  assert.deepEqual([chat.text, chat.snapshot.state, chat.codes], ['Going on.', { count: 1 }, ['patch_failed']]);
  await chat.told();
  assert.deepEqual(chat.request.body.state, { count: 1 });
});

for (const index of [0, undefined]) {
  test(`24. Two calls with ${index === 0 ? 'one' : 'no'} index, and the reason "stop" (openai-chat)`, async (t) => {
    const tools = { find: { risk: 'read', run: ({ n }) => ['one', 'two'][n - 1] } };
    const chat = await startChat(t, 'openai-chat', { tools });
    const { say } = chat;
    const extra_content = { google: { thought_signature: 'sealed' } };
    const call = (id, n) =>
      say.chunk({ tool_calls: [{ index, id, extra_content, function: { name: 'find', arguments: `{"n":${n}}` } }] });
    await chat.reply(say.start(), call('a', 1), call('b', 2), say.chunk({}, 'stop'), '[DONE]');
    assert.deepEqual(cardsOf(chat), [
      [1, 'one'],
      [2, 'two'],
    ]);
    assert.deepEqual((await chat.history()).slice(1), [
      'call a: {"n":1}',
      'call b: {"n":2}',
      'result a: one',
      'result b: two',
    ]);
    for (const sent of chat.request.body.messages[1].tool_calls) assert.deepEqual(sent.extra_content, extra_content);
  });
}

for (const [name, content, reasoning, answer, startsInReasoning] of [
  ['a leading block', '<think>Hm, 1 < 2.</think>Yes.', 'Hm, 1 < 2.', 'Yes.'],
  ['an empty block', '<think>\n\n</think>\n\nYes.', '', 'Yes.'],
  ['only a closing tag', 'Hm.</think>Yes.', 'Hm.', 'Yes.', true],
  ['a mention', 'Use <think> and </think>.', '', 'Use <think> and </think>.'],
]) {
  test(`25. Reasoning tags in the text: ${name} (openai-chat)`, async (t) => {
    const chat = await startChat(t, 'openai-chat', { startsInReasoning });
    await chat.play(chat.say.start());
    for (const character of content) {
      await chat.play(chat.say.text(character));
      assert.ok(reasoning.startsWith(chat.reasoning) && answer.startsWith(chat.text), 'no piece of a tag shows');
    }
    await chat.reply(chat.say.finish());
    assert.deepEqual([chat.reasoning, await chat.told()], [reasoning, [`text: ${answer}`]]);
  });
}
