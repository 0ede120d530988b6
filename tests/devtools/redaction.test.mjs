// That an export goes through the redactor, and comes back as a log. tests/core/inspect tests what is found.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createDevtools } from 'runglass/devtools';

const SECRET = 'Zq7Xw9Kj2Vb8Nm4Lp6Rt3Yh5'; // It is made up.
const HIDDEN = '*'.repeat(SECRET.length);

const sse = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');

/** The log's text, with its chunks joined and decoded. */
const lettersOf = (log) =>
  log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map((entry) => entry.text ?? (entry.base64 ? atob(entry.base64) : JSON.stringify(entry)))
    .join('');

test("an export has no secret from the session's options, its request or its chunks, and replays", async (t) => {
  const body = sse([
    { type: 'start' },
    { type: 'text-start', id: 't' },
    { type: 'text-delta', id: 't', delta: `Voilà sk-${SECRET}` },
    { type: 'tool-input-available', toolCallId: 'c', toolName: 'mail', input: { customer: { email: SECRET } } },
    { type: 'tool-output-available', toolCallId: 'c', output: 'Sent' },
    { type: 'finish' },
  ]);
  // A chunk for each byte, so that some are not UTF-8.
  const chunks = Array.from(new TextEncoder().encode(body), (byte) => Uint8Array.of(byte));
  const devtools = createDevtools({ redact: ['customer.email'] });
  t.after(devtools.dispose);
  const session = devtools.createSession({
    url: '/chat',
    fetch: async () => new Response(ReadableStream.from(chunks)),
    headers: { authorization: SECRET },
    state: { headers: [{ name: 'X-Api-Key', value: SECRET }] },
    messages: [{ id: 'u', role: 'user', parts: [{ type: 'text', text: `sk-${SECRET}` }] }],
  });
  await session.send(`Use Bearer ${SECRET}`, { body: { credentials: { user: SECRET } } });
  const log = devtools.exportLog();
  const transitions = session.getTransitions();
  session.dispose();

  for (const piece of SECRET.match(/.../g)) assert.ok(!lettersOf(log).includes(piece), piece);
  devtools.feed(log);
  assert.deepEqual(devtools.transitions(), transitions);
  const [text, call] = devtools.snapshot().messages.at(-1).parts;
  assert.deepEqual([text.text, call.input], [`Voilà sk-${HIDDEN}`, { customer: { email: HIDDEN } }]);
});

test('a pasted stream is exported with its protocol, and without its secrets', (t) => {
  const devtools = createDevtools();
  t.after(devtools.dispose);
  devtools.feed(sse(['Key: s', `k-${SECRET}`].map((text) => ({ type: 'token', text }))));
  const log = devtools.exportLog();
  devtools.feed(log);
  assert.equal(JSON.parse(log.split('\n')[0]).options.protocol, 'native');
  assert.equal(devtools.snapshot().messages[0].parts[0].text, `Key: sk-${HIDDEN}`);
});
