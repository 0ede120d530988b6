import assert from 'node:assert/strict';
import { test } from 'node:test';
import { z } from 'zod';
import { converse, openStream, partsOf, reaches, replay, sse, textOf, until } from './support/streams.mjs';

const chunk = (delta, finish_reason) => ({ id: 'c', choices: [{ index: 0, delta, finish_reason }] });
const block = (index, content_block, ...deltas) => [
  { type: 'content_block_start', index, content_block },
  ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
  { type: 'content_block_stop', index },
];
const message = (stop_reason, ...blocks) => [
  { type: 'message_start', message: { id: 'm', content: [] } },
  ...blocks.flat(),
  { type: 'message_delta', delta: { stop_reason } },
  { type: 'message_stop' },
];
const created = (more) => ({ type: 'response.created', response: { id: 'resp_1', ...more } });
const response = (...items) => [
  created(),
  ...items.map((item, output_index) => ({ type: 'response.output_item.done', output_index, item })),
  { type: 'response.completed', response: {} },
];
const said = (delta, more) => ({ type: 'response.output_text.delta', output_index: 0, delta, ...more });
const image = 'data:image/png;base64,iVBORw0KGgo=';

const providers = {
  'openai-chat': {
    list: 'messages',
    calls: [
      chunk({ tool_calls: [{ index: 0, id: 'c1', function: { name: 'locate', arguments: '{}' } }] }, 'tool_calls'),
    ],
    begins: [chunk({ role: 'assistant', content: 'Half' })],
    tool: ({ function: tool }) => [tool.name, tool.parameters.type],
    pair: (id) => [
      {
        role: 'assistant',
        content: null,
        tool_calls: [{ id, type: 'function', function: { name: 'locate', arguments: '{}' } }],
      },
      { role: 'tool', tool_call_id: id, content: 'Lisbon' },
    ],
    image: { type: 'image_url', image_url: { url: image } },
  },
  'openai-responses': {
    list: 'input',
    calls: response({ type: 'function_call', call_id: 'c1', name: 'locate', arguments: '{}' }),
    begins: [created(), said('Half')],
    tool: (tool) => [tool.name, tool.parameters.type],
    pair: (call_id) => [
      { type: 'function_call', call_id, name: 'locate', arguments: '{}' },
      { type: 'function_call_output', call_id, output: 'Lisbon' },
    ],
    image: { type: 'input_image', image_url: image, detail: 'auto' },
  },
  anthropic: {
    list: 'messages',
    calls: message('tool_use', block(0, { type: 'tool_use', id: 'c1', name: 'locate', input: {} })),
    begins: message('end_turn', block(0, { type: 'text', text: '' }, { type: 'text_delta', text: 'Half' })).slice(0, 3),
    tool: (tool) => [tool.name, tool.input_schema.type],
    pair: (id) => [
      { role: 'assistant', content: [{ type: 'tool_use', id, name: 'locate', input: {} }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: 'Lisbon' }] },
    ],
    image: { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'iVBORw0KGgo=' } },
  },
};

