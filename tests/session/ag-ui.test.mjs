// Every AG-UI event, with the official HttpAgent as the oracle of messages, state and order.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HttpAgent } from '@ag-ui/client';
import { EventType } from '@ag-ui/core';
import { openChat, startChat } from '../support/chat.mjs';
import { assertLines } from '../support/dialects.mjs';
import { seeded, sse } from '../support/wire.mjs';

const event = (type, fields) => ({ type, ...fields });
const started = event('RUN_STARTED', { threadId: 't', runId: 'r' });
const finished = event('RUN_FINISHED', { threadId: 't', runId: 'r' });
const run = (...events) => [started, events, finished].flat(Infinity);
const triple = (prefix, messageId, delta, start) => [
  event(`${prefix}_START`, { messageId, ...start }),
  event(`${prefix}_CONTENT`, { messageId, delta }),
  event(`${prefix}_END`, { messageId }),
];
const text = (id, delta = id, start = {}) => triple('TEXT_MESSAGE', id, delta, start);
const reasoning = (id) => triple('REASONING_MESSAGE', id, 'Hm', { role: 'reasoning' });
const call = (toolCallId, parentMessageId) => [
  event('TOOL_CALL_START', { toolCallId, toolCallName: 'find', parentMessageId }),
  event('TOOL_CALL_ARGS', { toolCallId, delta: '{ "q": 1.0 }' }),
  event('TOOL_CALL_END', { toolCallId }),
];
const result = (toolCallId, content = '{ "found": 1.0 }') =>
  event('TOOL_CALL_RESULT', { messageId: `r-${toolCallId}`, toolCallId, content });
const span = (kind, fields, ...inner) => [event(`${kind}_STARTED`, fields), inner, event(`${kind}_FINISHED`, fields)];
const step = (stepName, ...inner) => span('STEP', { stepName }, inner);
const by = (subagentRunId, ...events) => events.flat(Infinity).map((each) => ({ subagentRunId, ...each }));
const subagent = (id, more, ...inner) => [
  event('SUBAGENT_STARTED', { subagentRunId: id, name: id, ...more }),
  by(id, inner),
  event('SUBAGENT_FINISHED', { subagentRunId: id }),
];
const chunk = (kind, fields) => event(`${kind}_CHUNK`, fields);
const sealed = (subtype, entityId) =>
  event('REASONING_ENCRYPTED_VALUE', { subtype, entityId, encryptedValue: 'sealed' });
const snapshot = (...messages) => event('MESSAGES_SNAPSHOT', { messages });
const answer = (id, content, more) => ({ id, role: 'assistant', content, ...more });
const toolCalls = [{ id: 'a', type: 'function', function: { name: 'find', arguments: '{}' } }];
const activity = { messageId: 'plan', activityType: 'plan' };
const prompt = { id: 'u', role: 'user', content: 'Hello' };

