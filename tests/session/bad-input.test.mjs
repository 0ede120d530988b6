// Responses that are no stream, events that cannot be read, and each limit.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createReducer, createSession } from 'runglass';
import { startChat } from '../support/chat.mjs';
import { onEach } from '../support/dialects.mjs';
import { codesOf, textOf } from '../support/snapshot.mjs';
import { bytesOf, sse } from '../support/wire.mjs';

const html = '<!doctype html><title>Sign in</title>';
const refusals = [
  ['a 500 with HTML', 500, html, 'http_error', true, /500.*HTML/],
  ['a 401 with JSON', 401, '{"error":{"message":"Token expired"}}', 'http_error', true, /401: Token expired/],
  ['a 429 with text', 429, 'Slow down\n', 'http_error', true, /429: Slow down$/],
  ['a 200 with HTML', 200, `\uFEFF\n ${html}`, 'not_a_stream', true, /HTML/],
  ['a 200 with plain text', 200, 'Hello there', 'not_a_stream', true, /Hello there/],
  ['a 200 with indented JSON', 200, '{\n  "detail": "No such agent"\n}\n', 'not_a_stream', true, /No such agent/],
  ['an empty 200', 200, '', 'empty_response', true, /empty/],
  ['a 200 of blank lines', 200, '\r\n\r\n', 'empty_response', true, /empty/],
  ['a 204', 204, '', 'empty_response', true, /empty/],
];

onEach('a response that is no stream gives a coded error, and loses nothing', [], async (t, protocol) => {
  for (const [name, status, body, code, recoverable, message] of refusals) {
    const chat = await startChat(t, protocol);
    await chat.answerWith('Earlier.');
    await chat.send('Again');
    await chat.refuse(status, body);
    const { error, allowed } = chat.run;
    assert.deepEqual(
      [error?.code, error?.recoverable, allowed.includes('retry')],
      [code, recoverable, recoverable],
      name,
    );
    assert.match(error.message, message);
    assert.deepEqual([chat.text, chat.snapshot.messages.length], ['Earlier.', 3], name);
  }
});

onEach('a request that fails can be retried, with the prompt once', [], async (t, protocol) => {
  const chat = await startChat(t, protocol);
  await chat.cut(new TypeError('fetch failed'));
  assert.deepEqual([chat.run.error.code, chat.connection], ['network_error', 'lost']);
  await chat.act('retry');
  assert.deepEqual(await chat.history(), ['user: Hello']);
});

onEach('bytes that are not UTF-8 are replaced', [], async (t, protocol) => {
  const chat = await startChat(t, protocol);
  const { say } = chat;
  await chat.play(say.start(), say.openText());
  const rest = chat.framed([say.text('caf\xE9 \xF0\x9F au lait'), say.endText(), say.finish()]);
  await chat.write(Buffer.from(rest.join(''), 'latin1'));
  assert.deepEqual([chat.text, chat.run.status, chat.codes[0]], ['caf\uFFFD \uFFFD au lait', 'done', 'invalid_utf8']);
});

onEach('a surrogate pair may be split between deltas', [], async (t, protocol) => {
  const chat = await startChat(t, protocol);
  const { say } = chat;
  await chat.reply(say.start(), say.openText(), say.text('a\uD83D'), say.text('\uDE00b'), say.endText(), say.finish());
  assert.equal(chat.text, 'a😀b');
  assert.deepEqual(await chat.told(), ['text: a😀b']);
});

onEach('a malformed event is skipped, and the message shows it', [], async (t, protocol) => {
  for (const broken of ['{"type":"text-', '{} {}', '{"a":01}', 'Bad gateway']) {
    const chat = await startChat(t, protocol);
    const { say } = chat;
    await chat.play(say.start(), say.openText(), say.text('One'));
    await chat.write(`data: ${broken}\n\n`);
    await chat.reply(say.text(' two'), say.endText(), say.finish());
    assert.deepEqual([chat.text, chat.run.status], ['One two', 'done']);
    assert.deepEqual([chat.answer.incomplete, chat.codes], [true, ['malformed_event']], broken);
  }
});

onEach(
  'a page tool does not run on arguments that lost a piece',
  ['pageCalls', 'argsByDeltas'],
  async (t, protocol) => {
    const chat = await startChat(t, protocol, { tools: { pay: { risk: 'read', run: assert.fail } } });
    const { say } = chat;
    await chat.play(say.start(), say.call('a', 'pay'), say.args('a', '{"amount":1'));
    await chat.write('data: {"broken\n\n');
    await chat.reply(say.args('a', '0}'), say.endCall('a'), say.finish());
    assert.match(chat.tools[0].error, /never ran/);
  },
);