for (const [protocol, provider] of Object.entries(providers)) {
  /** A new session with this history posts the same history. */
  async function assertReadsBack(t, messages) {
    const { session, requests } = converse(t, protocol, [], { messages });
    await session.send('Next');
    const withoutNext = JSON.stringify(requests[0].body[provider.list]).replace(/,{"\w+":"\w+","\w+":"Next"}/, '');
    assert.deepEqual(JSON.parse(withoutNext), messages);
  }

  test(`${protocol}: page tools join the hosted ones, and a reused call id is sent once`, async (t) => {
    const tools = { locate: { risk: 'read', input: z.object({}), run: () => 'Lisbon' } };
    const body = { tools: [{ type: 'hosted' }] };
    const { session, requests } = converse(t, protocol, [provider.calls, provider.calls], { tools, body });
    await session.send('Where?');
    const { [provider.list]: sent, tools: offered } = requests[2].body;
    assert.deepEqual([provider.tool(offered[0]), offered[1]], [['locate', 'object'], { type: 'hosted' }]);
    const [second] = /c1_\d+/.exec(JSON.stringify(sent));
    assert.deepEqual(sent, [{ role: 'user', content: 'Where?' }, ...provider.pair('c1'), ...provider.pair(second)]);
    await assertReadsBack(t, sent);
  });

  test(`${protocol}: a retry after a cut does not end on the model's own words`, async (t) => {
    const { session, requests } = converse(t, protocol, [provider.begins]);
    await session.send('Tell me');
    await session.retry();
    const messages = requests[1].body[provider.list];
    assert.deepEqual(
      messages.map(({ role }) => role),
      ['user', 'assistant', 'user'],
    );
    assert.match(JSON.stringify(messages[1]), /Half.*interrupted/);
    const loaded = converse(t, protocol, [], { messages }).session.getSnapshot();
    assert.deepEqual([loaded.messages.length, textOf(loaded), loaded.messages[1].status], [2, 'Half', 'interrupted']);
  });

  test(`${protocol}: an image goes as an image, and a text file as text`, async (t) => {
    const { session, requests } = converse(t, protocol, []);
    const csv = `data:text/csv;base64,${Buffer.from('\uFEFFcittà,ñ\r\n1,22').toString('base64')}`;
    const files = [
      { url: image, mediaType: 'image/png' },
      { url: csv, mediaType: 'text/csv', filename: 'a.csv' },
    ];
    await session.send('Look', { files });
    const sent = requests[0].body[provider.list];
    assert.deepEqual(
      sent[0].content.map((part) => part.text ?? part),
      ['Look', provider.image, 'Attached file a.csv:\ncittà,ñ\r\n1,22'],
    );
    await assertReadsBack(t, sent);
  });

  test(`${protocol}: another protocol's stream is an error`, () => {
    assert.equal(replay(protocol, sse([{ type: 'text-delta', id: '0', delta: 'a' }])).run.status, 'error');
  });
}

test('openai-chat: a leading think block is reasoning, wherever the deltas are cut', () => {
  for (const [content, reasoning, text, startsInReasoning] of [
    ['\n<think>\na < b</think>\n\nYes', 'a < b', 'Yes'],
    ['<think>\n\n</think>\n\nYes', '', 'Yes'],
    ['Hm.</think>Yes', 'Hm.', 'Yes', true],
    ['<think>Hm.</think>Yes', 'Hm.', 'Yes', true],
    [' <th> and <think>this</think>', '', ' <th> and <think>this</think>'],
    ['<thi', '', '<thi'],
  ]) {
    for (let size = 1; size <= content.length; size++) {
      const deltas = content.match(new RegExp(`.{1,${size}}`, 'gs')).map((piece) => chunk({ content: piece }));
      const snapshot = replay('openai-chat', sse([...deltas, chunk({}, 'stop')]), { startsInReasoning });
      assert.deepEqual([textOf(snapshot, 'reasoning'), textOf(snapshot)], [reasoning, text]);
    }
  }
});

test('openai-chat: calls are told apart whatever their ids and indexes', () => {
  for (const [first, second] of [
    [
      { id: 'a', index: 0 },
      { id: 'b', index: 0 },
    ],
    [{ id: 'a' }, { id: 'b' }],
    [
      { id: 'a', index: 0 },
      { id: 'a', index: 1 },
    ],
    [
      { id: '', index: 0 },
      { id: '', index: 1 },
    ],
    [{}, {}],
  ]) {
    const pieces = [first, second].flatMap((call, n) => [
      { ...call, function: { name: 'add', arguments: '{"n":' } },
      { index: call.index, function: { arguments: `${n}}` } },
    ]);
    const events = [...pieces.map((piece) => chunk({ tool_calls: [piece] })), chunk({}, 'stop')];
    assert.deepEqual(
      partsOf(replay('openai-chat', sse(events)), 'tool').map(({ input }) => input),
      [{ n: 0 }, { n: 1 }],
    );
  }
});