// Each has its events, and the parts that show.
const streams = {
  'texts that interleave': [[0, 1, 2].map((index) => [text('m')[index], text('n')[index]]), ['text', 'text']],
  'a closed text that starts again': [[text('m', 'One'), text('m', ' two')], ['text']],
  'a name and metadata': [text('m', 'Hi', { name: 'Helper', metadata: { n: 1 } }), ['text']],
  'metadata on later events': [
    [text('m'), call('a', 'm')]
      .flat()
      .map((each, index) => ({ ...each, metadata: { [`k${index}`]: 1 } }))
      .concat(result('a')),
    ['text', 'tool'],
  ],
  'parallel calls': [
    [text('m'), call('a', 'm'), call('b', 'm'), result('a'), result('b'), text('n')],
    ['text', 'tool', 'tool', 'text'],
  ],
  'calls with no parent': [
    [call('a', ''), call('b'), result('a'), result('b')],
    ['tool', 'tool'],
  ],
  'a result in parts': [[call('a', 'm'), result('a', [{ type: 'text', text: 'One' }])], ['tool']],
  'an empty result': [[call('a', 'm'), result('a', '')], ['tool']],
  'reasoning and encrypted values': [
    [
      event('REASONING_START', { messageId: 's' }),
      reasoning('h'),
      event('REASONING_END', { messageId: 's' }),
      sealed('message', 'h'),
      call('a', 'm'),
      sealed('tool-call', 'a'),
      result('a'),
    ],
    ['reasoning', 'tool'],
  ],
  chunks: [
    [
      chunk('REASONING_MESSAGE', { messageId: 'h', delta: 'Hm' }),
      chunk('TEXT_MESSAGE', { messageId: 'm', delta: 'One' }),
      event('RAW', { event: {} }),
      chunk('TEXT_MESSAGE', { delta: ' two' }),
      chunk('TOOL_CALL', { toolCallId: 'a', toolCallName: 'find', parentMessageId: 'm' }),
      chunk('TOOL_CALL', { delta: '{}' }),
      result('a'),
      chunk('TEXT_MESSAGE', { messageId: 'n', delta: 'Three' }),
    ],
    ['reasoning', 'text', 'tool', 'text'],
  ],
  'steps that overlap': [
    [step('plan')[0], text('m'), step('act')[0], step('plan')[2], call('a', 'm'), result('a'), step('act')[2]],
    ['text', 'tool'],
  ],
  'sub-agents that nest': [
    [
      call('a', 'm'),
      subagent('s', { parentToolCallId: 'a' }, text('n'), subagent('z', { parentSubagentRunId: 's' }, text('o'))),
      result('a'),
      text('p'),
    ],
    ['tool', 'subagent', 'text', 'subagent', 'text', 'text'],
  ],
  "a sub-agent's calls and steps": [
    [step('go', subagent('s', {}, step('go', call('a', 'n'), result('a')))), text('m')],
    ['subagent', 'tool', 'text'],
  ],
  'a sub-agent that fails': [
    [subagent('s')[0], event('SUBAGENT_ERROR', { subagentRunId: 's', message: 'Broken' }), text('m')],
    ['subagent', 'text'],
  ],
  'activities and custom events': [
    [
      event('ACTIVITY_SNAPSHOT', { ...activity, content: { items: [] } }),
      event('ACTIVITY_DELTA', { ...activity, patch: [{ op: 'add', path: '/items/-', value: 1 }] }),
      event('ACTIVITY_SNAPSHOT', { ...activity, content: {}, replace: false }),
      event('CUSTOM', { name: 'confetti', value: 3 }),
      text('m'),
    ],
    ['data', 'data', 'text'],
  ],
  state: [
    [
      event('STATE_SNAPSHOT', { snapshot: { n: 1 } }),
      event('STATE_DELTA', { delta: [{ op: 'move', from: '/n', path: '/m' }] }),
      text('m'),
    ],
    ['text'],
  ],
  'a snapshot that is the whole answer': [
    [
      snapshot(
        prompt,
        answer('m', 'One', { toolCalls }),
        { id: 'r', role: 'tool', toolCallId: 'a', content: 'x' },
        answer('n', 'Two'),
      ),
    ],
    ['text', 'tool', 'text'],
  ],
  'a snapshot that rewrites and drops text': [
    [text('m', 'Draft'), text('n'), snapshot(prompt, answer('m', 'Final'))],
    ['text'],
  ],
  'a snapshot that renames': [
    [text('m', 'Same'), snapshot({ ...prompt, id: 'stored-u' }, answer('stored-m', 'Same'))],
    ['text'],
  ],
  'a snapshot before the answer': [[snapshot(prompt), text('m')], ['text']],
  'a snapshot in the middle of a text': [
    [text('m', 'One').slice(0, 2), snapshot(prompt, answer('m', 'One')), text('m', ' two').slice(1)],
    ['text'],
  ],
  'two runs in one response': [
    [text('m'), finished, started, text('n')],
    ['text', 'text'],
  ],
  "a user's message from elsewhere": [
    [text('m'), text('v', 'And?', { role: 'user' }), text('n')],
    ['text', 'text'],
  ],
};

async function official(t, events, initialState) {
  for (const level of ['warn', 'error']) if (!console[level].mock) t.mock.method(console, level, () => {});
  const agent = new HttpAgent({
    url: '/',
    initialMessages: [prompt],
    initialState,
    fetch: async () => new Response(sse(events)),
  });
  await agent.runAgent();
  return agent;
}

async function ours(t, events, options) {
  const chat = openChat(t, 'ag-ui', { messages: [prompt], ...options });
  await chat.act('regenerate');
  await chat.reply(events);
  return chat;
}

for (const [name, [events, shown]] of Object.entries(streams)) {
  test(`${name}: messages and state go back as HttpAgent's do, also after a reload`, async (t) => {
    const { messages, state } = await official(t, run(events));
    const live = await ours(t, run(events), { strict: true });
    assert.deepEqual([live.parts.map(({ type }) => type), live.run.status, live.codes], [shown, 'done', []]);
    for (const chat of [live, openChat(t, 'ag-ui', { messages, state })]) {
      await chat.told();
      assert.deepEqual(
        chat.request.body.messages.slice(0, -1),
        messages.filter(({ role }) => role !== 'activity'),
      );
      assert.deepEqual(chat.request.body.state, state);
    }
  });
}

test('a server that keeps one message id for a whole run still has its answer told after the result', async (t) => {
  const chat = await ours(t, run(text('m', 'One'), call('a', 'm'), result('a', 'found'), text('m', 'Two')));
  assertLines(await chat.told(), ['text: One', /^call a/, 'result a: found', 'text: Two']);
});

test('those streams hold every type of event', () => {
  const types = Object.values(streams).flatMap(([events]) => run(events).map(({ type }) => type));
  assert.deepEqual(new Set([...types, 'RUN_ERROR']), new Set(Object.values(EventType)));
});

test('an activity is patched in place, and a sub-agent holds its own parts', async (t) => {
  const [plan] = (await ours(t, run(streams['activities and custom events'][0]))).parts;
  assert.deepEqual([plan.name, plan.data], ['plan', { items: [1] }]);
  const { parts } = (await ours(t, run(streams['sub-agents that nest'][0]))).answer;
  assert.deepEqual([parts.length, parts[1].toolCallId, parts[1].parts[1].parts[0].text], [3, 'a', 'o']);
});

