// Snapshots, listeners, the bare reducer, and the end of a session's life.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { createReducer, createSession } from 'runglass';
import { byHand, startChat } from '../support/chat.mjs';
import { codesOf, textOf } from '../support/snapshot.mjs';
import { Speaker } from '../support/speaker.mjs';
import { bytesOf, sse } from '../support/wire.mjs';

test('a snapshot never changes, and what did not change keeps its identity', async (t) => {
  const chat = await startChat(t, 'ai-sdk');
  const { say } = chat;
  await chat.answerWith('Earlier.');
  await chat.send('Again');
  const events = [say.start(), say.wholeCall('a', 'find', { list: [1] }), say.result('a', { found: [2] }), say.step()];
  const taken = [];
  for (const event of [events, say.openText(), say.text('One'), say.text(' two')].flat(Infinity)) {
    await chat.play(event);
    taken.push([chat.snapshot, structuredClone(chat.snapshot)]);
  }
  for (const [snapshot, copy] of taken) assert.deepEqual(snapshot, copy);
  const [[before], [after]] = taken.slice(-2);
  assert.equal(chat.snapshot, after);
  for (const key of ['run', 'connection', 'queue', 'diagnostics']) assert.equal(before[key], after[key], key);
  assert.equal(before.messages[3].parts[0], after.messages[3].parts[0]);
  await chat.reply(say.endText(), say.finish());
  assert.equal(chat.snapshot.messages[1], taken[0][0].messages[1]);
  assert.equal(chat.tools[0], before.messages[3].parts[0]);
});

test('listeners hear once a frame, and before the promise of a send resolves', async (t) => {
  const chat = await startChat(t, 'ai-sdk');
  const heard = [];
  chat.session.subscribe(() => heard.push(chat.text));
  await chat.play(chat.say.start(), chat.say.openText(), [...'abc'].map(chat.say.text));
  await chat.wait(100);
  await chat.write(': no news\n\n');
  await chat.wait(100);
  await chat.reply(chat.say.endText(), chat.say.finish());
  await chat.wait(100);
  assert.deepEqual(heard, ['abc', 'abc']);
  const sent = chat.session.send('Again').then(() => heard.at(-1));
  await chat.settle();
  await chat.answerWith('d');
  await chat.wait(100);
  assert.equal(await sent, 'abcd');
});

test('the promise of a queued message waits until the queue is empty', async (t) => {
  const chat = await startChat(t, 'ai-sdk');
  const settled = t.mock.fn();
  chat.session.send('Two').then(settled);
  await chat.answerWith('A.');
  assert.equal(settled.mock.callCount(), 0);
  await chat.answerWith('B.');
  assert.equal(settled.mock.callCount(), 1);
});

test('dispose aborts what is out, resolves what waits, and keeps the last snapshot', async (t) => {
  const chat = await startChat(t, 'ai-sdk', { resume: '/resume' });
  const queued = chat.session.send('Later');
  await chat.play(chat.say.start(), chat.say.openText(), chat.say.text('Half'));
  chat.session.dispose();
  await Promise.all([queued, chat.session.send('Too late')]);
  await chat.wait(60_000);
  assert.deepEqual([chat.request.signal.aborted, chat.requests.length, chat.text], [true, 1, 'Half']);
});

test('two sessions keep apart, and Stop reaches only its own', async (t) => {
  const cancel = byHand();
  const [first, second] = [await startChat(t, 'ag-ui', { cancel }), await startChat(t, 'ag-ui', { cancel })];
  for (const chat of [first, second]) await chat.play(chat.say.start(), chat.say.openText());
  await first.play(first.say.text('A'));
  await second.play(second.say.text('B'));
  await second.act('stop');
  await first.reply(first.say.text('A'), first.say.endText(), first.say.finish());
  assert.deepEqual([first.text, first.run.status, second.text, cancel.calls.length], ['AA', 'done', 'B', 1]);
});

