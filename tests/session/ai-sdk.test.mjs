// Every AI SDK chunk, with the official Chat as the oracle of what goes back to the server.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Chat } from '@ai-sdk/react';
import { DefaultChatTransport } from 'ai';
import { openChat, startChat } from '../support/chat.mjs';
import { sse } from '../support/wire.mjs';

const meta = (tag) => ({ providerMetadata: { sample: { tag } } });
const prose = (kind, id, delta, end) => [
  { type: `${kind}-start`, id },
  { type: `${kind}-delta`, id, delta },
  { type: `${kind}-end`, id, ...end },
];
const text = (delta, end) => prose('text', '0', delta, end);
const call = (toolCallId, more) => ({
  type: 'tool-input-available',
  toolCallId,
  toolName: 'find',
  input: { q: toolCallId },
  ...more,
});
const output = (toolCallId, more) => ({ type: 'tool-output-available', toolCallId, output: [toolCallId], ...more });
const step = [{ type: 'finish-step' }, { type: 'start-step' }];
const source = { type: 'source-url', sourceId: 's', url: 'https://example.com/', title: 'Sample' };
const running = { type: 'tool-result', toolCallId: 'a', toolName: 'find', output: { type: 'text', value: 'Running' } };
const automatic = (approved, more) => [
  call('a'),
  {
    type: 'tool-approval-request',
    approvalId: 'p',
    toolCallId: 'a',
    isAutomatic: true,
    signature: 's',
    reason: 'Policy',
    approvalDescriptor: { n: 1 },
  },
  { type: 'tool-approval-response', approvalId: 'p', approved, ...more },
];

// Each has its chunks, and the parts that show.
const streams = {
  'text and reasoning that share an id and interleave': [
    [0, 1, 2].flatMap((index) => [prose('reasoning', '0', 'Hm', meta('r'))[index], text('Hi', meta('t'))[index]]),
    ['reasoning', 'text'],
  ],
  'reasoning with only a signature': [[prose('reasoning', 'r', '', meta('sealed')), text('Hi')], ['text']],
  'metadata that a later chunk replaces': [
    [{ ...text('Hi')[0], providerMetadata: { a: { n: 1 } } }, { ...text('Hi')[1], ...meta('b') }, text('')[2]],
    ['text'],
  ],
  citations: [
    [
      text('Hi', {
        citations: [
          { source: { type: 'source', sourceType: 'url', id: 's', url: source.url }, startIndex: 0, endIndex: 2 },
        ],
      }),
    ],
    ['text'],
  ],
  'sources and files': [
    [
      { ...source, ...meta('s') },
      { type: 'source-document', sourceId: 'd', mediaType: 'application/pdf', title: 'Plan', filename: 'plan.pdf' },
      { type: 'file', url: 'data:image/png;base64,AAAA', mediaType: 'image/png', ...meta('f') },
      { type: 'reasoning-file', url: 'https://example.com/sketch.png', mediaType: 'image/png' },
    ],
    ['source', 'source', 'file', 'file'],
  ],
  'data that is replaced in place, or transient': [
    [
      { type: 'data-weather', id: 'w', data: { state: 'loading', city: 'Oslo' } },
      text('Hi'),
      { type: 'data-weather', id: 'w', data: { state: 'ready' } },
      { type: 'data-other', id: 'w', data: null },
      [1, 2].map(() => ({ type: 'data-log', data: 'line' })),
      { type: 'data-toast', data: 'Saved', transient: true },
    ],
    ['data', 'text', 'data', 'data', 'data'],
  ],
  'only data': [[{ type: 'data-chart', data: [1, 2] }], ['data']],
  'custom parts and steering': [
    [
      { type: 'custom', kind: 'sample.compaction', ...meta('c') },
      text('Hi'),
      { type: 'steering-message', id: 'u2', parts: [{ type: 'text', text: 'Shorter' }] },
      step,
      text('Ho'),
    ],
    ['text', 'data', 'text'],
  ],
  'metadata that merges deeply': [
    [
      [
        { a: { x: 1 }, list: [1] },
        { a: { y: 2 }, list: [2] },
      ].map((messageMetadata) => ({ type: 'message-metadata', messageMetadata })),
      text('Hi'),
    ],
    ['text'],
  ],
  'calls of every kind': [
    [
      call('a', { dynamic: true, title: 'Find', toolMetadata: { n: 1 } }),
      call('b', { providerExecuted: true, ...meta('call') }),
      call('c'),
      output('c', { preliminary: true, output: 'Halfway' }),
      output('b', { providerExecuted: true, ...meta('result') }),
      { type: 'tool-output-error', toolCallId: 'a', errorText: 'Broken', dynamic: true },
      output('c', { output: null }),
    ],
    ['tool', 'tool', 'tool'],
  ],
  'input that is text': [
    [
      { type: 'tool-input-start', toolCallId: 'a', toolName: 'find', inputEncoding: 'text' },
      { type: 'tool-input-delta', toolCallId: 'a', inputTextDelta: '{select' },
      call('a', { input: '{select *' }),
      output('a'),
    ],
    ['tool'],
  ],
  'input that the server refused': [
    [
      call('a', { type: 'tool-input-error', input: '{"q":', errorText: 'Bad JSON' }),
      { type: 'tool-output-error', toolCallId: 'a', errorText: 'Bad JSON' },
    ],
    ['tool'],
  ],
  'an approval that the server grants itself': [[automatic(true, meta('granted')), output('a')], ['tool']],
  'an approval that the server refuses itself': [
    [automatic(false, { reason: 'Over budget' }), { type: 'tool-output-denied', toolCallId: 'a' }],
    ['tool'],
  ],
  'a step that is reset': [
    [text('Kept'), step, text('Dropped').slice(0, 2), call('a'), { type: 'reset-step' }, text('Hi')],
    ['text', 'text'],
  ],
  'merged streams': [
    [text('One'), { type: 'finish' }, { type: 'start' }, step[1], text('Two')],
    ['text', 'text'],
  ],
};

