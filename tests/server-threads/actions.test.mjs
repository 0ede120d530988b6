// The rest of what a session does, with a server in the lead.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createAgentServer, HttpError, memoryStore } from 'runglass/server';
import { attachSession } from 'runglass/threads';
import { latch, prompt, serve } from '../server/support/http.mjs';
import { becomes, until } from '../support/waiting.mjs';
import { callsOf, device, reaches, runOf, texts, world } from './support.mjs';

async function twoDevices(t, options, settings) {
  const { url } = await serve(t, createAgentServer({ store: memoryStore(), owner: () => 'ada', ...options }));
  const one = await device(t, url, settings);
  return [one, await device(t, url, { ...settings, threadId: one.id })];
}

test('going back past an irreversible call asks first, and then moves only the device that asked', async (t) => {
  const server = await world(t);
  const one = await server.device();
  await one.session.send('call send_email');
  await one.session.approve(runOf(one).blocker.toolCallId);
  const other = await server.device();
  await one.session.regenerate();
  assert.deepEqual([runOf(one).confirmation.tools[0].name, server.bodies.length], ['send_email', 2]);
  await one.session.confirm();
  await reaches(other, 'awaiting_approval');
  assert.deepEqual([callsOf(one)[0].status, callsOf(other)[0].status], ['awaiting_approval', 'completed']);
});

test('a question to the user is answered from another device', async (t) => {
  const server = await world(t);
  const one = await server.device({ tools: { locate: { description: 'Asks the user where they are.' } } });
  await one.session.send('call locate');
  const other = await server.device();
  await other.session.respond(runOf(other).blocker.toolCallId, 'Oslo');
  assert.deepEqual([callsOf(other)[0].output, runOf(other).status], ['Oslo', 'done']);
});

test("the agent's refusal, its passing data and its stream's faults reach every device, and Retry goes on", async (t) => {
  const heard = [];
  let requests = 0;
  function run() {
    if (requests++ === 0) throw new HttpError(429, 'quota', 'Too many messages.');
    const events = [{ type: 'start' }, { type: 'data-toast', data: 'Hi', transient: true }, { type: 'novel' }];
    const text = ['text-start', 'text-delta', 'text-end'].map((type) => ({ type, id: '0', delta: 'Done.' }));
    return ReadableStream.from([...events, ...text, { type: 'finish' }]);
  }
  const [one, other] = await twoDevices(t, { run }, { onData: (...data) => heard.push(data) });
  await one.session.send('Go');
  await becomes(() => runOf(other).error?.status, 429);
  await other.session.retry();
  await becomes(() => texts(one), ['Go', 'Done.']);
  await becomes(
    () => heard,
    [
      ['toast', 'Hi'],
      ['toast', 'Hi'],
    ],
  );
  assert.deepEqual(
    one.session.getSnapshot().diagnostics.map(({ code }) => code),
    ['unknown_event'],
  );
});

test('on AG-UI, an approval with edited arguments runs once, and the shared state is the same everywhere', async (t) => {
  const ran = [];
  async function* run({ body, threadId, runId, guard }) {
    const tools = guard({ send_email: { execute: (input) => ran.push(input) && 'sent' } }, {});
    const toolCallId = 'c';
    yield { type: 'RUN_STARTED', threadId, runId };
    if (body.resume) {
      const content = await tools.send_email.execute(body.resume[0].payload.editedArgs, { toolCallId });
      yield { type: 'TOOL_CALL_RESULT', messageId: 'r', toolCallId, content };
      yield { type: 'STATE_SNAPSHOT', snapshot: { sent: body.state.sent + 1 } };
      return yield { type: 'RUN_FINISHED', threadId, runId };
    }
    yield { type: 'TOOL_CALL_START', toolCallId, toolCallName: 'send_email' };
    yield { type: 'TOOL_CALL_ARGS', toolCallId, delta: '{"to":"all"}' };
    yield { type: 'TOOL_CALL_END', toolCallId };
    const responseSchema = {
      type: 'object',
      properties: { approved: { type: 'boolean' }, editedArgs: { type: 'object' } },
    };
    const interrupts = [{ id: 'i', reason: 'tool_call', toolCallId, responseSchema }];
    yield { type: 'RUN_FINISHED', threadId, runId, outcome: { type: 'interrupt', interrupts } };
  }
  const [one, other] = await twoDevices(t, { protocol: 'ag-ui', run }, { state: { sent: 0 } });
  await one.session.send('Mail');
  await reaches(other, 'awaiting_approval');
  await other.session.approve('c', { input: { to: 'team' } });
  await becomes(() => [one.session.getSnapshot().state, callsOf(one)[0].status], [{ sent: 1 }, 'completed']);
  assert.deepEqual(ran, [{ to: 'team' }]);
});

