// The official clients as oracles. The C++ cases hold the core to the files in tests/support/official, and these tests
// hold those files to the clients.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HttpAgent } from '@ag-ui/client';
import { EventType } from '@ag-ui/core';
import { Chat } from '@ai-sdk/react';
import { DefaultChatTransport } from 'ai';
import { createParser } from 'eventsource-parser';
import { createReducer } from 'runglass';
import agUi from '../support/official/ag-ui.json' with { type: 'json' };
import aiSdk from '../support/official/ai-sdk.json' with { type: 'json' };
import { partsOf } from '../support/snapshot.mjs';
import { Speaker } from '../support/speaker.mjs';
import { bytesOf, pieces, seeded, sse } from '../support/wire.mjs';
import { replay } from './support/sessions.mjs';

async function chatMessagesAfter(events) {
  const transport = new DefaultChatTransport({ fetch: async () => new Response(sse(events)) });
  const chat = new Chat({ transport });
  await chat.sendMessage({ id: 'u', parts: [{ type: 'text', text: 'Hello' }] });
  assert.equal(chat.error, undefined);
  return JSON.parse(JSON.stringify(chat.messages));
}

for (const { id, events, messages } of aiSdk.streams) {
  test(`Chat reads ${id} as the file says`, async () => assert.deepEqual(await chatMessagesAfter(events), messages));
}

for (const { id, events } of aiSdk.refused) test(`Chat refuses ${id}`, () => assert.rejects(chatMessagesAfter(events)));

async function httpAgentAfter(t, events, initialState) {
  for (const level of ['warn', 'error']) if (!console[level].mock) t.mock.method(console, level, () => {});
  const initialMessages = [{ id: 'u', role: 'user', content: 'Hello' }];
  const agent = new HttpAgent({
    url: '/',
    initialMessages,
    initialState,
    fetch: async () => new Response(sse(events)),
  });
  await agent.runAgent();
  return agent;
}

for (const { id, events, messages, state } of agUi.streams) {
  test(`HttpAgent reads ${id} as the file says`, async (t) => {
    const agent = await httpAgentAfter(t, events);
    // It keeps activities among its messages, and leaves them out of a request.
    assert.deepEqual([agent.messages.filter(({ role }) => role !== 'activity'), agent.state], [messages, state]);
  });
}

for (const { id, events } of agUi.refused) {
  test(`HttpAgent refuses ${id}`, (t) => assert.rejects(httpAgentAfter(t, events)));
}

test('the AG-UI streams hold every type of event', () => {
  const types = agUi.streams.flatMap(({ events }) => events.map(({ type }) => type));
  assert.deepEqual(new Set([...types, 'RUN_ERROR']), new Set(Object.values(EventType)));
});

test('random JSON Patches leave the state that HttpAgent has', async (t) => {
  const random = seeded(2);
  const pick = (list) => list[random(list.length)];
  const paths = ['/a', '/a/b', '/a/c', '/list', '/list/0', '/list/1', '/list/-', '/list/9', '/x~1y', '/x~0', '/new'];
  const operation = () => {
    const op = pick(['add', 'remove', 'replace', 'move', 'copy', 'test']);
    // HttpAgent lets these two past the end of a list, which RFC 6902 does not.
    if (op === 'move' || op === 'copy')
      return { op, from: pick(paths.slice(0, 5)), path: pick(['/x~0', '/new', '/list/-']) };
    return { op, path: pick(paths), value: pick([1, null, 'text', [2], { b: 1 }]) };
  };
  const state = { a: { b: 1 }, list: [1, 2], 'x/y': 1, 'x~': 1 };
  for (let round = 0; round < 150; round++) {
    const say = new Speaker('ag-ui');
    const delta = [operation(), operation()];
    const events = [say.start(), { type: 'STATE_DELTA', delta }, say.finish()];
    const agent = await httpAgentAfter(t, events, state);
    assert.deepEqual(replay('ag-ui', sse(events), { state }).state, agent.state, JSON.stringify(delta));
  }
});

test('server-sent events are framed as eventsource-parser frames them', () => {
  const random = seeded(1);
  const pick = (list) => list[random(list.length)];
  const noise = [
    '',
    '',
    '',
    ':',
    ': note',
    'data',
    'data:',
    'data: ',
    'Data: 1',
    ' data: 1',
    'data : 1',
    'event: x',
    'retry: 9',
    'x',
  ];
  for (let round = 0; round < 400; round++) {
    const lines = Array.from({ length: 30 }, (_, index) => {
      const [head, tail] = ['{"type":"data-n",', `"data":"${index}: é😀\u2028"}`];
      return pick([
        [pick(noise)],
        [pick(noise)],
        [`data:${pick(['', ' ', '  '])}${head}${tail}`, ''],
        [`data: ${head}`, `data:${tail}`],
      ]);
    });
    const text = [':', ...lines.flat()].map((line) => line + pick(['\n', '\r\n', '\r'])).join('');
    const expected = [];
    const onEvent = ({ data }) => {
      try {
        expected.push(JSON.parse(data).data);
      } catch {}
    };
    // The oracle holds back a last CR until it sees what follows.
    createParser({ onEvent }).feed(`${text}:`);
    const reducer = createReducer();
    for (const piece of pieces(bytesOf(pick(['', '\uFEFF']) + text), () => 1 + random(30))) reducer.feed(piece);
    assert.deepEqual(
      partsOf(reducer.getSnapshot()).map(({ data }) => data),
      expected,
      JSON.stringify(text),
    );
    reducer.dispose();
  }
});
