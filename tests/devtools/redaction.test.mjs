import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createDevtools } from 'runglass/devtools';

// Made up, and put together here so that no scanner takes this file for a leak.
const SECRET = 'Zq7Xw9Kj2Vb8Nm4Lp6Rt3Yh5';
const SHAPES = [
  ...['sk-proj-', 'sk-ant-api03-', 'sk_live_', 'ghp_', 'xoxb-', 'AKIA', 'AIza', 'eyJ'].map((start) => start + SECRET),
  `Authorization: Digest é ${SECRET}\n`,
  `Bearer ${SECRET}`,
  `Basic ${SECRET}==`,
  `DB_PASSWORD=${SECRET}`,
  `**API key:** \`${SECRET}\``,
  `"secret": "a\\" ${SECRET}"`,
  `https://example.com/?access_token=${SECRET}`,
  `postgres://admin:${SECRET}@example.com/notes`,
  `-----BEGIN ${'PRIVATE'} KEY-----\n${SECRET}\n-----END PRIVATE KEY-----`,
];

const sse = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
const cut = (whole, size) =>
  Array.from({ length: Math.ceil(whole.length / size) }, (_, at) => whole.slice(at * size, (at + 1) * size));
const interleaved = (a, b) =>
  Array.from({ length: Math.max(a.length, b.length) }, (_, at) => [a[at], b[at]])
    .flat()
    .filter(Boolean);

const dialects = {
  'ai-sdk': (text, args, input) => [
    { type: 'start' },
    { type: 'text-start', id: 't' },
    { type: 'tool-input-start', toolCallId: 'c', toolName: 'reset_password' },
    ...interleaved(
      text.map((delta) => ({ type: 'text-delta', id: 't', delta })),
      args.map((inputTextDelta) => ({ type: 'tool-input-delta', toolCallId: 'c', inputTextDelta })),
    ),
    { type: 'text-end', id: 't' },
    { type: 'tool-input-available', toolCallId: 'c', toolName: 'reset_password', input },
    { type: 'tool-output-available', toolCallId: 'c', output: input },
    { type: 'finish' },
  ],
  'ag-ui': (text, args, input) => [
    { type: 'RUN_STARTED', threadId: 'a', runId: 'r' },
    ...text.map((delta, at) => ({ type: 'TEXT_MESSAGE_CHUNK', messageId: at === 0 ? 'm' : undefined, delta })),
    { type: 'TOOL_CALL_START', toolCallId: 'c', toolCallName: 'reset_password' },
    ...args.map((delta) => ({ type: 'TOOL_CALL_ARGS', toolCallId: 'c', delta })),
    { type: 'TOOL_CALL_END', toolCallId: 'c' },
    { type: 'TOOL_CALL_RESULT', messageId: 'o', toolCallId: 'c', content: JSON.stringify(input) },
    { type: 'RUN_FINISHED', threadId: 'a', runId: 'r' },
  ],
};

/** Every string and chunk of a log, end to end with the JSON round them taken away. */
function lettersOf(log) {
  const entries = log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const text = entries
    .map((entry) => entry.text ?? (entry.base64 ? atob(entry.base64) : JSON.stringify(entry)))
    .join('');
  return text + [...text.matchAll(/"(?:delta|inputTextDelta)":"(.*?)"[,}]/g)].map(([, piece]) => piece).join('');
}

function assertHidden(log, label) {
  const letters = lettersOf(log);
  for (const piece of cut(SECRET, 3)) assert.ok(!letters.includes(piece), `${piece} of ${label}`);
}

async function exported({ bodies, chunkSize = 4096, prompt = 'Go', redact, send, ...options }) {
  const devtools = createDevtools({ redact });
  const fetch = async () => {
    const { status, text = bodies[0] } = bodies[0];
    bodies.shift();
    return new Response(ReadableStream.from(cut(new TextEncoder().encode(text), chunkSize)), { status });
  };
  const session = devtools.createSession({ url: '/chat', fetch, ...options });
  await session.send(prompt, send);
  const log = devtools.exportLog();
  const transitions = session.getTransitions();
  session.dispose();
  devtools.feed(log);
  assert.deepEqual(devtools.transitions(), transitions);
  const snapshot = devtools.snapshot();
  devtools.dispose();
  return { log, snapshot, parts: snapshot.messages.at(-1).parts };
}

const answer = (protocol, text, input, size) =>
  sse(dialects[protocol](cut(text, size), cut(JSON.stringify(input), size), input));

