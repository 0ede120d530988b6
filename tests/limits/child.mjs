// One page under a cap on memory. It tries the limit that its argument names, while another conversation is halfway
// through an answer, and fails by throwing.
import assert from 'node:assert/strict';
import { createMarkdownStream, createReducer, createSession, renderMarkdown } from 'runglass';
import { pending } from '../support/chat.mjs';
import { textOf } from '../support/snapshot.mjs';
import { bytesOf, sse } from '../support/wire.mjs';
import { endings, floods, MIB, openings, text } from './floods.mjs';

/** A session that is answered with these chunks, each made only when it is read, and after that with a short text. */
function converse(protocol, chunks) {
  const counts = { bytes: 0, aborted: false };
  const body = new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) return controller.close();
      counts.bytes += value.length;
      controller.enqueue(bytesOf(value));
    },
  });
  const bodies = [body, openings[protocol] + endings[protocol]];
  const fetch = async (_, { signal }) => {
    signal.addEventListener('abort', () => Object.assign(counts, { aborted: true }));
    return new Response(bodies.shift());
  };
  return [createSession({ protocol, url: '/chat', fetch }), counts];
}

async function refuses({ protocol, code, mebibytes, opening, more }) {
  function* chunks() {
    yield openings[protocol] + opening;
    for (let n = 0; ; n++) yield more(n);
  }
  const [session, counts] = converse(protocol, chunks());
  await session.send('Hello');
  const { error } = session.getSnapshot().run;
  assert.deepEqual([error.code, error.recoverable, counts.aborted], [code, false, true]);
  assert.match(error.message, /limits\.\w+/);
  assert.ok(counts.bytes <= mebibytes * MIB, `${counts.bytes} bytes were read`);
  assert.ok(textOf(session.getSnapshot()).startsWith('Kept'));
  await session.send('Again');
  assert.equal(session.getSnapshot().run.status, 'done');
}

async function keepsTheLatestDiagnostics() {
  function* chunks() {
    yield openings['ai-sdk'];
    for (let n = 0; n < 20_000; n++) yield sse({ type: `novel-${n}-${'x'.repeat(n < 5000 ? 60_000 : 0)}` });
    yield endings['ai-sdk'];
  }
  const [session] = converse('ai-sdk', chunks());
  await session.send('Hello');
  const snapshot = session.getSnapshot();
  assert.deepEqual([snapshot.run.status, textOf(snapshot), snapshot.diagnostics.length], ['done', 'Kept', 1000]);
  assert.match(snapshot.diagnostics.at(-1).message, /novel-19999-/);
}

function keepsAResultAsText() {
  const content = `[${'0,'.repeat(4 * MIB)}0]`;
  const reducer = createReducer({ protocol: 'ag-ui' });
  const call = { toolCallId: 'a', toolCallName: 'read' };
  const types = ['RUN_STARTED', 'TOOL_CALL_START', 'TOOL_CALL_END'];
  reducer.feed(
    bytesOf(sse(...types.map((type) => ({ type, ...call })), { type: 'TOOL_CALL_RESULT', ...call, content })),
  );
  assert.ok(reducer.getSnapshot().messages[0].parts[0].output === content);
}

function showsDeepMarkdownAsText() {
  for (const [open, close] of [
    ['> ', ''],
    ['- ', ''],
    ['1. > ', ''],
    ['*a **b ', ' b** a*'],
    ['<kbd>', '</kbd>'],
    ['![', '](a)'],
  ]) {
    const markdown = `Kept\n\n${open.repeat(20_000)}inmost${close.repeat(20_000)}`;
    const stream = createMarkdownStream();
    for (let at = 0; at < markdown.length; at += 4096) stream.push(markdown.slice(at, at + 4096));
    stream.end();
    const html = stream.html();
    assert.ok(html === renderMarkdown(markdown) && html.startsWith('<p>Kept</p>') && html.includes('inmost'), open);
    let [depth, deepest] = [0, 0];
    for (const [, closes] of html.matchAll(/<(\/?)(?:blockquote|li|em|strong|kbd|a)\b/g)) {
      depth += closes ? -1 : 1;
      deepest = Math.max(deepest, depth);
    }
    assert.ok(deepest <= 64, `${open} nests ${deepest} deep`);
  }
}

const tried = pending();
const halfway = pending();
async function* slowAnswer() {
  yield openings['ai-sdk'];
  await tried.promise;
  yield text(' going') + endings['ai-sdk'];
}
const [neighbour] = converse('ai-sdk', slowAnswer());
neighbour.subscribe(() => textOf(neighbour.getSnapshot()) === 'Kept' && halfway.resolve());
const answered = neighbour.send('Hello');
await halfway.promise;

const name = process.argv[2];
if (name === 'values in a result') keepsAResultAsText();
else if (name === 'diagnostics') await keepsTheLatestDiagnostics();
else if (name === 'nesting in Markdown') showsDeepMarkdownAsText();
else await refuses(floods[name]);

tried.resolve();
await answered;
assert.deepEqual([neighbour.getSnapshot().run.status, textOf(neighbour.getSnapshot())], ['done', 'Kept going']);
console.log('held');
