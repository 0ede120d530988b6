import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { createSession } from 'runglass';
import { partsOf, textOf } from '../support/snapshot.mjs';
import { becomes } from '../support/waiting.mjs';
import { reaches, replay, until } from './support/sessions.mjs';

let server;
let url;
const cwd = mkdtempSync(join(tmpdir(), 'runglass-langgraph-'));

before(async () => {
  const options = { cwd, execArgv: [], env: { PATH: process.env.PATH }, stdio: ['ignore', 'ignore', 'inherit', 'ipc'] };
  server = fork(new URL('support/langgraph-server.mjs', import.meta.url), options);
  [url] = await once(server, 'message');
});

after(async () => {
  server.kill();
  await once(server, 'exit');
  rmSync(cwd, { recursive: true });
});

function connect(t, options) {
  const session = createSession({ protocol: 'langgraph', url, body: { assistant_id: 'agent' }, ...options });
  t.after(() => session.dispose());
  return session;
}

const cards = (session) => partsOf(session.getSnapshot(), 'tool');

/** The scripted model refuses a history that is not valid, and otherwise repeats it. */
function heard(session) {
  const { run, messages, diagnostics } = session.getSnapshot();
  assert.deepEqual([run.status, run.error, diagnostics], ['done', undefined, []]);
  return messages.at(-1).parts.at(-1).text.replace('Heard: ', '');
}

async function askedToEmail(t) {
  const session = connect(t);
  await session.send('call email');
  const [card, ...others] = cards(session);
  assert.deepEqual([card.status, card.approval.prompt, others], ['awaiting_approval', 'Send this?', []]);
  return [session, card.id];
}

test('an answer with its usage, and a turn that sends only the new message', async (t) => {
  const inputs = [];
  const session = connect(t, {
    fetch: (target, init) => inputs.push(JSON.parse(init.body).input.messages) && fetch(target, init),
  });
  await session.send('hello');
  assert.equal(heard(session), 'hello');
  assert.deepEqual(session.getSnapshot().messages[1].usage, { inputTokens: 7, outputTokens: 3 });
  await session.send('again');
  assert.equal(heard(session), 'hello | Heard: hello | again');
  assert.deepEqual([inputs[1].length, session.getSnapshot().messages.length], [1, 4]);
});

test('approve', async (t) => {
  const [session, id] = await askedToEmail(t);
  await session.approve(id);
  assert.equal(heard(session), 'call email | One moment. | Sent to ada@example.com.');
  assert.deepEqual(
    cards(session).map(({ status, output }) => [status, output]),
    [['completed', 'Sent to ada@example.com.']],
  );
  await session.send('thanks');
  assert.match(heard(session), /\| thanks$/);
});

test('approve with edited arguments', async (t) => {
  const [session, id] = await askedToEmail(t);
  await session.approve(id, { input: { to: 'bob@example.com' } });
  assert.match(heard(session), /Sent to bob@example.com.$/);
});

test('reject', async (t) => {
  const [session, id] = await askedToEmail(t);
  await session.reject(id, 'Not now');
  assert.match(heard(session), /The user declined this call. Their reason: Not now$/);
  assert.equal(cards(session)[0].status, 'rejected');
});

test('a message in place of a decision', async (t) => {
  const [session] = await askedToEmail(t);
  await session.send('never mind');
  assert.equal(heard(session), 'call email | One moment. | The user declined this call. | never mind');
});

test('a question from the graph', async (t) => {
  const session = connect(t);
  await session.send('call ask');
  const { blocker } = session.getSnapshot().run;
  assert.equal(blocker.type, 'input');
  await session.respond(blocker.toolCallId, 'Monday');
  assert.match(heard(session), /The user said Monday$/);
});

test("a page tool's result, as a message and as the answer to an interrupt", async (t) => {
  const tool = { risk: 'read', run: () => 'Lisbon' };
  const session = connect(t, { tools: { locate: tool, ask: tool } });
  await session.send('call locate');
  assert.equal(heard(session), 'call locate | One moment. | Lisbon');
  await session.send('call ask');
  assert.match(heard(session), /One moment. \| The user said Lisbon$/);
  assert.equal(cards(session).length, 2);
});