for (const protocol of Object.keys(dialects)) {
  test(`${protocol}: a secret goes wherever chunks and deltas cut it`, async () => {
    for (const shape of SHAPES) {
      for (const [deltaSize, chunkSize] of [
        [1, 4096],
        [3, 7],
        [7, 61],
        [999, 5],
      ]) {
        const input = { note: `naïve ${shape} end`, apiKey: SECRET, maxTokens: 12 };
        const bodies = [answer(protocol, `Voilà ${shape} and so on`, input, deltaSize)];
        const { log, snapshot, parts } = await exported({ protocol, bodies, chunkSize, prompt: `Use ${shape}` });
        assertHidden(log, shape);
        assert.deepEqual(snapshot.diagnostics, []);
        assert.match(parts[0].text, /^Voilà .*\*{20}.* and so on$/s);
        for (const value of [parts[1].input, parts[1].output]) {
          assert.deepEqual({ ...value, note: '' }, { note: '', apiKey: '*'.repeat(24), maxTokens: 12 });
        }
      }
    }
  });

  test(`${protocol}: the page's paths go, in streamed arguments too`, async () => {
    const input = { customer: { email: SECRET, cards: [{ pin: 4321, label: SECRET }] }, to: 'team@example.com' };
    const hidden = { email: '*'.repeat(24), cards: [{ pin: 0, label: '*'.repeat(24) }] };
    for (const [redact, to] of [
      [['customer.email', '*.cards'], input.to],
      [['input.customer', 'output.customer'], input.to],
      [['input', 'output'], '*'.repeat(16)],
    ]) {
      const { log, parts } = await exported({ protocol, redact, bodies: [answer(protocol, 'Hello', input, 2)] });
      assertHidden(log, redact);
      assert.deepEqual([parts[1].input, parts[1].output], Array(2).fill({ customer: hidden, to }));
    }
  });

  test(`${protocol}: what is no secret stays`, async () => {
    const text =
      'A risk-based task-management-overview, Basic arithmetic, 12 tokens: http://example.com:80/a@b "x": 5"';
    const input = { inputTokens: 5, token: null, key: 'title', value: 'Plan' };
    const tools = { reset_password: { risk: 'reversible' } };
    const { parts } = await exported({ protocol, tools, bodies: [answer(protocol, text, input, 3)] });
    assert.deepEqual([parts[0].text, parts[1].input, parts[1].risk], [text, input, 'reversible']);
  });
}

test('a secret goes when the other protocols split it', async () => {
  const pieces = cut(`Key: sk-${SECRET}`, 2);
  const chat = (delta, finish_reason) => ({ id: 'a', choices: [{ index: 0, delta, finish_reason }] });
  const tokens = pieces.map((text, at) => ({ type: 'token', text, sequence: at + 1 }));
  const streams = {
    native: sse([...tokens.toReversed(), tokens[3], { type: 'done', sequence: tokens.length + 1 }]),
    'openai-chat': sse([...pieces.map((content) => chat({ content })), chat({}, 'stop')]),
    'openai-responses': sse([
      { type: 'response.created', response: { id: 'a' } },
      ...pieces.map((delta) => ({ type: 'response.output_text.delta', item_id: 'i', output_index: 0, delta })),
    ]),
    anthropic: sse([
      { type: 'message_start', message: { id: 'a' } },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      ...pieces.map((text) => ({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } })),
    ]),
    langgraph: pieces.map((content) => `event: messages\n${sse([[{ type: 'ai', id: 'a', content }, {}]])}`).join(''),
  };
  for (const [protocol, stream] of Object.entries(streams)) {
    const devtools = createDevtools();
    devtools.feed(stream);
    const log = devtools.exportLog();
    devtools.feed(log);
    assert.equal(JSON.parse(log.split('\n')[0]).options.protocol, protocol);
    assert.equal(devtools.snapshot().messages[0].parts[0].text, `Key: sk-${'*'.repeat(24)}`, protocol);
    devtools.dispose();
  }
});

test('a secret goes when it is split over a resumed stream that repeats an event', async () => {
  const events = dialects['ai-sdk'](['Key: s', 'k', `-${SECRET.slice(0, 6)}`, SECRET.slice(6)], [], {});
  const framed = events.map((event, at) => `id: ${at + 1}\n${sse([event])}`);
  const bodies = [[...framed.slice(0, 5), framed[4], framed[5]].join(''), framed.slice(6).join('')];
  const { log, parts } = await exported({ bodies, resume: '/resume' });
  assertHidden(log);
  assert.equal(parts[0].text, `Key: sk-${'*'.repeat(24)}`);
});

test('secrets go from history, state, bodies, headers, comments and error pages', async () => {
  const headers = [{ name: 'X-Api-Key', value: SECRET }];
  for (const body of [
    { status: 401, text: JSON.stringify({ error: { headers: { Cookie: [SECRET] } } }, null, 2) },
    { status: 502, text: `<p>Upstream refused\nauthorization: ${SECRET}</p>` },
    { status: 200, text: `: token=${SECRET}\n\ndata: {"type":"data-x","data":{"password":"${SECRET}` },
  ]) {
    const { log } = await exported({
      bodies: [body],
      headers: { authorization: SECRET },
      state: { headers },
      send: { body: { credentials: { user: SECRET } } },
      messages: [{ id: 'u', role: 'user', parts: [{ type: 'text', text: SHAPES[0] }] }],
    });
    assertHidden(log, body.text);
  }
});