const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const overLimits = [
  ['event_too_large', { eventBytes: 1000 }, (say) => say.text('x'.repeat(1000))],
  ['text_too_large', { textBytes: 1000 }, (say) => [1, 2].map(() => say.text('x'.repeat(600)))],
  ['input_too_large', { textBytes: 1000 }, (say) => say.wholeCall('a', 'write', { text: 'x'.repeat(1000) })],
  ['json_too_deep', {}, (say) => say.wholeCall('a', 'write', { list: JSON.parse(nested(256)) })],
];

for (const [code, limits, overstep] of overLimits) {
  onEach(`${code} ends the run, and keeps what came`, [], async (t, protocol) => {
    const chat = await startChat(t, protocol, { limits });
    const { say, request } = chat;
    await chat.play(say.start(), say.openText(), say.text('Kept'), overstep(say));
    assert.deepEqual([chat.run.error?.code, chat.run.error?.recoverable, request.signal.aborted], [code, false, true]);
    assert.match((await chat.told()).join('\n'), /^text: Kept/m);
    await chat.answerWith('Fine.');
    assert.equal(chat.run.status, 'done');
  });
}

const opening = sse({ type: 'start' }, { type: 'text-start', id: '0' }, { type: 'text-delta', id: '0', delta: 'Kept' });

function fed(options, ...chunks) {
  const reducer = createReducer(options);
  for (const chunk of chunks) reducer.feed(bytesOf(chunk));
  const snapshot = reducer.getSnapshot();
  reducer.dispose();
  return snapshot;
}

test('by default, an event may have 32 MiB, a text 16 MiB, and JSON 256 levels', () => {
  const mebibyte = 'x'.repeat(2 ** 20);
  const delta = sse({ type: 'text-delta', id: '0', delta: mebibyte });
  const data = (depth) => `data: {"type":"data-tree","data":${nested(depth - 1)}}\n\n`;
  for (const [code, within, past] of [
    ['event_too_large', ['data: ', ...Array(32).fill(mebibyte)], 'x'],
    ['text_too_large', Array(15).fill(delta), delta],
    ['json_too_deep', [data(256)], data(257)],
    ['json_too_deep', [], data(100_000)],
  ]) {
    assert.equal(fed({}, opening, ...within).run.status, 'streaming');
    const refused = fed({}, opening, ...within, past);
    assert.deepEqual([refused.run.error.code, textOf(refused).slice(0, 4)], [code, 'Kept']);
  }
});

test('the latest 1,000 diagnostics are kept, or as many as are asked for', () => {
  const flood = sse(Array.from({ length: 2500 }, (_, index) => ({ type: `novel-${index}` })));
  for (const [limits, kept] of [
    [{}, 1000],
    [{ diagnostics: 3 }, 3],
  ]) {
    const { diagnostics } = fed({ limits }, opening, flood);
    assert.equal(diagnostics.length, kept);
    assert.match(diagnostics.at(-1).message, /novel-2499/);
  }
});

test('a stream of another protocol is named as such', () => {
  for (const [protocol, stream] of [
    ['ag-ui', opening + sse({ type: 'finish' }, '[DONE]')],
    ['ai-sdk', sse({ type: 'RUN_STARTED' }, { type: 'RUN_FINISHED' })],
    ['ai-sdk', sse({ choices: [{ delta: { content: 'Hi' } }] }, '[DONE]')],
    ['ai-sdk', '0:"Hello"\nd:{"finishReason":"stop"}\n'],
  ]) {
    const reducer = createReducer({ protocol });
    reducer.feed(bytesOf(stream));
    reducer.end();
    assert.equal(reducer.getSnapshot().run.error?.code, 'not_a_stream', stream);
  }
});

test("a caller's mistake is a TypeError at the start, and a diagnostic later", () => {
  assert.throws(() => createSession({}), /needs a `url`/);
  assert.throws(() => createReducer({ protocol: 'smoke' }), /no protocol named "smoke"/);
  assert.throws(() => createReducer({ messages: 'hello' }), /must be an array/);
  const reducer = createReducer();
  assert.throws(() => reducer.feed('text'), /Uint8Array/);
  const { run, messages } = reducer.getSnapshot();
  const types = ['stop', 'retry', 'regenerate', 'edit', 'approve', 'reject', 'respond', 'resolveOutcome', 'confirm'];
  const actions = [...types, 'switchBranch', 'sendQueued', 'giveFeedback', 'send', 'dance'].map((type) => ({ type }));
  for (const action of actions) assert.deepEqual(reducer.dispatch(action), [{ type: 'settled' }]);
  const after = reducer.getSnapshot();
  assert.ok(after.run === run && after.messages === messages);
  assert.deepEqual(codesOf(after), Array(actions.length).fill('action_not_allowed'));
});