async function officialMessages(events) {
  const chat = new Chat({ transport: new DefaultChatTransport({ fetch: async () => new Response(sse(events)) }) });
  await chat.sendMessage({ text: 'Hello' });
  assert.equal(chat.error, undefined);
  return JSON.parse(JSON.stringify(chat.messages));
}

for (const [name, [chunks, shown]] of Object.entries(streams)) {
  test(`${name}: the message goes back as Chat's does, also after a reload`, async (t) => {
    const events = [{ type: 'start', messageId: 'm' }, step[1], chunks, step[0], { type: 'finish' }, '[DONE]'];
    const messages = await officialMessages(events);
    const live = await startChat(t, 'ai-sdk', { strict: true });
    await live.reply(events);
    for (const chat of [live, openChat(t, 'ai-sdk', { messages })]) {
      assert.deepEqual([chat.parts.map(({ type }) => type), chat.answer.status, chat.codes], [shown, 'done', []]);
      await chat.send('Next');
      assert.deepEqual(chat.request.body.messages[1], messages[1]);
    }
  });
}

test('a result that comes a step late completes its call, and each step keeps its notes', async (t) => {
  const chat = await startChat(t, 'ai-sdk');
  const notes = [{ runningToolResults: [running] }, { lateToolCallIds: ['a'] }];
  await chat.play(step[1], call('a'), { ...step[0], ...notes[0] }, step[1], text('Waiting'), output('a'));
  await chat.reply({ ...step[0], ...notes[1] }, { type: 'finish' });
  await chat.send('Next');
  const starts = chat.request.body.messages[1].parts.filter(({ type }) => type === 'step-start');
  assert.deepEqual([chat.statuses, starts], [['completed'], notes.map((note) => ({ type: 'step-start', ...note }))]);
});

test('transient data reaches the page, and is not kept', async (t) => {
  const onData = t.mock.fn();
  const chat = await startChat(t, 'ai-sdk', { onData });
  await chat.play({ type: 'data-toast', data: 'Saved', transient: true });
  assert.deepEqual([onData.mock.calls[0].arguments, chat.parts], [['toast', 'Saved'], []]);
});