test('a bare reducer asks for its effects, and takes their answers', () => {
  const reducer = createReducer({ threadId: 't', cancel: true, lookup: true });
  const say = new Speaker('ai-sdk');
  const only = (type, effects) => effects.find((effect) => effect.type === type) ?? assert.fail(`no ${type}`);
  const { body } = only('fetch', reducer.dispatch({ type: 'send', text: 'Go' }));
  reducer.feed(bytesOf(sse(say.start('m'), say.wholeText('Sending.'), say.step(), say.wholeCall('a', 'send_email'))));
  const cancel = only('cancel', reducer.dispatch({ type: 'stop' }));
  const { id, ...lookup } = only(
    'lookup',
    reducer.dispatch({ type: 'reply', id: cancel.id, value: { stopped: true } }),
  );
  const address = { threadId: 't', runId: body.runId, messageId: 'm', step: 1, toolCallId: 'a' };
  assert.deepEqual(lookup, { type: 'lookup', ...address });
  reducer.dispatch({ type: 'reply', id, value: { status: 'completed' } });
  const snapshot = reducer.getSnapshot();
  assert.deepEqual([textOf(snapshot), snapshot.messages[1].parts[1].status], ['Sending.', 'completed']);
  const moves = reducer.getTransitions().flatMap(({ toolCallId, to }) => (toolCallId ? to : []));
  assert.deepEqual(moves, ['input_streaming', 'running', 'cancelling', 'completed']);
});

test("a caller's mistake is a TypeError at the start, and a diagnostic later", () => {
  assert.throws(() => createSession({}), /needs a `url`/);
  assert.throws(() => createReducer({ protocol: 'smoke' }), /no protocol named "smoke"/);
  assert.throws(() => createReducer({ messages: 'hello' }), /must be an array/);
  const reducer = createReducer();
  assert.throws(() => reducer.feed('text'), /Uint8Array/);
  const { run, messages } = reducer.getSnapshot();
  assert.deepEqual(reducer.dispatch({ type: 'dance' }), [{ type: 'settled' }]);
  const after = reducer.getSnapshot();
  assert.ok(after.run === run && after.messages === messages);
  assert.deepEqual(codesOf(after), ['action_not_allowed']);
});

async function inProcess(code) {
  const flags = ['--expose-gc', '--input-type=module', '--eval', code];
  return (await promisify(execFile)(process.execPath, flags, { timeout: 60_000 })).stdout.trim();
}

test('no timer keeps a Node process alive after a run, however it ended', async () => {
  const left = await inProcess(`
    import { createSession } from 'runglass';
    const call = 'data: {"type":"tool-input-available","toolCallId":"a","toolName":"send","input":{}}\\n\\n';
    const ask = 'data: {"type":"tool-approval-request","toolCallId":"a","approvalId":"b"}\\n\\n';
    const finish = 'data: {"type":"finish"}\\n\\n';
    for (const body of [finish, call, call + ask + finish, '<html>']) {
      const session = createSession({ url: '/', fetch: async () => new Response(body) });
      session.subscribe(() => {});
      await session.send('Go');
    }
    const stopped = createSession({ url: '/', fetch: () => new Promise(() => {}), cancel: () => ({ stopped: true }) });
    await Promise.all([stopped.send('Go'), stopped.stop()]);
    await new Promise(setImmediate);
    console.log(process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length);`);
  assert.equal(left, '0');
});

for (const how of ['session.dispose()', 'gc()']) {
  test(`sessions are freed by ${how}`, async () => {
    const grown = await inProcess(`
      import { createSession } from 'runglass';
      let memory;
      const { Instance } = WebAssembly;
      WebAssembly.Instance = function (...args) {
        const instance = new Instance(...args);
        memory = Object.values(instance.exports).find((each) => each instanceof WebAssembly.Memory);
        return instance;
      };
      const body = 'data: {"type":"text-delta","id":"0","delta":"' + 'x'.repeat(2 ** 21) + '"}\\n\\ndata: {"type":"finish"}\\n\\n';
      const sizes = [];
      for (let round = 0; round < 20; round++) {
        const session = createSession({ url: '/', fetch: async () => new Response(body) });
        await session.send('Go');
        ${how};
        await new Promise((resolve) => setTimeout(resolve));
        sizes.push(memory.buffer.byteLength);
      }
      console.log((sizes.at(-1) - sizes[5]) / 2 ** 20);`);
    assert.ok(Number(grown) < 14, `28 MiB of text grew the memory by ${grown} MiB`);
  });
}
