// The scripted backend's controls, its reading of history, and its script files.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { HttpAgent } from '@ag-ui/client';
import { build } from 'esbuild';
import { bundledScripts, createScriptedBackend, parseScript, ScriptError } from 'runglass/testing';
import { serveBackend } from '../../tools/backend/serve.ts';
import { until } from '../support/waiting.mjs';
import { caller, prompt, reading, scratchFolder, typesOf } from './support/http.mjs';

function scripted(options) {
  const backend = createScriptedBackend({ pace: 0, ...options });
  return { backend, ...caller(backend) };
}

const answer = (...parts) => ({ id: 'm', role: 'assistant', parts });
const inputOf = (name) => bundledScripts.find((script) => script.name === name).steps[0].calls[0].input;
const said = (events) => events.flatMap(({ type, delta }) => (type === 'text-delta' ? delta : [])).join('');
const names = (list) => list.map(({ name }) => name);

test('hold and step let exact numbers of events through', async () => {
  const { backend, run, cancel } = scripted();
  const held = backend.hold(3);
  const stream = await run({ messages: [prompt('two-tools')] });
  await held;
  await backend.step();
  await cancel();
  assert.deepEqual(typesOf(await stream.read()), ['start', 'start-step', 'text-start', 'text-delta', 'abort']);
  await backend.idle();
  assert.deepEqual(backend.log, ['cancelled at event 4']);
});

for (const resumable of [false, true]) {
  test(`a drop delivers exactly its events, and the run ${resumable ? 'goes on' : 'stops'}`, async () => {
    const { backend, run, resume } = scripted({ resumable });
    backend.drop(5);
    const stream = await run({ messages: [prompt('two-tools')] });
    await assert.rejects(stream.read(), TypeError);
    await backend.idle();
    const rest = await reading(await resume({ runId: 'r' }, 5)).read();
    assert.deepEqual([stream.seen.length, rest[0].sseId, rest.at(-1).type], [5, 6, resumable ? 'finish' : 'abort']);
  });
}

test("an aborted fetch rejects as a browser's does, and stops the run", async () => {
  const backend = createScriptedBackend();
  const controller = new AbortController();
  const held = backend.hold(1);
  const body = JSON.stringify({ id: 't', messages: [prompt('two-tools')] });
  const headers = { 'content-type': 'application/json' };
  const response = await backend.fetch('/api/chat', { method: 'POST', headers, body, signal: controller.signal });
  await held;
  controller.abort();
  await assert.rejects(response.text(), { name: 'AbortError' });
  await backend.idle();
  assert.deepEqual(backend.log, ['cancelled at event 1']);
});

for (const [script, status, effects] of [
  ['stop-sent', 'completed', ['send_email']],
  ['stop-unsent', 'cancelled', []],
]) {
  test(`a stop in the email of ${script} leaves it ${status}`, async () => {
    const { backend, run, cancel } = scripted();
    backend.hold(0);
    await run({ messages: [prompt(script)] });
    while (!(await backend.ledger())[0]?.input) await backend.step();
    await cancel();
    await backend.idle();
    assert.deepEqual([(await backend.ledger())[0].status, names(backend.effects)], [status, effects]);
  });
}

test('after any event, a cancel closes what is open as the official AG-UI client requires', async () => {
  for (let events = 0, ended; ended !== 'success'; events++) {
    const { backend, cancel } = scripted();
    const initialMessages = [{ id: 'u', role: 'user', content: 'research' }];
    const agent = new HttpAgent({ url: '/api/chat', fetch: backend.fetch, threadId: 't', initialMessages });
    const held = backend.hold(events);
    const running = agent.runAgent(
      { runId: 'r' },
      {
        onRunFinishedEvent({ event }) {
          ended = event.outcome.type;
        },
      },
    );
    await held;
    const { stopped } = await cancel();
    await running;
    assert.equal(ended, stopped ? 'cancelled' : 'success');
  }
});

for (const [outcome, asks, text] of [
  [{ state: 'output-available', output: {} }, 0, /^The reminder went to team@example.com\.$/],
  [{ state: 'output-error', errorText: 'Stopped: outcome unknown, it may have happened.' }, 0, /^I cannot tell/],
  [{ state: 'output-error', errorText: 'The call never ran.' }, 1, /^$/],
]) {
  test(`a retry after "${outcome.errorText ?? 'a result'}" sends no email, and asks for ${asks} approvals`, async () => {
    const { backend, run } = scripted();
    const call = { type: 'tool-send_email', toolCallId: 'c', input: inputOf('stop-sent'), ...outcome };
    const messages = [prompt('stop-sent'), answer({ type: 'text', text: 'Sending the reminder now.' }, call)];
    const events = await (await run({ messages })).read();
    assert.match(said(events), text);
    assert.equal(JSON.stringify(events).split('tool-approval-request').length - 1, asks);
    assert.deepEqual(backend.effects, []);
  });
}

test('a retry starts again at the block that was cut off, or at its fence', async () => {
  const text = 'One.\n\n```\na\n\nb\n```\n\nEnd.';
  const { run } = scripted({ scripts: [{ name: 'n', title: 'T', prompt: 'p', steps: [{ text }] }] });
  const messages = [prompt('p'), answer({ type: 'text', text: 'One.\n\n```\na\n\n[interrupted]' })];
  assert.equal(said(await (await run({ messages })).read()), '```\na\n\nb\n```\n\nEnd.');
});

