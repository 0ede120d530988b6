import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { createSession } from 'runglass';
import { en } from 'runglass/strings';
import { askRoute } from '../../tools/backend/ask.ts';
import { serveBackend } from '../../tools/backend/serve.ts';
import { codingRun, ndjson } from '../../tools/bench/console-log.ts';
import { load } from './support.mjs';

const TAIL = ['dist/cli.js', 'tail'];
const tail = (input, ...args) => spawnSync(process.execPath, [...TAIL, ...args], { input, encoding: 'utf8' });

test('the question-answering agent shows in the terminal, from status to done', async (t) => {
  const { url, close } = await serveBackend({ pace: 0 });
  t.after(close);
  const { stdout, status } = tail(await (await fetch(`${url}/api/ask?q=Can+an+approval+expire`)).text());
  const labels = stdout.match(/^\S+/gm);
  assert.deepEqual([status, labels], [0, ['status', 'tool', 'tool', 'status', 'source', '│', 'cost', 'done']]);
  assert.match(stdout, /source +\[1\] +Approvals\n│ .*expired one can no longer be approved \[1\]\.\ncost +\$0\.000/);
  const offTopic = await (await fetch(`${url}/api/ask?q=What+is+the+capital+of+France`)).text();
  assert.match(offTopic, /^(?!.*citation).*nothing /s);
  assert.equal((await fetch(`${url}/api/ask`)).status, 400);
});

test('a broader search is for the question before it, and names the topics if it too finds nothing', async (t) => {
  const route = askRoute(async () => {});
  const fetch = (...request) => route(new Request(...request));
  const session = createSession({
    protocol: 'native',
    url: 'http://localhost/api/ask',
    fetch,
    tools: { search: { risk: 'read' } },
  });
  t.after(session.dispose);
  for (const [query, outcome] of [
    ['Is markup on a pizza fine?', /^Markdown is parsed/],
    ['What is the capital of France?', /^No passage .* covers Stopping, .* and Protocols\.$/],
  ]) {
    await session.send(query);
    assert.equal(session.getSnapshot().messages.at(-1).parts[0].empty, true);
    await session.send(en.emptyNextStep);
    const { parts } = session.getSnapshot().messages.at(-1);
    assert.deepEqual([parts[0].input, Boolean(parts[0].empty)], [{ query, broad: true }, false]);
    assert.match(parts.at(-1).text, outcome);
  }
});

test('stopped after three tokens, the agent produces no cost and no done', async () => {
  let pauses = 0;
  let received = '';
  const route = askRoute(() => new Promise((wake) => setImmediate(wake, pauses++)));
  const tokens = () => received.match(/"token"/g)?.length;
  const session = createSession({
    protocol: 'native',
    url: 'http://localhost/api/ask',
    tools: { search: { risk: 'read' } },
    fetch: (...request) => route(new Request(...request)),
    onInput({ bytes }) {
      if (!bytes) return;
      const before = received.length;
      received += new TextDecoder().decode(bytes);
      if (tokens() === 3 && received.includes('"token"', before)) queueMicrotask(session.stop);
    },
  });
  await session.send('Can an approval expire?');
  for (let turn = 0; turn < 100; turn++) await new Promise(setImmediate);
  const { run, messages } = session.getSnapshot();
  assert.deepEqual(
    [run.status, messages[1].parts.at(-1).text, messages[1].usage],
    ['interrupted', 'An approval holds ', undefined],
  );
  assert.ok(pauses <= 8, `The agent went on for ${pauses} events.`);
  const { stdout, status } = tail(received);
  assert.doesNotMatch(stdout, /^(cost|done)/m);
  assert.equal(status, 3);

  await session.retry();
  const searches = session.getSnapshot().messages[1].parts.filter(({ type }) => type === 'tool');
  assert.deepEqual(
    searches.map(({ input }) => input.query),
    ['Can an approval expire?', 'Can an approval expire?'],
  );
});

test('tokens show while the stream is still open', async (t) => {
  const child = spawn(process.execPath, TAIL);
  t.after(() => child.kill());
  let shown = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (shown += text));
  for (const text of ['One ', 'two']) {
    child.stdin.write(`data: ${JSON.stringify({ type: 'token', text })}\n\n`);
    while (!shown.endsWith(text)) await once(child.stdout, 'data');
  }
  child.stdin.end('data: {"type":"done"}\n\n');
  assert.deepEqual([(await once(child, 'close'))[0], shown], [0, '│ One two\ndone\n']);
});

test('it reads an exported log, and names what is no stream', () => {
  const events = codingRun(1, 30);
  assert.equal(tail(load(events).exportLog()).stdout, tail(ndjson(events)).stdout);
  const { status, stderr } = tail('<html>Bad gateway</html>');
  assert.equal(status, 1);
  assert.match(stderr, /standard input: line 1: /);
});