for (const [name, way, result] of [
  ['post', 'a message', 'bob@example.com'],
  ['ask', 'the answer to an interrupt', 'The user said bob@example.com'],
]) {
  test(`the thread gets the arguments that a page tool really ran with, when its result is ${way}`, async (t) => {
    const session = connect(t, { tools: { [name]: { run: ({ to }) => to } } });
    await session.send(`call ${name}`);
    await session.approve(cards(session)[0].id, { input: { to: 'bob@example.com' } });
    const { values } = await (await fetch(`${url}/threads/${session.getSnapshot().threadId}/state`)).json();
    assert.deepEqual(values.messages[1].tool_calls[0].args, { to: 'bob@example.com' });
    assert.equal(heard(session), `call ${name} | One moment. | ${result}`);
  });
}

test('a breakpoint before the tools is an approval', async (t) => {
  const session = connect(t, { body: { assistant_id: 'agent', interrupt_before: ['tools'] } });
  await session.send('call search');
  await session.approve(cards(session)[0].id);
  assert.equal(heard(session), 'call search | One moment. | Two results.');
  await session.send('call search');
  await session.reject(cards(session)[1].id);
  assert.match(heard(session), /One moment. \| The user declined this call.$/);
});

test('Stop mid-tool is confirmed, says nothing of the tool, and the next turn is accepted', async (t) => {
  const session = connect(t);
  session.send('call slow');
  await reaches(session, 'running_tool');
  session.stop();
  await until(session, (snapshot) => snapshot.run.stop === 'confirmed' && partsOf(snapshot, 'tool')[0].outcomeUnknown);
  await session.send('and now?');
  assert.match(heard(session), /^call slow \| One moment. \| [^|]*outcome unknown[^|]* \| and now\?$/);
  assert.equal(cards(session)[0].status, 'cancelling');
});

const untilThreadHolds = (session, count) =>
  becomes(async () => {
    const response = await fetch(`${url}/threads/${session.getSnapshot().threadId}/state`);
    return response.ok && (await response.json()).values.messages?.length;
  }, count);

/** Stops a run of which nothing arrived, once its thread holds the call. */
async function stoppedUnseen(t) {
  let posts = 0;
  const session = connect(t, {
    async fetch(target, init) {
      const response = await fetch(target, init);
      return posts++ > 0 ? response : new Promise(() => {});
    },
  });
  session.send('call slow');
  await untilThreadHolds(session, 2);
  session.stop();
  return session;
}

test('a call that the graph stored and the page never saw is closed as unknown, and gets a card', async (t) => {
  const session = await stoppedUnseen(t);
  await session.send('and now?');
  assert.match(heard(session), /^call slow \| One moment. \| [^|]*outcome unknown[^|]* \| and now\?$/);
  assert.deepEqual([cards(session)[0].name, cards(session)[0].outcomeUnknown], ['slow', true]);
  await session.send('thanks');
  assert.match(heard(session), /\| thanks$/);
});

test('an edit asks, and then removes what the page never saw of the old branch', async (t) => {
  const session = await stoppedUnseen(t);
  await session.edit(session.getSnapshot().messages[0].id, 'hello');
  await session.confirm();
  assert.equal(heard(session), 'hello');
});

test('a regeneration removes it too', async (t) => {
  const session = await stoppedUnseen(t);
  await session.regenerate();
  session.resolveOutcome(cards(session)[0].id, 'completed');
  session.confirm();
  await reaches(session, 'running_tool');
  await untilThreadHolds(session, 2);
  assert.equal(cards(session).length, 1);
});

test('a call that finished out of sight keeps its one, real result', async (t) => {
  async function cutting(target, init) {
    const response = await fetch(target, init);
    if (!init.body?.includes('call search')) return response;
    const frames = (await response.text()).split(/(?<=\n\n)/);
    const result = frames.findIndex((frame) => frame.includes('Two results.'));
    return new Response(`${frames.slice(0, result).join('')}event: error\ndata: {"message":"Broken"}\n\n`, response);
  }
  const session = connect(t, { fetch: cutting });
  await session.send('call search');
  assert.equal(cards(session)[0].status, 'cancelling');
  await session.send('well?');
  assert.match(heard(session), /^call search \| One moment. \| Two results. \| Heard: .* \| well\?$/);
  assert.equal(cards(session)[0].output, 'Two results.');
});

