// How a session turns the core's effects into HTTP and callbacks, and reports what came of them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { z } from 'zod';
import { byHand, openChat, pending, startChat } from '../support/chat.mjs';

const resume = '/resume?run={runId}';
const methodsOf = (chat) => chat.requests.map(({ method }) => method);

test("a message's files, metadata and body fields go with it", async (t) => {
  const files = [{ url: 'data:image/png;base64,AAAA', mediaType: 'image/png', filename: 'dot.png' }];
  const chat = openChat(t, 'ai-sdk', { body: () => ({ model: 'small', tone: 'dry' }), headers: { 'x-app': 'notes' } });
  await chat.send('See', { files, metadata: { from: 'drop' }, body: { tone: 'warm' } });
  const { messages, model, tone } = chat.request.body;
  assert.deepEqual([model, tone, chat.request.headers['x-app']], ['small', 'warm', 'notes']);
  assert.deepEqual([messages[0].metadata, messages[0].parts[1]], [{ from: 'drop' }, { type: 'file', ...files[0] }]);
});

test("page tools join the hosted ones in the page's `body`", async (t) => {
  const tools = { locate: { risk: 'read', input: z.object({}), run() {} } };
  for (const protocol of ['openai-chat', 'openai-responses', 'anthropic']) {
    const chat = await startChat(t, protocol, { tools, body: { tools: [{ type: 'hosted' }] } });
    const [offered, ...others] = chat.request.body.tools;
    const { name, parameters, input_schema } = offered.function ?? offered;
    assert.deepEqual([name, (parameters ?? input_schema).type, others], ['locate', 'object', [{ type: 'hosted' }]]);
  }
});

test('Stop while the request is being prepared', async (t) => {
  const headers = pending();
  const chat = await startChat(t, 'ai-sdk', { headers: () => headers });
  await chat.act('stop');
  await chat.send('Again');
  headers.resolve({});
  await chat.settle();
  assert.equal(chat.requests.length, 1);
  assert.equal((await chat.history()).at(-1), 'user: Again');
});

for (const [fate, stop, give] of [
  ['resolves', 'confirmed', (call) => call.resolve({ stopped: true })],
  ['rejects', 'unconfirmed', (call) => call.reject(new Error('403'))],
]) {
  test(`a stop is ${stop} if \`cancel\` ${fate}, and the request is aborted`, async (t) => {
    const cancel = byHand();
    const chat = await startChat(t, 'ag-ui', { cancel });
    await chat.play(chat.say.start(), chat.say.wholeText('Half'));
    await chat.act('stop');
    assert.deepEqual(cancel.calls[0].question, { threadId: 't', runId: 'run-m1' });
    await give(cancel.calls[0]);
    await chat.wait(10_000);
    assert.deepEqual([chat.run.stop, chat.request.signal.aborted], [stop, true]);
  });
}

test('a refusal reaches the core with its status, its body and Retry-After', async (t) => {
  const chat = await startChat(t, 'ai-sdk');
  await chat.refuse(429, 'Slow down', { 'retry-after': '7' });
  assert.match(chat.run.error.message, /429: Slow down/);
  assert.equal(chat.run.error.retryAt, Date.now() + 7000);
});

test('a response with no body, and a request that fails, are errors', async (t) => {
  const chat = await startChat(t, 'ai-sdk');
  await chat.refuse(204);
  assert.equal(chat.run.error.code, 'empty_response');
  await chat.act('retry');
  await chat.cut(new TypeError('fetch failed'));
  assert.equal(chat.run.error.code, 'network_error');
});

test('a resume names its run, and sends the last event id as UTF-8', async (t) => {
  const chat = await startChat(t, 'ag-ui', { resume });
  const frames = chat.framed([chat.say.start(), chat.say.openText(), chat.say.text('a')], 1);
  await chat.write(...frames.map((frame) => frame.replace(/^id: /m, 'id: 事件')));
  await chat.cut();
  await chat.wait(1000);
  const { method, url, headers } = chat.request;
  assert.deepEqual([method, url], ['GET', '/resume?run=run-m1']);
  assert.equal(Buffer.from(headers['last-event-id'], 'latin1').toString(), `事件${frames.length}`);
});