test('usage that the metadata repeats counts once', async (t) => {
  const chat = await startChat(t, 'ai-sdk');
  const usage = (type, outputTokens) => ({ type, messageMetadata: { usage: { inputTokens: 10, outputTokens } } });
  await chat.reply(usage('start', 0), text('Hi'), usage('message-metadata', 5), usage('finish', 5));
  assert.deepEqual(chat.answer.usage, { inputTokens: 10, outputTokens: 5 });
});

const endings = [
  ['a v5 finish, with no reason', [text('Hi'), { type: 'finish' }], 'done'],
  ['[DONE] with no part open', [text('Hi'), '[DONE]'], 'done'],
  ['[DONE] with a part open', [text('Hi').slice(0, 2), '[DONE]'], 'error'],
  ['[DONE] with a call unanswered', [text('Hi'), call('a'), '[DONE]'], 'awaiting_input'],
  ['a finish with a part open', [text('Hi').slice(0, 2), { type: 'finish', finishReason: 'length' }], 'done'],
  ['the end of a step, and no more', [text('Hi'), step[0]], 'error'],
  ['an abort', [text('Hi').slice(0, 2), { type: 'abort' }, '[DONE]'], 'interrupted'],
  ["a cut in the provider's stream", [text('Hi'), { type: 'finish', finishReason: 'interrupted' }, '[DONE]'], 'error'],
  ['an error, and then more', [{ type: 'error', errorText: 'Broken' }, text('Hi'), { type: 'finish' }], 'error'],
  ['text after the finish, with none of its own', [{ type: 'finish' }, text('Hi').slice(0, 2)], 'error'],
  ['data after the finish', [text('Hi'), { type: 'finish' }, { type: 'data-title', data: 'Hi' }, '[DONE]'], 'done'],
];

for (const [name, events, status] of endings) {
  test(`a stream that ends with ${name} is ${status}`, async (t) => {
    const chat = await startChat(t, 'ai-sdk');
    await chat.reply(events);
    assert.deepEqual([chat.run.status, chat.text], [status, 'Hi']);
  });
}

test('a v6 approval, which has no signature, goes back with its id alone', async (t) => {
  const chat = await startChat(t, 'ai-sdk');
  await chat.reply(call('a'), { type: 'tool-approval-request', approvalId: 'p', toolCallId: 'a' }, { type: 'finish' });
  await chat.act('approve', 'a');
  assert.deepEqual(chat.request.body.messages[1].parts[0].approval, { id: 'p', approved: true });
});

test("a v5 server's refused input, which it keeps under `rawInput`, is read from history", (t) => {
  const parts = [
    { type: 'tool-find', toolCallId: 'a', state: 'output-error', rawInput: { q: 1 }, errorText: 'Bad input' },
  ];
  const [card] = openChat(t, 'ai-sdk', { messages: [{ id: 'm', role: 'assistant', parts }] }).tools;
  assert.deepEqual([card.status, card.input, card.error], ['failed', { q: 1 }, 'Bad input']);
});

test('what Chat refuses is kept with a diagnostic, and fails under `strict`', async (t) => {
  for (const events of [[text('Hi')[1]], [text('Hi')[2]], [output('a')]]) {
    await assert.rejects(officialMessages(events));
    for (const strict of [false, true]) {
      const chat = await startChat(t, 'ai-sdk', { strict });
      await chat.reply(chat.say.start(), events, chat.say.finish());
      assert.deepEqual([chat.run.status, chat.codes], [strict ? 'error' : 'done', ['out_of_order']]);
    }
  }
});

test('a URL that fails the link policy never reaches the page', async (t) => {
  const chat = await startChat(t, 'ai-sdk');
  const url = ' javascript:alert(1)';
  await chat.play(
    { ...source, url },
    { type: 'file', url, mediaType: 'text/html' },
    text('Hi', { citations: [{ source: { url } }] }),
  );
  assert.equal(chat.parts.length, 3);
  assert.doesNotMatch(JSON.stringify(chat.snapshot), /javascript/);
});