test('text that Stop cut off reaches the thread, marked as such', async (t) => {
  const session = connect(t);
  session.send('ramble');
  await until(session, (snapshot) => textOf(snapshot) !== '');
  session.stop();
  await session.send('enough');
  assert.match(heard(session), /^ramble \| Heard: \s+\[interrupted[^|]* \| enough$/);
  assert.equal(session.getSnapshot().messages.length, 4);
});

test('an undo is news with the next message, and the result stays', async (t) => {
  const session = connect(t, { tools: { search: { risk: 'reversible', undo() {} } } });
  await session.send('call search');
  await session.send('one');
  session.undo(cards(session)[0].id);
  await until(session, () => cards(session)[0].undo === 'done');
  await session.send('two');
  assert.match(
    heard(session),
    /^call search \| One moment. \| Two results. \|.* \| two\[Since these calls.*user undid it/s,
  );
});

test('what a node streams and the thread does not keep is no part of the answer', async (t) => {
  const session = connect(t, { body: { assistant_id: 'routed' } });
  const answer = () => session.getSnapshot().messages.at(-1);
  await session.send('one');
  const first = answer();
  assert.deepEqual(
    first.parts.map(({ text }) => text),
    ['Heard: one'],
  );
  await session.regenerate();
  session.switchBranch(first.id);
  await session.send('two');
  assert.equal(heard(session), 'one | Heard: one | two');
  assert.equal(answer().parts.length, 1);
});

test('regenerate, edit and a switch of branch change what the thread holds', async (t) => {
  const session = connect(t);
  await session.send('one');
  await session.send('two');
  await session.regenerate();
  assert.equal(heard(session), 'one | Heard: one | two');
  const first = session.getSnapshot().messages[0].id;
  await session.edit(first, 'uno');
  assert.equal(heard(session), 'uno');
  session.switchBranch(first);
  await session.send('three');
  assert.equal(heard(session), 'one | Heard: one | two | Heard: one | Heard: one | two | three');
  assert.equal(session.getSnapshot().messages.length, 6);
});

test("a session goes on from the thread's own messages, given or not", async (t) => {
  const earlier = connect(t);
  await earlier.send('call search');
  const { threadId } = earlier.getSnapshot();
  const { values } = await (await fetch(`${url}/threads/${threadId}/state`)).json();
  for (const [turn, messages] of [values.messages, undefined].entries()) {
    const session = connect(t, { threadId, messages });
    await session.send(`turn ${turn}`);
    assert.match(heard(session), /^call search \| One moment. \| Two results. \| Heard/);
    assert.equal(session.getSnapshot().messages.length, 4 + 2 * turn);
    assert.equal(cards(session)[0].output, 'Two results.');
  }
});

for (const [name, keep, fails] of [
  ['a dropped connection is rejoined', 3, true],
  ['a stream that closes early is rejoined, although the run succeeded', 3, false],
  ['a stream with no end event is finished by the status of its run', -1, false],
]) {
  test(name, async (t) => {
    let posts = 0;
    async function cutting(target, init) {
      const response = await fetch(target, init);
      if (init.method !== 'POST') return response;
      posts++;
      const frames = (await response.text()).split(/(?<=\n\n)/).slice(0, keep);
      const pull = (controller) => {
        if (frames.length > 0) return controller.enqueue(new TextEncoder().encode(frames.shift()));
        return fails ? controller.error(new Error('terminated')) : controller.close();
      };
      return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }), response);
    }
    const session = connect(t, { fetch: cutting });
    await session.send('call search');
    assert.equal(heard(session), 'call search | One moment. | Two results.');
    assert.deepEqual([posts, cards(session).length], [1, 1]);
  });
}

test('every choice of stream modes reads as the same answer', async () => {
  for (const modes of [
    'messages-tuple',
    'messages',
    'values',
    'updates',
    'messages-tuple values updates',
    'values messages updates debug tools',
  ]) {
    const input = { messages: [{ type: 'human', content: 'call search' }] };
    const response = await fetch(`${url}/runs/stream`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ assistant_id: 'agent', input, stream_mode: modes.split(' ') }),
    });
    const snapshot = replay('langgraph', await response.text());
    assert.deepEqual(
      [textOf(snapshot), partsOf(snapshot, 'tool').map(({ input, output }) => [input, output]), snapshot.diagnostics],
      ['One moment.Heard: call search | One moment. | Two results.', [[{ to: 'ada@example.com' }, 'Two results.']], []],
      modes,
    );
  }
});
