// What the kit says of a tool call is true, and a call runs at most once.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { createAgentServer, memoryStore, ToolCancelled } from 'runglass/server';
import { until } from '../support/waiting.mjs';
import { approving, caller, latch, prompt, storeWith, typesOf } from './support/http.mjs';

const announce = (toolCallId, input = {}) => ({
  type: 'tool-input-available',
  toolCallId,
  toolName: 'send_email',
  input,
});
const result = (toolCallId, output) => ({ type: 'tool-output-available', toolCallId, output });
const isCall = ({ type }) => type === 'tool-input-available';

/** `agent` gets a guarded `send(toolCallId, input)`. `ran` lists the inputs that the tool was started with. */
function kit(agent, tool = () => 'sent', options = {}) {
  const ran = [];
  const execute = (input, callOptions) => {
    ran.push(input);
    return tool(input, callOptions);
  };
  const server = createAgentServer({
    store: memoryStore(),
    owner: () => 'sample-user',
    onError() {},
    run(context) {
      const { send_email } = context.guard({ send_email: { execute } });
      return agent((toolCallId, input = {}) => send_email.execute(input, { toolCallId }), context);
    },
    ...options,
  });
  return { ran, server, ...caller(server) };
}

async function* oneCall(send) {
  yield { type: 'start-step' };
  yield announce('c', { to: 'team@example.com' });
  yield result('c', await send('c', { to: 'team@example.com' }));
  yield { type: 'finish' };
}

async function* withApproval(send, { body }) {
  if (body.messages.length > 1) yield result('c', await send('c'));
  else
    yield* [{ type: 'start-step' }, announce('c'), { type: 'tool-approval-request', toolCallId: 'c', approvalId: 'a' }];
  yield { type: 'finish' };
}

test('a cancel does not wait for a tool, which is running until it has really stopped', async () => {
  const done = latch();
  const app = kit(oneCall, () => done);
  const stream = await app.run();
  await until(() => app.ran.length);
  const operation = { toolCallId: 'c', name: 'send_email', input: { to: 'team@example.com' }, step: 0 };
  assert.deepEqual(await app.cancel(), { stopped: true, operations: [{ ...operation, status: 'running' }] });
  assert.equal((await stream.read()).at(-1).type, 'abort');
  assert.equal(await app.status(), 'running');

  done.open('sent');
  await until(async () => (await app.status()) !== 'running');
  assert.deepEqual(await app.lookup({ toolCallId: 'c' }), { ...operation, status: 'completed', output: 'sent' });
});

for (const [status, error] of [
  ['cancelled', new ToolCancelled()],
  ['unknown', new DOMException('Aborted', 'AbortError')],
]) {
  test(`a tool that throws "${error.message}" after a cancel is ${status}`, async () => {
    const app = kit(oneCall, (_input, { abortSignal }) => once(abortSignal, 'abort').then(() => Promise.reject(error)));
    await app.run();
    await until(() => app.ran.length);
    await app.cancel();
    await until(async () => (await app.status()) !== 'running');
    assert.equal(await app.status(), status);
  });
}

test("a tool's failure is recorded without its message", async () => {
  const app = kit(oneCall, () => Promise.reject(new Error('password=secret')));
  const events = await (await app.run()).read();
  const operation = await app.lookup({ toolCallId: 'c' });
  assert.equal(operation.status, 'failed');
  assert.doesNotMatch(JSON.stringify([events, operation]), /secret/);
});

test('a cancel that comes before its run bars it', async () => {
  const app = kit(() => assert.fail('The agent was started.'), undefined, { store: storeWith(() => {}) });
  assert.deepEqual(await app.cancel(), { stopped: true, arrived: false, operations: [] });
  assert.deepEqual(typesOf(await (await app.run()).read()), ['abort']);
});

test("a cancel with an empty run id stops the thread's latest run, if it has one", async () => {
  const app = kit(async function* (send, { signal }) {
    yield announce('c');
    await once(signal, 'abort');
    await send('c');
  });
  assert.deepEqual(await app.cancel({ runId: '' }), { stopped: false, unknown: true, operations: [] });
  const stream = await app.run();
  await stream.read(isCall);
  const { stopped, operations } = await app.cancel({ runId: '' });
  assert.deepEqual([stopped, operations[0].status, (await stream.read()).at(-1).type], [true, 'cancelled', 'abort']);
});

test('a cancel of a finished run stopped nothing, and lists its calls', async () => {
  const app = kit(oneCall);
  await (await app.run()).read();
  const { stopped, operations } = await app.cancel();
  assert.deepEqual([stopped, operations.map(({ status }) => status)], [false, ['completed']]);
});

for (const [name, announced, query] of [
  ['announced', true, {}],
  ['announced, asked for with no run id', true, { runId: undefined }],
  ['not yet announced', false, {}],
]) {
  test(`a look-up bars a call that is ${name}`, async () => {
    const go = latch();
    const app = kit(async function* (send) {
      yield announced ? announce('c') : { type: 'start' };
      await go;
      yield result('c', await send('c'));
    });
    const stream = await app.run();
    await stream.read(() => true);
    assert.equal(await app.status(query), 'cancelled');
    go.open();
    await stream.read();
    assert.deepEqual([app.ran, await app.status()], [[], 'cancelled']);
  });
}

test('with no record of the run, a call is unknown, and still barred', async () => {
  const app = kit(oneCall);
  assert.equal(await app.status(), 'unknown');
  await (await app.run()).read();
  assert.deepEqual(app.ran, []);
});