test('on the native protocol, a decision reaches the run that waits for it', async (t) => {
  const decided = latch();
  async function* run({ body, guard }) {
    if (body.decision) return decided.open(body.decision);
    const input = { to: 'all' };
    yield { type: 'approval_required', approvalId: 'a', scope: ['mail:send'] };
    const tools = guard({ send_email: { execute: () => decided } });
    await decided;
    yield { type: 'tool_started', correlationId: 'c', operation: 'send_email', input };
    const output = await tools.send_email.execute(input, { toolCallId: 'c' });
    yield { type: 'tool_finished', correlationId: 'c', outcome: 'succeeded', output };
    yield { type: 'done' };
  }
  const [one, other] = await twoDevices(t, { protocol: () => 'native', run }, { protocol: 'native' });
  await one.session.send('Mail');
  await reaches(other, 'awaiting_approval');
  await other.session.approve(runOf(other).blocker.toolCallId);
  await becomes(() => [runOf(one).status, callsOf(one).at(-1).output], ['done', 'approved']);
});

test('a session that was unloaded catches up when it is used again', async (t) => {
  const server = await world(t, { store: memoryStore() });
  const ids = [];
  for (let index = 0; index < 19; index++)
    ids.push(await server.kit.importThread('ada', { messages: [prompt('Old')] }));
  const one = await server.device({ threadId: ids[0] });
  for (const id of ids) await one.threads.open(id);
  await (await server.device({ threadId: ids[0] })).session.send('Meanwhile');
  await until(() => one.threads.getSnapshot().threads.find(({ id }) => id === ids[0]).status === 'done');
  assert.deepEqual(texts(one), ['Old']);
  await one.session.send('Back');
  await becomes(() => texts(one), ['Old', 'Meanwhile', 'Answer to Meanwhile', 'Back', 'Answer to Back']);
});

test('a single session attaches to a thread, and hears when it is deleted', async (t) => {
  const server = await world(t);
  const one = await server.device();
  await one.session.send('a');
  let problems = [];
  const onProblems = (latest) => {
    problems = latest.map(({ code }) => code);
  };
  const session = attachSession({ server: server.url, threadId: one.id, headers: { 'x-user': 'ada' }, onProblems });
  t.after(session.dispose);
  await session.send('b');
  assert.deepEqual([texts({ session }), problems], [['a', 'Answer to a', 'b', 'Answer to b'], []]);
  await becomes(() => one.session.getSnapshot().messages, session.getSnapshot().messages);
  await one.threads.delete(one.id);
  await becomes(() => problems, ['unreadable']);
});

test('earlier messages keep their identity when a whole entry comes', async (t) => {
  const store = memoryStore();
  let wholes = 0;
  await store.threads.watch('ada', (_, entry) => {
    wholes += Number(entry.whole);
  });
  const one = await (await world(t, { store })).device();
  await one.session.send('call search');
  await one.session.send('next');
  const [earlier, before] = [one.session.getSnapshot().messages.slice(0, 2), wholes];
  while (wholes < before + 2) await one.session.send('more '.repeat(200));
  for (const [index, message] of earlier.entries()) assert.equal(one.session.getSnapshot().messages[index], message);
});
