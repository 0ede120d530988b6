// The kit and the scripted backend, end to end with the real client.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createSession } from 'runglass';
import { createAgentServer, memoryStore, ToolCancelled } from 'runglass/server';
import { createScriptedBackend } from 'runglass/testing';
import { until } from '../support/waiting.mjs';
import { latch } from './support/http.mjs';
import { mockRoute } from './support/mock-route.mjs';

function open(t, options) {
  const session = createSession(options);
  t.after(() => session.dispose());
  const parts = (type) =>
    session.getSnapshot().messages.flatMap(({ parts }) => parts.filter((part) => part.type === type));
  return {
    session,
    tools: () => parts('tool'),
    text: () =>
      parts('text')
        .map(({ text }) => text)
        .join('\n'),
    run: () => session.getSnapshot().run,
    reaches: (status) => until(() => session.getSnapshot().run.status === status),
  };
}

const routesOf = (server) => ({
  ...createScriptedBackend({ resumable: true }).sessionOptions(),
  fetch: (url, init) => server.fetch(new Request(new URL(url, 'http://localhost'), init)),
});

/** As another page would ask. */
async function lookUp({ fetch, lookup }, { threadId, toolCallId }) {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' } };
  return (await fetch(lookup, { ...request, body: JSON.stringify({ threadId, toolCallId }) })).json();
}

for (const protocol of ['ai-sdk', 'ag-ui']) {
  describe(protocol, () => {
    const scripted = (t, options) => {
      const backend = createScriptedBackend({ pace: 0, ...options });
      return { backend, ...open(t, backend.sessionOptions(protocol)) };
    };

    test('edited arguments are the only ones that run', async (t) => {
      const { backend, session, tools, run, reaches, text } = scripted(t);
      await session.send('declined');
      const input = { ...tools().at(-1).input, to: 'audit@example.com' };
      session.approve(tools().at(-1).id, { input });
      await until(() => run().status === 'done' || (tools().length === 3 && run().status === 'awaiting_approval'));
      if (protocol === 'ai-sdk') session.approve(tools().at(-1).id);
      await reaches('done');
      assert.deepEqual(
        backend.effects.filter(({ name }) => name === 'send_email').map(({ input }) => input),
        [input],
      );
      assert.match(text(), /went to audit@example.com/);
    });

    test('a rejection, and a message in place of an answer, send nothing', async (t) => {
      const { backend, session, tools, reaches, run } = scripted(t);
      await session.send('declined');
      session.reject(tools().at(-1).id, 'Not yet');
      await reaches('done');
      await session.send('declined');
      await session.send('no-results');
      assert.equal(run().status, 'done');
      assert.deepEqual(
        tools().map(({ status }) => status),
        ['completed', 'rejected', 'completed', 'completed', 'rejected', 'completed'],
      );
      assert.ok(backend.effects.every(({ name }) => name !== 'send_email'));
    });

    test('a Stop after a message in place of an answer brings back no card of the earlier turn', async (t) => {
      const { backend, session, tools, run } = scripted(t);
      await session.send('declined');
      const held = backend.hold(4);
      session.send('no-results');
      await held;
      session.stop();
      await until(() => run().stop === 'confirmed');
      await backend.idle();
      assert.deepEqual(
        tools().map(({ status }) => status),
        ['completed', 'rejected'],
      );
    });

    test('a script can reuse a call id, and mix approvals with other calls in a step', async (t) => {
      const call = (id, number, approval) => ({ id, name: 'act', input: { number }, output: String(number), approval });
      const steps = [{ calls: [call('c', 1, true), call('d', 2)] }, { calls: [call('c', 3, true)] }, { text: 'Done.' }];
      const { backend, session, tools, run } = scripted(t, {
        scripts: [{ name: 'n', title: 'T', prompt: 'p', steps }],
      });
      await session.send('p');
      for (const index of [0, 2]) {
        await until(() => run().status === 'awaiting_approval' && tools()[index]);
        session.approve(tools()[index].id);
      }
      await until(() => run().status === 'done');
      assert.deepEqual(
        tools().map(({ output }) => output),
        ['1', '2', '3'],
      );
      assert.deepEqual(
        backend.effects.map(({ input }) => input.number),
        [2, 1, 3],
      );
    });

    test('a connection cut during an approved email, and a retry, send it once', async (t) => {
      const { backend, session, tools, reaches, run } = scripted(t);
      await session.send('full-flow');
      const held = backend.hold(1);
      session.approve(tools().at(-1).id);
      await held;
      backend.drop();
      backend.release();
      await until(() => run().allowed.includes('retry') && tools().at(-1).status === 'completed');
      session.retry();
      await reaches('done');
      assert.deepEqual(
        backend.effects.map(({ name }) => name),
        ['search_notes', 'save_draft', 'send_email'],
      );
      assert.equal(tools().length, 3);
    });

    test('an approved call that a look-up bars shows as cancelled, and the next request says so', async (t) => {
      const { backend, session, tools, reaches } = scripted(t);
      await session.send('full-flow');
      await backend.hold(0);
      const { id: toolCallId } = tools().at(-1);
      session.approve(toolCallId);
      // A look-up that came first would have the approval refused.
      await until(() => backend.requests[1]?.status === 200);
      const { status } = await lookUp(backend.sessionOptions(protocol), { ...session.getSnapshot(), toolCallId });
      backend.release();
      await reaches('done');
      assert.deepEqual([status, tools().at(-1).status], ['cancelled', 'cancelled']);
      await session.send('no-results');
      assert.match(JSON.stringify(backend.requests.at(-1).body), /cancelled and never ran/);
      assert.ok(backend.effects.every(({ name }) => name !== 'send_email'));
    });

    test('a resumable run comes through a drop with its text whole, and one POST', async (t) => {
      const { backend, session, run, text } = scripted(t, { resumable: true });
      await session.send('connection-drops');
      assert.equal(run().status, 'done');
      assert.ok(
        text().endsWith(backend.scripts.find(({ name }) => name === 'connection-drops').steps[1].text.join('\n')),
      );
      assert.deepEqual(
        backend.requests.map(({ route }) => route),
        ['run', 'resume'],
      );
    });

    test("feedback carries the backend's trace id", async (t) => {
      const { backend, session } = scripted(t);
      await session.send('research');
      const answer = session.getSnapshot().messages.at(-1);
      session.giveFeedback(answer.id, { type: 'thumbs', value: 'up' });
      const event = await until(() => backend.feedback[0]);
      assert.match(event.trace_id, /^[0-9a-f]{32}$/);
      assert.deepEqual(session.getSnapshot().diagnostics, []);
    });
  });
}