test('invalid history is refused, and says why', async () => {
  const part = { type: 'tool-read_note', toolCallId: 'c', input: {}, state: 'output-available', output: 1 };
  const user = { id: 'u', role: 'user', content: 'Hello' };
  const call = {
    id: 'm',
    role: 'assistant',
    toolCalls: [{ id: 'c', function: { name: 'read_note', arguments: '{}' } }],
  };
  const result = { id: 'o', role: 'tool', toolCallId: 'c', content: '1' };
  const aiSdk = (...parts) => ({ id: 't', messages: [prompt('Hello'), answer(...parts), prompt('More', 'u2')] });
  const agUi = (...messages) => ({ threadId: 't', messages: [user, ...messages] });
  for (const [body, reason] of [
    [{ id: 't' }, /must be an array/],
    [{ id: 't', messages: [] }, /no message from the user/],
    [aiSdk({ type: 'step-start' }, { type: 'text', text: '' }), /is empty/],
    [aiSdk({ ...part, state: 'input-available' }), /no outcome/],
    [aiSdk({ ...part, preliminary: true }), /no outcome/],
    [aiSdk(part, part), /two outcomes/],
    [agUi({ id: 'm', role: 'assistant', content: '' }), /is empty/],
    [agUi(call), /covers no interrupt/],
    [agUi(call, user, result), /no outcome/],
    [agUi(call, result, result), /two outcomes/],
  ]) {
    const response = await scripted().post('', body);
    const { code, message } = (await response.json()).error;
    assert.deepEqual([response.status, code], [400, 'invalid_history']);
    assert.match(message, reason);
  }
});

test('a script is chosen by a loosely typed prompt, or by name', async () => {
  const { run, post } = scripted();
  const typed = await run({ messages: [prompt('  find my notes on the OFFICE move!')] });
  assert.match(said(await typed.read()), /None of your notes/);
  const named = await run({ runId: 'r2', script: 'no-results', messages: [prompt('Hello')] });
  assert.match(said(await named.read()), /None of your notes/);
  const missing = await post('?script=nothing', { id: 't', messages: [prompt('Hello')] });
  assert.match((await missing.json()).error.message, /No script is named "nothing". There are: full-flow, /);
});

test('a broken script is refused with its file and field', () => {
  const withStep = (step) => ({ name: 'n', title: 'T', prompt: 'p', steps: [step] });
  const call = { name: 'read', input: {}, output: null };
  for (const [script, message] of [
    [[], 'the script must be an object.'],
    [{ name: 'n' }, 'title is missing.'],
    [withStep({}), 'steps[0] needs text or calls.'],
    [withStep({ txet: 'Hi' }), '"steps[0].txet" is not a field.'],
    [withStep({ text: 'Hi', dropAfterWords: 2 }), 'steps[0].dropAfterWords must be from 1 to'],
    [withStep({ calls: [{ ...call, error: 'No' }] }), 'steps[0].calls[0] needs either output or error.'],
    [withStep({ calls: [{ ...call, durationMs: '5' }] }), 'steps[0].calls[0].durationMs must be a whole number'],
    [
      withStep({ calls: [{ ...call, approval: true, ifDeclined: [{ text: 1 }] }] }),
      'steps[0].calls[0].ifDeclined[0].text',
    ],
  ]) {
    const matches = (error) => error instanceof ScriptError && error.message.startsWith(`mine.json: ${message}`);
    assert.throws(() => parseScript(script, 'mine.json'), matches);
  }
  assert.throws(() => scripted({ scripts: [bundledScripts[0], bundledScripts[0]] }), /Two scripts have the name/);
});

test('over HTTP: a cut connection, the log, feedback.jsonl, other paths and other origins', async (t) => {
  const folder = join(scratchFolder(), 'new');
  const lines = [];
  const fallback = (_request, response) => response.end('page');
  const { url, close } = await serveBackend({
    pace: 1,
    feedbackFolder: folder,
    onLog: (line) => lines.push(line),
    fallback,
  });
  t.after(close);
  const { run, post, send } = caller({ url: `${url}/api/chat` });

  await assert.rejects((await run({ messages: [prompt('connection-drops')] })).read());
  assert.match(await until(() => lines[0]), /^cancelled at event \d+$/);

  const event = { trace_id: 'a1', message_id: 'm', type: 'thumbs', value: 1, reason: 'a\nb', timestamp: '2030-01-01' };
  await post('/feedback', event);
  await post('/feedback', event);
  assert.equal(readFileSync(join(folder, 'feedback.jsonl'), 'utf8'), `${JSON.stringify(event)}\n`);

  assert.equal(await (await fetch(url)).text(), 'page');
  const allowed = async (origin) =>
    (await send('', { method: 'OPTIONS', headers: { origin } })).headers.get('access-control-allow-origin');
  assert.equal(await allowed('http://localhost:5173'), 'http://localhost:5173');
  assert.equal(await allowed('http://localhost.example.com'), null);
});

test('the kit and the scripted backend bundle for a host without Node', async () => {
  const contents = "export * from 'runglass/server'; export * from 'runglass/testing';";
  const stdin = { contents, resolveDir: process.cwd() };
  await assert.doesNotReject(build({ stdin, bundle: true, write: false, platform: 'browser' }));
});