test("a protocol's own routes go below the session's URL", async (t) => {
  const chat = await startChat(t, 'openai-responses');
  const [created] = chat.say.start('resp_1');
  const response = { ...created.response, background: true };
  await chat.reply({ ...created, response, sequence_number: 0 });
  await chat.wait(1000);
  await chat.act('stop');
  await chat.refuse(200, '{"status":"cancelled"}', { 'content-type': 'application/json' });
  await chat.wait(100);
  assert.deepEqual(
    [chat.run.stop, ...chat.requests.slice(1).map(({ url }) => url)],
    ['confirmed', '/chat/resp_1?stream=true&starting_after=0', '/chat/resp_1/cancel'],
  );
});

test('a session looks for a live run as it opens, and its snapshot stays if there is none', async (t) => {
  const messages = [{ id: 'u', role: 'user', parts: [{ type: 'text', text: 'Hello' }] }];
  const chat = openChat(t, 'ai-sdk', { resume, messages });
  const before = chat.snapshot;
  await chat.settle();
  await chat.refuse(204);
  await chat.wait(60_000);
  assert.equal(chat.snapshot, before);
  assert.deepEqual(methodsOf(chat), ['GET']);
});

test("only a route with the kit's query is told which message lacks its answer", async (t) => {
  const messages = [{ id: 'u&1', role: 'user', parts: [{ type: 'text', text: 'Hello' }] }];
  const urls = [];
  for (const resume of ['/resume?threadId={threadId}', () => '/resume?a=1&threadId=t', '/{threadId}/stream']) {
    const chat = openChat(t, 'ai-sdk', { resume, messages, threadId: 't' });
    await chat.settle();
    urls.push(chat.requests[0].url);
  }
  assert.deepEqual(urls, ['/resume?threadId=t&turn=u%261', '/resume?a=1&threadId=t&turn=u%261', '/t/stream']);
});

async function hideTab(t) {
  const page = new EventTarget();
  globalThis.requestAnimationFrame = () => {};
  globalThis.addEventListener = page.addEventListener.bind(page);
  t.after(() => delete globalThis.requestAnimationFrame && delete globalThis.addEventListener);
  const chat = await startChat(t, 'ai-sdk', { resume });
  chat.session.subscribe(assert.fail);
  await chat.play(chat.say.start(), chat.say.openText(), chat.say.text('Before'));
  return [chat, page];
}

test('a hidden tab goes on reading, and comments are signs of life', async (t) => {
  const [chat] = await hideTab(t);
  for (let seconds = 0; seconds < 300; seconds += 20) {
    t.mock.timers.tick(20_000);
    await chat.write(': still here\n\n');
    assert.equal(chat.connection, 'live');
  }
  await chat.reply(chat.say.text(', after'), chat.say.endText(), chat.say.finish());
  assert.deepEqual([chat.text, chat.run.status, chat.requests.length], ['Before, after', 'done', 1]);
});

for (const fate of ['fails', 'goes silent']) {
  test(`a hidden tab's socket ${fate}`, async (t) => {
    const [chat, page] = await hideTab(t);
    if (fate === 'fails') await chat.cut(new TypeError('Load failed'));
    t.mock.timers.tick(300_000);
    for (const signal of ['online', 'visibilitychange', 'online']) page.dispatchEvent(new Event(signal));
    await chat.wait(1000);
    assert.deepEqual([chat.connection, methodsOf(chat)], ['reconnecting', ['POST', 'GET']]);
    await chat.reply(chat.say.text(', after'), chat.say.endText(), chat.say.finish());
    assert.deepEqual([chat.text, chat.run.status], ['Before, after', 'done']);
  });
}

test("feedback carries the trace id of the response's header", async (t) => {
  const [feedback, traceId] = [byHand(), '4bf92f3577b34da6a3ce929d0e0e4736'];
  const chat = await startChat(t, 'ai-sdk', { feedback });
  chat.request.head(200, { traceparent: `00-${traceId}-00f067aa0ba902b7-01` });
  await chat.answerWith('Yes.', 'm1');
  await chat.act('giveFeedback', 'm1', { type: 'thumb', value: 'down' });
  const event = { trace_id: traceId, message_id: 'm1', type: 'thumb', value: 'down' };
  assert.deepEqual(feedback.calls[0].question, { ...event, timestamp: new Date().toISOString() });
  await feedback.calls[0].resolve();
  assert.equal(chat.answer.feedback.status, 'sent');
});

test('transient data reaches `onData`', async (t) => {
  const onData = t.mock.fn();
  const chat = await startChat(t, 'ai-sdk', { onData });
  await chat.play({ type: 'data-toast', data: 'Saved', transient: true });
  assert.deepEqual(onData.mock.calls[0].arguments, ['toast', 'Saved']);
});