test('a tool that was not guarded is never called cancelled', async () => {
  const app = kit(async function* (_send, { signal }) {
    yield { ...announce('done'), toolName: 'other' };
    yield result('done', 1);
    yield { ...announce('provider'), providerExecuted: true };
    yield { ...announce('c'), toolName: 'other' };
    await once(signal, 'abort');
  });
  await (await app.run()).read(({ toolCallId }) => toolCallId === 'c');
  assert.equal(await app.status(), 'running');
  const { operations } = await app.cancel();
  assert.deepEqual(
    operations.map(({ status }) => status),
    ['completed', 'unknown', 'unknown'],
  );
});

test('a result that the stream carried is believed, though the agent went round its guard', async () => {
  const app = kit(() => ReadableStream.from([announce('c'), result('c', 'sent')]));
  await (await app.run()).read();
  assert.equal(await app.status(), 'completed');
});

test('an approval posted three times runs once', async () => {
  const done = latch();
  const app = kit(withApproval, () => done);
  await (await app.run({ messages: [prompt('Send it')] })).read();
  const streams = await Promise.all(['r2', 'r2', 'r3'].map((runId) => app.run({ runId, messages: approving() })));
  done.open('sent');
  for (const stream of streams) assert.equal((await stream.read())[0].output, 'sent');
  assert.equal(app.ran.length, 1);
});

test('an approval that is held up on its way is barred by a look-up, under any run id', async () => {
  const app = kit(withApproval);
  await (await app.run({ messages: [prompt('Send it')] })).read();
  assert.equal(await app.status({ runId: 'r2' }), 'cancelled');
  await (await app.run({ runId: 'r3', messages: approving() })).read();
  assert.deepEqual(app.ran, []);
});

test('a later turn, or a regenerated one, may reuse the ids of a call and of its approval', async () => {
  const app = kit(withApproval);
  for (const [index, user] of [prompt('Send it'), prompt('Send it'), prompt('Again', 'u2')].entries()) {
    await (await app.run({ runId: `ask${index}`, messages: [user] })).read();
    await (await app.run({ runId: `late${index}`, messages: approving() })).read();
    await (await app.run({ runId: `send${index}`, messages: approving({ user }) })).read();
    assert.equal(app.ran.length, index + 1);
  }
});

test('steps that reuse an id are told apart, counting from the steps that the turn has had', async () => {
  async function* twice(send) {
    for (const number of [1, 2]) {
      yield* [{ type: 'start-step' }, announce('c', { number })];
      const outputs = await Promise.all([send('c', { number }), send('c', { number })]);
      yield result('c', outputs[1]);
    }
  }
  const app = kit(twice, ({ number }) => number);
  await (await app.run({ step: 3 })).read();
  assert.deepEqual(app.ran, [{ number: 1 }, { number: 2 }]);
  const at = (step) => app.lookup({ runId: 'r', messageId: 'made-by-the-client', step, toolCallId: 'c' });
  assert.deepEqual([(await at(3)).output, (await at(4)).output, (await at(9)).status], [1, 2, 'unknown']);
});

test('wherever a cancel falls, its reply agrees with the stream and with what ran', async () => {
  const endings = new Set();
  const cancelAfter = async (ticks) => {
    const app = kit(oneCall, undefined, { store: storeWith(() => setTimeout(0)) });
    const started = app.run();
    for (let tick = 0; tick < ticks; tick++) await setTimeout(0);
    const { stopped } = await app.cancel();
    const events = await (await started).read();
    assert.equal(events.at(-1).type, stopped ? 'abort' : 'finish', `after ${ticks} ticks`);
    await until(async () => (await app.status()) !== 'running');
    if (events.some(isCall)) assert.equal(await app.status(), app.ran.length ? 'completed' : 'cancelled');
    endings.add(`${stopped} ${app.ran.length}`);
  };
  for (let ticks = 0; !endings.has('false 1'); ticks++) await cancelAfter(ticks);
  assert.deepEqual(endings, new Set(['true 0', 'true 1', 'false 1']));
});

test('a tool does not start if its start cannot be recorded', async () => {
  const app = kit(oneCall, undefined, { store: storeWith((records) => assert.doesNotMatch(records, /"start"/)) });
  assert.equal((await (await app.run()).read()).at(-1).type, 'error');
  assert.deepEqual(app.ran, []);
});

test('a native decision continues its run, once, and can be cancelled under that id', async () => {
  async function* agent(send, { body }) {
    if (body.decision) yield { type: 'tool_finished', correlationId: 'c', output: await send('c') };
    else yield { type: 'approval_required', approvalId: 'a', correlationId: 'c', runId: 'made-by-the-agent' };
  }
  const done = latch();
  const app = kit(agent, () => done, { protocol: 'native' });
  const [{ runId }] = await (await app.run({ threadId: 't' })).read();
  const decision = { threadId: 't', runId, approvalId: 'a', decision: 'approved' };
  const streams = [await app.run(decision), await app.run(decision)];
  await until(() => app.ran.length);
  const { stopped, operations } = await app.cancel();
  assert.deepEqual([runId, stopped, operations.map(({ status }) => status)], ['r', true, ['running']]);
  for (const stream of streams) assert.deepEqual(typesOf(await stream.read()), ['run_cancelled']);
  assert.equal(app.ran.length, 1);
  done.open();
});
