// Values from the page that cannot go to the core, and callbacks of the page that throw.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createReducer, createSession } from 'runglass';
import { createThreads } from 'runglass/threads';
import { partsOf, textOf } from '../support/snapshot.mjs';
import { bytesOf, sse } from '../support/wire.mjs';
import { endings, openings } from './floods.mjs';

const nested = (depth) => Array.from({ length: depth }).reduce((inner) => ({ inner }), 0);
const cyclic = () => ((value) => Object.assign(value, { value }))({});
const unusable = {
  '2,000 levels deep': [() => nested(2000), /nested too deeply/],
  '100,000 levels deep': [() => nested(100_000), /nested too deeply/],
  cyclic: [cyclic, /not JSON/],
  'a BigInt': [() => ({ total: 1n }), /not JSON/],
};
const tooLarge = { 'millions of values': [() => Array(3_000_000).fill(0), /too large/] };

const call = sse({ type: 'start' }, { type: 'tool-input-available', toolCallId: 'a', toolName: 'pay', input: {} });
const answer = openings['ai-sdk'] + endings['ai-sdk'];
const toolOf = (store) => partsOf(store.getSnapshot(), 'tool')[0];

function serving(...bodies) {
  const requests = [];
  const fetch = async (_, { body }) => {
    requests.push(JSON.parse(body));
    return new Response(bodies.shift() ?? answer);
  };
  return { url: '/chat', fetch, requests };
}

for (const [name, [make, reason]] of Object.entries({ ...unusable, ...tooLarge })) {
  test(`a page tool whose result is ${name} has run, and the model is told so`, { timeout: 60_000 }, async () => {
    const server = serving(call + endings['ai-sdk']);
    const session = createSession({ ...server, tools: { pay: { risk: 'read', run: make } } });
    await session.send('Hello');
    const { status, output } = toolOf(session);
    assert.deepEqual([status, session.getSnapshot().run.status], ['completed', 'done']);
    assert.match(output, /^The tool ran, but its result is /);
    assert.match(output, reason);
    assert.equal(server.requests[1].messages[1].parts.at(-1).output, output);
  });

  for (const way of ['cancel', 'lookup']) {
    test(`a ${way} answer with an output that is ${name} still settles the call`, () => {
      const reducer = createReducer({ [way]: true });
      reducer.dispatch({ type: 'send', text: 'Hello' });
      reducer.feed(bytesOf(call));
      const { id } = reducer.dispatch({ type: 'stop' }).find(({ type }) => type === way);
      const operation = { toolCallId: 'a', status: 'completed', output: make() };
      const value = way === 'lookup' ? operation : { stopped: true, operations: [operation] };
      reducer.dispatch({ type: 'reply', id, value });
      assert.equal(toolOf(reducer).status, 'completed');
      assert.match(toolOf(reducer).output, reason);
      if (way === 'cancel') assert.equal(reducer.getSnapshot().run.stop, 'confirmed');
    });
  }
}

for (const [name, [make, reason]] of Object.entries(unusable)) {
  test(`an approval whose edit is ${name} is refused, and the call still waits`, { timeout: 60_000 }, async () => {
    let runs = 0;
    const session = createSession({ ...serving(call + endings['ai-sdk']), tools: { pay: { run: () => ++runs } } });
    await session.send('Hello');
    await session.approve('a', { input: make() });
    const { code, message } = session.getSnapshot().diagnostics.at(-1);
    assert.deepEqual([code, toolOf(session).status, runs], ['action_not_allowed', 'awaiting_approval', 0]);
    assert.match(message, /'approve'/);
    assert.match(message, reason);
    await session.approve('a');
    assert.deepEqual([toolOf(session).status, runs], ['completed', 1]);
  });
}

test('a page tool that throws what has no text fails', { timeout: 60_000 }, async () => {
  const run = () => Promise.reject(Object.create(null));
  const session = createSession({ ...serving(call + endings['ai-sdk']), tools: { pay: { risk: 'read', run } } });
  await session.send('Hello');
  assert.deepEqual([toolOf(session).status, session.getSnapshot().run.status], ['failed', 'done']);
});

test('text that starts with a byte-order mark, or has a pair at the edge of a piece, crosses whole', () => {
  for (const text of ['\ufeff'.repeat(2 ** 20), ...[0, 1].map((shift) => 'x'.repeat(shift) + '😀'.repeat(2 ** 20))]) {
    const reducer = createReducer();
    const [request] = reducer.dispatch({ type: 'send', text });
    assert.ok(request.body.messages[0].parts[0].text === text);
    assert.ok(reducer.getSnapshot().messages[0].parts[0].text === text);
  }
});

const fault = new Error('The page has a bug.');
const throwers = {
  throws() {
    throw fault;
  },
  rejects: () => Promise.reject(fault),
};
const withData = openings['ai-sdk'] + sse({ type: 'data-note', data: 1, transient: true }) + endings['ai-sdk'];

for (const [how, thrower] of Object.entries(throwers)) {
  for (const callback of ['threads.subscribe', 'session.subscribe', 'onInput', 'onData', 'context']) {
    if (callback === 'context' && how === 'rejects') continue;
    test(`where ${callback} ${how}, the error is reported and the answer comes`, { timeout: 60_000 }, async (t) => {
      const reported = t.mock.method(console, 'error', () => {});
      const threads = createThreads({ session: { ...serving(withData), [callback]: thrower } });
      t.after(() => threads.dispose());
      await threads.ready;
      const { currentId, session } = threads.getSnapshot();
      if (callback.endsWith('.subscribe')) ({ threads, session })[callback.split('.')[0]].subscribe(thrower);
      await session.send('Hello');
      assert.deepEqual([session.getSnapshot().run.status, textOf(session.getSnapshot())], ['done', 'Kept']);
      assert.match(await threads.export(currentId), /Kept/);
      assert.equal(reported.mock.calls[0].arguments[0], fault);
    });
  }
}
