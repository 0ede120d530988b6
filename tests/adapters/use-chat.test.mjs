// Runs each story through the AI SDK's own hook and through ours.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { useChat as useTheirs } from '@ai-sdk/react';
import {
  lastAssistantMessageIsCompleteWithApprovalResponses,
  lastAssistantMessageIsCompleteWithToolCalls,
  validateUIMessages,
} from 'ai';
import { createElement as h } from 'react';
import { renderToString } from 'react-dom/server';
import { createScriptedBackend } from 'runglass/testing';
import { useChat as useOurs } from 'runglass/use-chat';
import { mockRoute } from '../server/support/mock-route.mjs';
import { until } from '../support/waiting.mjs';
import { App, answer, call, comparable, frame, inTurn, mount, openResponse, respond, text } from './hooks.mjs';

async function sameInBoth(story) {
  const outcomes = [];
  for (const useChat of [useTheirs, useOurs]) {
    const app = await story((...args) => mount(useChat, ...args));
    const { chat, requests, data, finishes, errors } = app;
    const { messages, status, error } = chat;
    outcomes.push(comparable({ messages, status, error: error?.message, requests, data, finishes, errors }));
    app.unmount();
  }
  assert.deepEqual(outcomes[1], outcomes[0]);
  return outcomes[1];
}

const stored = [
  { id: 'server-u', role: 'user', parts: [{ type: 'text', text: 'Hi' }] },
  {
    id: 'server-0',
    role: 'assistant',
    parts: [{ type: 'step-start' }, { type: 'text', text: 'Hello', state: 'done' }],
  },
];

test('every kind of part, the callbacks and the next request are the same', async () => {
  const providerMetadata = { sample: { signature: 'abc' } };
  const rich = answer(
    1,
    { type: 'message-metadata', messageMetadata: { model: 'sample' } },
    { type: 'reasoning-start', id: 'sealed', providerMetadata },
    { type: 'reasoning-end', id: 'sealed' },
    { type: 'reasoning-start', id: 'r' },
    { type: 'reasoning-delta', id: 'r', delta: 'Hm' },
    { type: 'reasoning-end', id: 'r', providerMetadata },
    call('c1', 'weather', { providerMetadata, title: 'Weather' }),
    call('c2', 'plugin', { dynamic: true }),
    { type: 'tool-output-available', toolCallId: 'c1', output: { dry: true } },
    { type: 'tool-output-error', toolCallId: 'c2', errorText: 'Broken', dynamic: true },
    { type: 'finish-step' },
    { type: 'start-step' },
    { type: 'data-progress', id: 'p', data: 1 },
    { type: 'data-progress', id: 'p', data: 2 },
    { type: 'data-toast', data: 'Saved', transient: true },
    { type: 'source-url', sourceId: 's1', url: 'https://example.com/a', title: 'A' },
    { type: 'source-document', sourceId: 's2', mediaType: 'text/plain', title: 'B' },
    { type: 'file', mediaType: 'image/png', url: 'data:image/png;base64,AAAA' },
    ...text('t', 'Dry today.'),
    { type: 'custom', kind: 'sample.compaction', providerMetadata },
  );
  const { messages, requests } = await sameInBoth(async (mount) => {
    const transport = { api: '/v1/talk', headers: () => ({ 'x-team': 'a' }), body: { model: 'small' } };
    const app = await mount(inTurn(rich, answer(2, ...text('t', 'Bye'))), { transport, messages: stored });
    await app.chat.sendMessage(
      { text: 'Rain?', metadata: { at: 1 } },
      { headers: { 'x-once': 'b' }, body: { top: 3 } },
    );
    await app.chat.sendMessage({ role: 'user', parts: [{ type: 'text', text: 'Thanks' }] });
    await until(() => app.chat.messages.length === 6 && app.chat.status === 'ready');
    return app;
  });
  assert.equal(messages[3].parts.length, 12);
  assert.equal(requests[0].url, '/v1/talk');
});

test('the statuses, and a stop, are the same', async () => {
  for (const useChat of [useTheirs, useOurs]) {
    const wire = openResponse();
    const app = await mount(useChat, wire.fetch, { messages: stored });
    const sent = app.chat.sendMessage({ text: 'Go' });
    await until(() => wire.send && app.chat.status === 'submitted');
    wire.send(...answer(1, ...text('t', 'Half')).slice(0, 4));
    await until(() => app.part('streaming')?.text === 'Half');
    assert.equal(app.chat.messages[1], stored[1]);
    await app.chat.stop();
    await sent;
    await app.rested(1);
    assert.deepEqual(app.statuses, ['ready', 'submitted', 'streaming', 'ready']);
    assert.deepEqual([wire.signal.aborted, app.errors, app.finishes.map(({ isAbort }) => isAbort)], [true, [], [true]]);
    assert.equal(app.chat.messages.at(-1).parts[1].text, 'Half');
    app.unmount();
  }
});