test('openai-chat: what a server needs back with a call goes back', async (t) => {
  const extra_content = { google: { thought_signature: 'sig' } };
  const detail = (more) => ({ type: 'reasoning.text', index: 0, ...more });
  const events = [
    chunk({ reasoning_content: 'Hm', reasoning_details: [detail({ text: 'H' })] }),
    chunk({ reasoning_details: [detail({ text: 'm', signature: 's' })] }),
    chunk({ tool_calls: [{ id: 'a', function: { name: 'ask' }, extra_content }] }, 'tool_calls'),
  ];
  const { session, requests } = converse(t, 'openai-chat', [events]);
  await session.send('Go');
  await session.respond('a', 'Yes');
  const sent = requests[1].body.messages[1];
  assert.deepEqual(
    [sent.reasoning_content, sent.reasoning_details, sent.tool_calls[0].extra_content],
    ['Hm', [detail({ text: 'Hm', signature: 's' })], extra_content],
  );
});

test('anthropic: a paused turn goes on by itself, with its hosted call', async (t) => {
  const call = { type: 'server_tool_use', id: 's1', name: 'web_search', input: { query: 'tides' } };
  const result = { type: 'web_search_tool_result', tool_use_id: 's1', content: [] };
  const answers = [message('pause_turn', block(0, call)), message('end_turn', block(0, result))];
  const { session, requests } = converse(t, 'anthropic', answers);
  await session.send('Search');
  assert.deepEqual(requests[1].body.messages.at(-1), { role: 'assistant', content: [call] });
  assert.equal(partsOf(session.getSnapshot(), 'tool')[0].status, 'completed');
});

test('anthropic: a hosted call that was cut off goes back as an ordinary one, of unknown outcome', async (t) => {
  const call = { type: 'mcp_tool_use', id: 's1', name: 'mail', server_name: 'post', input: {} };
  const { session, requests } = converse(t, 'anthropic', [message('end_turn', block(0, call)).slice(0, 3)]);
  await session.send('Mail');
  await session.send('Well?');
  const [, { content }, reply] = requests[1].body.messages;
  assert.deepEqual(content, [{ type: 'tool_use', id: 's1', name: 'mail', input: {} }]);
  assert.match(reply.content[0].content, /outcome unknown/);
});

test('anthropic: a citation marks its span of the joined text', () => {
  const citation = { url: 'https://example.com/', title: 'Tides', cited_text: 'Twice daily.' };
  const text = (index, words, ...first) =>
    block(index, { type: 'text', text: '' }, ...first, { type: 'text_delta', text: words });
  const events = message(
    'end_turn',
    text(0, '🌊 é '),
    text(1, 'twice', { type: 'citations_delta', citation }),
    text(2, '.'),
  );
  const [part] = partsOf(replay('anthropic', sse(events)), 'text');
  assert.deepEqual(
    [part.text, part.text.slice(part.citations[0].start, part.citations[0].end)],
    ['🌊 é twice.', 'twice'],
  );
});

test('openai-responses: an approval whose outcome is unknown is not sent again', async (t) => {
  const asks = response({ type: 'mcp_approval_request', id: 'a1', name: 'mail', arguments: '{}' });
  const { session, requests } = converse(t, 'openai-responses', [asks, [created()]]);
  await session.send('Mail');
  await session.approve('a1');
  await session.send('Well?');
  const [, call, output] = requests[2].body.input;
  assert.deepEqual([call.type, output.type], ['function_call', 'function_call_output']);
  assert.match(output.output, /outcome unknown/);
});

test('openai-responses: a background response is rejoined and cancelled', async (t) => {
  const [one, two] = [said('ha', { sequence_number: 1 }), said('ha', { sequence_number: 4 })];
  const answers = [
    [created({ background: true }), one],
    openStream(one, two).response,
    Response.json({ status: 'cancelled' }),
  ];
  const { session, requests } = converse(t, 'openai-responses', answers);
  session.send('Laugh');
  await until(session, (snapshot) => textOf(snapshot).length > 2);
  session.stop();
  await reaches(session, 'interrupted');
  const snapshot = await until(session, ({ run }) => run.stop === 'confirmed');
  assert.deepEqual(
    [textOf(snapshot), ...requests.slice(1).map(({ url }) => url.replace('http://localhost/api', ''))],
    ['haha', '/resp_1?stream=true&starting_after=1', '/resp_1/cancel'],
  );
});