test('the THINKING events of older servers are reasoning, and null is as absent', async (t) => {
  const thinking = [event('THINKING_START'), triple('THINKING_TEXT_MESSAGE', undefined, 'Hm'), event('THINKING_END')];
  const events = run(
    thinking,
    text('m', 'Hi', { role: null }),
    thinking,
    call('a', null),
    result('a'),
    finished,
    started,
    thinking,
  );
  const chat = await ours(
    t,
    events.map((each) => ({ ...each, timestamp: null, rawEvent: null })),
    { strict: true },
  );
  assert.deepEqual([chat.reasoning, chat.text, chat.run.status], ['HmHmHm', 'Hi', 'done']);
});

const disorders = {
  'no start': [text('m'), finished],
  'a run inside a run': run(started),
  'content with no start': run(text('m')[1]),
  'content after its end': run(text('m'), text('m')[1]),
  'an end with no start': run(text('m')[2]),
  'a second start': run(text('m')[0], text('m')),
  'a text left open': run(text('m')[0]),
  'a call that starts twice': run(call('a')[0], call('a'), result('a')),
  'a call left open': run(call('a').slice(0, 2), result('a')),
  'a step left open': run(step('plan')[0]),
  'a step that starts twice': run(step('plan')[0], step('plan')),
  'a step that never began': run(step('plan')[2]),
  'a reasoning span left open': run(event('REASONING_START', { messageId: 's' })),
  'a sub-agent left open': run(subagent('s')[0]),
  'a sub-agent that starts twice': run(subagent('s')[0], subagent('s')),
  'a sub-agent that never began': run(subagent('s')[2]),
  "a sub-agent in its parent's text": run(text('m')[0], subagent('s', {}, text('m')[1]), text('m')[2]),
  'a chunk that changes its name': run(
    ['x', 'y'].map((name) => chunk('TEXT_MESSAGE', { messageId: 'm', name, delta: name })),
  ),
  'an event after the finish': [run(), event('CUSTOM', { name: 'late', value: 1 })],
};

for (const [name, events] of Object.entries(disorders)) {
  test(`${name}: HttpAgent and \`strict\` fail it, and the default goes on`, async (t) => {
    await assert.rejects(official(t, events));
    const strict = await ours(t, events, { strict: true });
    assert.deepEqual([strict.run.error?.code, strict.run.error?.recoverable], ['out_of_order', false]);
    const lenient = await ours(t, events);
    assert.deepEqual([lenient.run.status, lenient.codes[0]], ['done', 'out_of_order']);
  });
}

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
    const events = run(event('STATE_DELTA', { delta: [operation(), operation()] }));
    const chat = await ours(t, events, { state });
    assert.deepEqual(chat.snapshot.state, (await official(t, events, state)).state, JSON.stringify(events[1].delta));
  }
});

test('an interrupt with no call is a question, and its answer is the payload', async (t) => {
  const responseSchema = { type: 'object', properties: { day: { type: 'string' } } };
  const interrupts = [{ id: 'q', reason: 'input_required', message: 'Which day?', responseSchema }];
  const chat = await ours(t, [started, text('m'), { ...finished, outcome: { type: 'interrupt', interrupts } }]);
  assert.deepEqual([chat.run.status, chat.tools[0].approval.prompt], ['awaiting_input', 'Which day?']);
  await chat.act('respond', chat.run.blocker.toolCallId, { day: 'Monday' });
  assert.deepEqual(chat.request.body.resume, [{ interruptId: 'q', status: 'resolved', payload: { day: 'Monday' } }]);
  assert.deepEqual(chat.request.body.messages, [prompt, answer('m', 'm')]);
});

test('an edit that the interrupt cannot carry declines the call, and passes the change on', async (t) => {
  const chat = await startChat(t, 'ag-ui');
  await chat.reply(chat.say.start(), chat.say.propose(['a'], 'send_email', { to: 'all' }));
  await chat.act('approve', 'a', { input: { to: 'one' } });
  assertLines(await chat.history(), ['user: Hello', 'call a: {"to":"all"}', /^denied a: .*{"to":"one"}/]);
});

test('a decision that never went is withdrawn by a later turn, also on its retry', async (t) => {
  const chat = await startChat(t, 'ag-ui');
  await chat.reply(chat.say.start(), chat.say.propose(['a', 'b'], 'send_email', {}));
  for (const action of [['reject', 'a'], ['regenerate'], ['stop'], ['retry']]) await chat.act(...action);
  assert.deepEqual(
    chat.request.body.resume.map(({ status }) => status),
    ['cancelled', 'cancelled'],
  );
});

test('usage adds up, and a late error fails a finished run', async (t) => {
  const usage = [1, 2].map((n) => ({ inputTokens: n, outputTokens: 10 * n }));
  const chat = await ours(t, [
    started,
    text('m'),
    { ...finished, usage },
    event('RUN_ERROR', { message: 'Not saved', code: 'store' }),
  ]);
  assert.deepEqual([chat.answer.usage, chat.run.error.code], [{ inputTokens: 3, outputTokens: 30 }, 'store']);
});