test('onToolCall and addToolOutput are the same', async () => {
  const { messages } = await sameInBoth(async (mount) => {
    const calls = [];
    const app = await mount(
      inTurn(answer(1, call('c1', 'locate'), call('c2', 'measure')), answer(1, ...text('t', 'Done'))),
      {
        sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithToolCalls,
        onToolCall({ toolCall: { toolCallId, toolName: tool, input } }) {
          calls.push(tool);
          const result = tool === 'locate' ? { output: input.city } : { state: 'output-error', errorText: 'No ruler' };
          app.chat.addToolOutput({ tool, toolCallId, ...result });
        },
      },
    );
    await app.chat.sendMessage({ text: 'Go' });
    await until(() => app.part('done') && app.chat.status === 'ready');
    assert.deepEqual(calls, ['locate', 'measure']);
    // Whether the first `onFinish` has the outputs is a race in the SDK.
    return { ...app, finishes: app.finishes.length };
  });
  assert.deepEqual(messages[1].parts.map(({ state }) => state).filter(Boolean), [
    'output-available',
    'output-error',
    'done',
  ]);
});

for (const approved of [true, false]) {
  test(`a signed approval on a real route, answered ${approved}, gives the same parts`, async () => {
    const outcomes = [];
    for (const useChat of [useTheirs, useOurs]) {
      let runs = 0;
      const route = mockRoute({ approval: true, execute: () => ++runs });
      const sendAutomaticallyWhen = lastAssistantMessageIsCompleteWithApprovalResponses;
      const app = await mount(useChat, (...args) => route.fetch(new Request(...args)), { sendAutomaticallyWhen });
      await app.chat.sendMessage({ text: 'Go' });
      await until(() => app.part('approval-requested'));
      const { approval } = app.part('approval-requested');
      await app.chat.addToolApprovalResponse({ id: approval.id, approved, reason: approved ? undefined : 'Not now' });
      await until(() => app.part('done') && app.chat.status === 'ready');
      const { messages } = app.chat;
      await validateUIMessages({ messages });
      const parts = JSON.stringify(messages[1].parts).replace(approval.id, 'id').replace(approval.signature, 'signed');
      outcomes.push([runs, JSON.parse(parts)]);
      app.unmount();
    }
    assert.deepEqual(outcomes[1], outcomes[0]);
    assert.equal(outcomes[1][0], Number(approved));
  });
}

test('regenerate, an edit and setMessages are the same', async () => {
  const { messages } = await sameInBoth(async (mount) => {
    const app = await mount(inTurn(...[1, 2, 3].map((n) => answer(n, ...text('t', `Take ${n}`)))), {
      messages: stored,
    });
    await app.chat.regenerate({ messageId: 'server-0' });
    await app.chat.sendMessage({ text: 'Hey', messageId: 'server-u' });
    await until(() => app.chat.messages.at(-1).id === 'server-2');
    app.chat.setMessages((messages) => [
      { id: 'server-s', role: 'system', parts: [{ type: 'text', text: 'Be brief' }] },
      messages[1],
    ]);
    await app.chat.sendMessage({ text: 'More' });
    await until(() => app.chat.messages.at(-1).id === 'server-3' && app.chat.status === 'ready');
    return app;
  });
  assert.deepEqual(
    messages.map(({ role }) => role),
    ['system', 'assistant', 'user', 'assistant'],
  );
});

test('errors are the same, and clearError clears them', async () => {
  for (const [response, message] of [
    [() => new Response('Too many requests', { status: 429 }), 'Too many requests'],
    [
      () => respond([...answer(1, ...text('t', 'Half')).slice(0, 5), { type: 'error', errorText: 'Overloaded' }]),
      'Overloaded',
    ],
    [() => Promise.reject(new TypeError('fetch failed')), 'fetch failed'],
  ]) {
    await sameInBoth(async (mount) => {
      const app = await mount(async () => response());
      await app.chat.sendMessage({ text: 'Go' });
      await until(() => app.chat.status === 'error');
      assert.deepEqual([app.chat.error.message, app.errors], [message, [message]]);
      app.chat.clearError();
      await until(() => app.chat.status === 'ready');
      return app;
    });
  }
});

test('resume finds a live run once, or nothing', async () => {
  for (const live of [true, false]) {
    const fetch = async () =>
      live ? respond(answer(1, ...text('t', 'Still here'))) : new Response(null, { status: 204 });
    const app = await mount(useOurs, fetch, { resume: true, messages: stored.slice(0, 1) });
    await until(() => app.requests.length > 0);
    await app.rested(Number(live));
    await app.chat.session.dispatch({ type: 'dismiss' });
    assert.deepEqual(
      app.requests.map(({ url }) => url),
      ['/api/chat/chat/stream'],
    );
    assert.deepEqual([app.chat.messages[1]?.parts[1].text, app.errors], [live ? 'Still here' : undefined, []]);
    app.unmount();
  }
});