test('Stop during an approved tool of a real streamText route is verified, and the next turn is accepted', async (t) => {
  const [started, done] = [latch(), latch()];
  const execute = () => {
    started.open();
    return done;
  };
  const { session, tools, run } = open(t, routesOf(mockRoute({ execute, approval: true })));
  await session.send('Send it');
  session.approve(tools()[0].id);
  await started;
  session.stop();
  await until(() => run().stop === 'confirmed');
  assert.equal(tools()[0].status, 'cancelling');
  done.open('sent');
  await until(() => tools()[0].status !== 'cancelling');
  assert.deepEqual(
    tools().map(({ status, output }) => [status, output]),
    [['completed', 'sent']],
  );
  await session.send('Once more');
  assert.equal(run().status, 'awaiting_approval');
});

const nativeRoute = ({ execute }) =>
  createAgentServer({
    ...{ protocol: 'native', store: memoryStore(), owner: () => 'sample-user' },
    async *run({ guard }) {
      const tools = guard({ send_email: { execute } });
      for (const correlationId of ['c', 'd']) {
        yield { type: 'tool_started', correlationId, operation: 'send_email', input: {} };
        await tools.send_email.execute({}, { toolCallId: correlationId }).catch(() => {});
        yield { type: 'tool_finished', correlationId, outcome: 'failed' };
      }
      yield { type: 'done' };
    },
  });

for (const [protocol, routeOf] of Object.entries({ 'ai-sdk': mockRoute, native: nativeRoute })) {
  test(`${protocol}: a call is cancelled by what its tool throws, and not by the words of that`, async (t) => {
    const errors = [new ToolCancelled(), new Error(new ToolCancelled().message)];
    const route = routeOf({ execute: () => Promise.reject(errors.shift()), emails: 2 });
    const { session, tools } = open(t, { ...routesOf(route), protocol });
    await session.send('Send it');
    assert.deepEqual(
      tools().map(({ status }) => status),
      ['cancelled', 'failed'],
    );
  });
}

test('Stop reaches an AG-UI agent that names its runs itself', async (t) => {
  let signal;
  const server = createAgentServer({
    protocol: 'ag-ui',
    store: memoryStore(),
    owner: () => 'sample-user',
    async *run(context) {
      signal = context.signal;
      yield { type: 'RUN_STARTED', threadId: context.threadId, runId: 'its-own' };
      yield { type: 'TEXT_MESSAGE_CHUNK', messageId: 'm', delta: 'Hello' };
      await latch();
    },
  });
  const { session, run, reaches } = open(t, { ...routesOf(server), protocol: 'ag-ui' });
  session.send('Hi');
  await reaches('streaming');
  session.stop();
  await until(() => run().stop === 'confirmed' && signal.aborted);
});
