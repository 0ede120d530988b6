// `useChat` on a thread that the server kit keeps.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { validateUIMessages } from 'ai';
import { createElement as h } from 'react';
import { renderToString } from 'react-dom/server';
import { createAgentServer, memoryStore } from 'runglass/server';
import { useChat } from 'runglass/use-chat';
import { serve } from '../server/support/http.mjs';
import { textsOf, world } from '../server-threads/support.mjs';
import { becomes, until } from '../support/waiting.mjs';
import { App, answer, mount, text } from './hooks.mjs';

async function page(t, server, { user = 'ada', ...options } = {}) {
  const transport = { headers: user ? { 'x-user': user } : {}, body: { model: 'small' } };
  const app = await mount(useChat, fetch, { server, transport, ...options });
  t.after(app.unmount);
  app.shows = (...texts) => becomes(() => [textsOf(app.chat.messages), app.chat.status], [texts, 'ready']);
  return app;
}

test('two pages share turns, an edit and an approval, and a third opens them later', async (t) => {
  const { url, bodies, emails, kit } = await world(t);
  const [one, two] = [await page(t, url), await page(t, url)];
  const providerMetadata = { sample: { cache: true } };
  await one.chat.sendMessage({ parts: [{ type: 'text', text: 'Hi', providerMetadata }] }, { body: { top: 3 } });
  await two.shows('Hi', 'Answer to Hi');
  assert.deepEqual([bodies[0].model, bodies[0].top], ['small', 3]);
  assert.deepEqual(bodies[0].messages[0].parts, [{ type: 'text', text: 'Hi', providerMetadata }]);
  await one.rested(1);
  assert.deepEqual([one.finishes.length, textsOf([one.finishes[0].message])], [1, ['Answer to Hi']]);

  await two.chat.sendMessage({ text: 'call send_email', messageId: two.chat.messages[0].id, metadata: { at: 2 } });
  const { approval } = await until(() => two.part('approval-requested'));
  await two.chat.addToolApprovalResponse({ id: approval.id, approved: true });
  await two.shows('call send_email', 'Answer to call send_email');

  const three = await page(t, url);
  await three.shows('call send_email', 'Answer to call send_email');
  await validateUIMessages({ messages: three.chat.messages });
  const { messages } = await kit.readThread('ada', 'chat');
  assert.deepEqual(JSON.parse(JSON.stringify(three.chat.messages)), messages);
  assert.deepEqual([emails.length, messages[0].metadata, three.finishes], [1, { at: 2 }, []]);
  assert.throws(() => three.chat.setMessages([]), /cannot change a thread on the server/);
});

test('only the page that sent the message hears of its call', async (t) => {
  const { url } = await world(t);
  const calls = [];
  const onToolCall = (name) => (event) => calls.push([name, event.toolCall.toolCallId]);
  const one = await page(t, url, { onToolCall: onToolCall('one') });
  const two = await page(t, url, { onToolCall: onToolCall('two') });
  void one.chat.sendMessage({ text: 'call locate' });
  await until(() => calls.length > 0 && two.chat.session.getSnapshot().run.blocker && two.chat.status === 'ready');
  await one.chat.addToolOutput({ toolCallId: calls[0][1], output: 'Here' });
  await two.shows('call locate', 'Answer to call locate');
  assert.deepEqual([calls.map(([name]) => name), two.part('output-available').output], [['one'], 'Here']);
});

test('a run outlives an unmount, and another page stops it and goes on', async (t) => {
  const { url, release } = await world(t);
  const one = await page(t, url);
  void one.chat.sendMessage({ text: 'hold on' });
  await until(() => one.part('streaming'));
  one.unmount();
  const two = await page(t, url, { onConfirm: () => true });
  await until(() => two.part('streaming'));
  await two.chat.stop();
  await two.rested(1);
  assert.deepEqual([two.finishes[0].isAbort, textsOf(two.chat.messages)], [true, ['hold on', 'Answer']]);
  release();
  await two.chat.regenerate();
  await two.shows('hold on', 'Answer to hold on');
  await two.chat.sendMessage();
  await two.shows('hold on', 'Answer to hold onAnswer to hold on');
});

test('data is heard, and a page that is signed out has an error', async (t) => {
  const data = [
    { type: 'data-toast', data: 'Saved', transient: true },
    { type: 'data-progress', id: 'p', data: 1 },
  ];
  const run = () => ReadableStream.from(answer(1, ...data, ...text('t', 'Done')));
  const { url } = await serve(
    t,
    createAgentServer({ store: memoryStore(), owner: ({ headers }) => headers.get('x-user'), run }),
  );
  const app = await page(t, url);
  await app.chat.sendMessage({ text: 'Go' });
  await becomes(() => app.data.filter(({ transient }) => !transient), [data[1]]);

  const stranger = await page(t, url, { user: null });
  await until(() => stranger.chat.status === 'error');
  assert.equal(stranger.chat.error.cause.code, 'signed_out');
});

test('a render on the server shows `messages`, and makes no request', () => {
  const messages = [{ id: 'u', role: 'user', parts: [{ type: 'text', text: 'Hi' }] }];
  const options = { server: '/api/chat', id: 'chat', messages, transport: { fetch: assert.fail } };
  const app = { statuses: [] };
  assert.equal(renderToString(h(App, { useChat, options, app })), 'Hi');
  assert.equal(app.chat.session.getSnapshot().messages.length, 1);
});