test("an app's own transport, and a prepared request, are used", async () => {
  const transport = { prepareSendMessagesRequest: ({ messages }) => ({ body: { last: messages.at(-1) } }) };
  await sameInBoth(async (mount) => {
    const app = await mount(inTurn(answer(1, ...text('t', 'One'))), { transport });
    await app.chat.sendMessage({ text: 'Go' });
    await app.render({
      transport: { sendMessages: async () => ReadableStream.from(answer(2, { type: 'data-x', data: 1 })) },
    });
    await app.chat.sendMessage({ text: 'Again' });
    await until(() => app.chat.messages.length === 4 && app.chat.status === 'ready');
    return app;
  });
});

test('a stream that is cut off is an error', async () => {
  const wire = openResponse();
  const app = await mount(useOurs, wire.fetch);
  void app.chat.sendMessage({ text: 'Go' });
  await until(() => wire.send);
  wire.send(...answer(1, ...text('t', 'Whole')).slice(0, 5));
  wire.close();
  await app.rested(1);
  assert.deepEqual([app.chat.status, app.finishes[0].isDisconnect], ['error', true]);
  app.unmount();
});

test('an unknown outcome is said, bars regenerate, and outlives setMessages', async () => {
  const wire = openResponse();
  const app = await mount(useOurs, wire.fetch, { onToolCall: assert.fail });
  void app.chat.sendMessage({ text: 'Go' });
  await until(() => wire.send);
  wire.send(...answer(1, call('c1', 'send_email')).slice(0, 3));
  await until(() => app.part('input-available'));
  await app.chat.stop();
  await until(() => app.part('output-error'));
  app.chat.setMessages((messages) => structuredClone(messages));
  await app.chat.regenerate();
  await until(() => app.chat.error);
  assert.equal(app.chat.session.getSnapshot().messages[1].parts[0].outcomeUnknown, true);
  assert.equal(app.requests.length, 1);
  app.unmount();
});

test('regenerate asks before it repeats an irreversible call', async () => {
  const backend = createScriptedBackend({ pace: 0 });
  const answers = [false, true];
  const app = await mount(useOurs, backend.fetch, { onConfirm: () => answers.shift() });
  await app.chat.sendMessage({ text: 'stop-sent' });
  for (const emails of [1, 2]) {
    await app.chat.regenerate();
    assert.equal(backend.effects.filter(({ name }) => name === 'send_email').length, emails);
  }
  app.unmount();
});

test('a new id or an unmount ends the stream, and the session is collected', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const wire = openResponse();
  const app = await mount(useOurs, wire.fetch);
  const sessions = [];
  for (const leave of [() => app.render({ id: 'other' }), app.unmount]) {
    wire.signal = undefined;
    await until(() => app.chat.messages.length === 0);
    void app.chat.sendMessage({ text: 'Go' });
    await until(() => wire.signal);
    sessions.push(new WeakRef(app.chat.session));
    leave();
    await until(() => wire.signal.aborted);
  }
  app.chat = wire.signal = wire.send = wire.close = undefined;
  await until(() => collect() ?? sessions.map((session) => session.deref()).every((session) => !session));
});

test('stored messages render on the server', () => {
  assert.equal(
    renderToString(h(App, { useChat: useOurs, options: { messages: stored }, app: { statuses: [] } })),
    'Hi|Hello',
  );
});

const headers = { authorization: 'Bearer sample' };
const signedIn = {
  headers: { headers: async () => headers },
  prepareSendMessagesRequest: { prepareSendMessagesRequest: ({ messages }) => ({ headers, body: { messages } }) },
};

for (const [option, transport] of Object.entries(signedIn)) {
  test(`a cancel goes with the credentials of the transport's ${option}`, async () => {
    const wire = openResponse();
    const fetch = (url, init) =>
      url.pathname === '/cancel' ? Response.json({ stopped: true }) : wire.fetch(url, init);
    const app = await mount(useOurs, fetch, { transport, cancel: '/cancel' });
    void app.chat.sendMessage({ text: 'Hi' });
    await until(() => wire.send);
    await app.chat.stop();
    await until(() => app.chat.session.getSnapshot().run.stop !== 'requested');
    assert.equal(app.requests.find(({ url }) => url === '/cancel')?.headers.authorization, 'Bearer sample');
    app.unmount();
  });
}

test('a denial that waits for other answers is neither an approval nor settled', async () => {
  const asks = (id) => [call(id, 'book'), { type: 'tool-approval-request', toolCallId: id, approvalId: `ask-${id}` }];
  const app = await mount(useOurs, inTurn(answer(1, ...asks('a'), ...asks('b'))), { lookup: async () => ({}) });
  await app.chat.sendMessage({ text: 'Book both' });
  await app.chat.addToolApprovalResponse({ id: 'ask-a', approved: false });
  const part = await until(() => app.part('approval-responded'));
  assert.deepEqual(part.approval, { id: 'ask-a', approved: false });
  app.unmount();
});

test('a retry that could repeat something asks first', async () => {
  const asked = [];
  const answers = [false, true];
  let turns = 0;
  const fetch = async () =>
    ++turns > 1 ? respond(answer(2, ...text('t', 'Done'))) : new Response('Bad gateway', { status: 502 });
  const app = await mount(useOurs, fetch, {
    cancel: () => Promise.reject(new Error('Offline')),
    onConfirm: (confirmation) => asked.push(confirmation) && answers.shift(),
  });
  await app.chat.sendMessage({ text: 'Refund it' });
  await app.chat.sendMessage();
  await until(() => app.chat.status === 'error');
  assert.deepEqual([asked.length, asked[0]?.action, asked[0]?.unsettled, turns], [1, 'retry', true, 1]);
  await app.chat.sendMessage();
  await until(() => app.chat.status === 'ready');
  assert.deepEqual([asked.length, turns], [2, 2]);
  app.unmount();
});

test("what the core tells the model about a cut is no part of the app's messages", async () => {
  const cut = [{ type: 'start', messageId: 'server-1' }, ...text('t', 'It starts')];
  const replies = [new Response(ReadableStream.from(cut.map(frame))), respond(answer(1, ...text('u', 'and ends')))];
  const app = await mount(useOurs, async () => replies.shift());
  await app.chat.sendMessage({ text: 'Hi' });
  await app.chat.sendMessage();
  await app.rested(2);
  const texts = app.chat.messages.at(-1).parts.flatMap((part) => (part.type === 'text' ? part.text : []));
  assert.deepEqual(texts, ['It starts', 'and ends']);
  app.unmount();
});

test('a refused regeneration brings the old answer back, but does not finish with it', async () => {
  const replies = [new Response('Busy', { status: 429 }), respond(answer(0, ...text('t', 'Again')))];
  const app = await mount(useOurs, async () => replies.shift(), { messages: stored });
  await app.chat.regenerate();
  await app.rested(1);
  assert.deepEqual([app.chat.messages[1].parts[1].text, app.finishes[0].message.parts], ['Hello', []]);
  // The server may give the new answer the id of the old one.
  await app.chat.regenerate();
  await until(() => app.chat.messages[1]?.parts[1].text === 'Again');
  assert.equal(app.chat.messages[1].id, 'server-0');
  app.unmount();
});

test('a response that stays open after its finish is still streaming, until a stop ends it', async () => {
  for (const useChat of [useTheirs, useOurs]) {
    const wire = openResponse();
    const app = await mount(useChat, wire.fetch);
    const sent = app.chat.sendMessage({ text: 'Go' });
    await until(() => wire.send);
    wire.send(...answer(1, ...text('t', 'Whole')), { type: 'data-title', data: 'Rain' });
    await until(() => app.chat.messages[1]?.parts.at(-1)?.data);
    assert.deepEqual([app.chat.status, app.finishes], ['streaming', []]);
    await app.chat.stop();
    await sent;
    await app.rested(1);
    assert.deepEqual([wire.signal.aborted, app.errors, app.finishes.length], [true, [], 1]);
    app.unmount();
  }
});

test('an output that comes after a stop is kept, and starts nothing', async () => {
  const wire = openResponse();
  const app = await mount(useOurs, wire.fetch, { onConfirm: () => true });
  void app.chat.sendMessage({ text: 'Go' });
  await until(() => wire.send);
  wire.send(...answer(1, call('c1', 'locate')).slice(0, 3));
  await until(() => app.part('input-available'));
  await app.chat.stop();
  await app.chat.addToolOutput({ toolCallId: 'c1', output: 'Here' });
  await until(() => app.part('output-available'));
  assert.deepEqual([app.chat.status, app.requests.length], ['ready', 1]);
  void app.chat.sendMessage();
  const { body } = await until(() => app.requests[1]);
  assert.equal(body.messages[1].parts[1].output, 'Here');
  app.unmount();
});

test('an edit that names no files keeps those of the message', async () => {
  const file = { type: 'file', mediaType: 'image/png', url: 'data:image/png;base64,AAAA' };
  const messages = [{ id: 'u', role: 'user', parts: [file, { type: 'text', text: 'This' }] }];
  const app = await mount(useOurs, inTurn(answer(1, ...text('t', 'A dot'))), { messages });
  await app.chat.sendMessage({ text: 'That', messageId: 'u' });
  assert.deepEqual(app.requests[0].body.messages[0].parts, [{ type: 'text', text: 'That' }, file]);
  app.unmount();
});
