// Approvals and denials are held to the ledger, whichever page they come from.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createAgentServer, HttpError, memoryStore } from 'runglass/server';
import { until } from '../support/waiting.mjs';
import { asked, askers, INPUT, stale, staleness } from './support/asking.mjs';
import { caller, latch, serve, storeWith } from './support/http.mjs';

const refusal = ({ status, error }) => [status, error?.code];
const MISMATCH = [400, 'approval_mismatch'];

for (const protocol of Object.keys(askers)) {
  describe(protocol, () => {
    for (const how of ['deny', 'withdraw']) {
      test(`a stale page cannot ${how} a call that ran, and goes on once it no longer does`, async (t) => {
        const app = await asked(t, protocol);
        await app.answer(app.approve(app.id));
        const reply = await app.answer(app[how](app.id));
        assert.deepEqual(staleness(reply), stale(app.id, 'completed'));
        assert.deepEqual([reply.operations[0].toolCallId, reply.operations[0].output], ['c', 'was-sent']);
        assert.equal((await app.answer(app.notKnowing(app.id))).status, 200);
        assert.equal(app.ran.length, 1);
      });

      test(`once one page has chosen to ${how} a call, another cannot approve it`, async (t) => {
        const app = await asked(t, protocol);
        for (const _ of [1, 2]) assert.equal((await app.answer(app[how](app.id))).status, 200);
        assert.deepEqual(staleness(await app.answer(app.approve(app.id))), stale(app.id, 'cancelled'));
        assert.deepEqual(app.ran, []);
      });
    }

    test('a denial of a call that is at work is told so', async (t) => {
      const done = latch();
      const app = await asked(t, protocol, { tool: () => done });
      await app.post(app.approve(app.id));
      await until(() => app.ran.length);
      assert.deepEqual(staleness(await app.answer(app.deny(app.id))), stale(app.id, 'running'));
      done.open();
    });

    test('of an approval and a denial that race, only one holds', async (t) => {
      for (let round = 0; round < 12; round++) {
        let appends = round;
        const pause = () => new Promise((resolve) => setTimeout(resolve, (appends++ * 7) % 5));
        const app = await asked(t, protocol, { store: storeWith(pause), onError() {} });
        const deny = () => app.answer(app.deny(app.id));
        const late = new Promise((resolve) => setTimeout(resolve, round * 3)).then(deny);
        const [, { status }] = await Promise.all([app.answer(app.approve(app.id)), late]);
        assert.equal(app.ran.length, status === 200 ? 0 : 1);
      }
    });

    test('a look-up at an open approval bars it, or says what another page did', async (t) => {
      const [open, approved] = [await asked(t, protocol), await asked(t, protocol)];
      assert.equal(await open.status({ runId: 'ask' }), 'cancelled');
      assert.deepEqual(staleness(await open.answer(open.approve(open.id))), stale(open.id, 'cancelled'));
      await approved.answer(approved.approve(approved.id));
      assert.deepEqual([await approved.status({ runId: 'ask' }), open.ran], ['completed', []]);
    });

    test('an answer to what was never asked is refused as unknown, and its run counts as turned away', async (t) => {
      const app = await asked(t, protocol);
      for (const body of [app.approve('invented'), app.deny('invented')]) {
        assert.deepEqual(staleness(await app.answer({ ...body, runId: 'r' }, 'new')), stale('invented', 'unknown'));
      }
      assert.deepEqual(await app.cancel({ threadId: 'new' }), { stopped: true, operations: [] });
      assert.equal((await app.answer(app.notKnowing('invented'), 'new')).status, 200);
      assert.deepEqual(app.ran, []);
    });

    test('an approval under a new thread id at each load runs once, and each load gets the result', async (t) => {
      const app = await asked(t, protocol);
      const load = (threadId) => app.answer({ ...app.approve(app.id), runId: 'r' }, threadId);
      const replies = [...(await Promise.all(['load-1', 'load-2'].map(load))), await load('load-3'), await load('t')];
      for (const { text } of replies) assert.match(text, /was-sent/);
      assert.equal(app.ran.length, 1);
      assert.equal((await app.cancel({ threadId: 'load-3' })).operations[0].status, 'completed');
      assert.equal(await app.status({ threadId: 'load-2' }), 'completed');
      assert.equal(await app.status({ threadId: 'load-4', approvalId: app.id }), 'completed');
      assert.deepEqual(staleness(await app.answer(app.deny(app.id), 'load-5')), stale(app.id, 'completed'));
    });

    for (const [name, close] of Object.entries({
      denial: (app) => app.answer(app.deny(app.id), 'load-1'),
      'look-up': async (app) => assert.equal(await app.status({ threadId: 'load-1', approvalId: app.id }), 'cancelled'),
      async cancel(app) {
        await app.cancel({ threadId: 'load-1' });
        await app.answer({ ...app.approve(app.id), runId: 'r' }, 'load-1');
      },
    })) {
      test(`a ${name} under a new thread id bars the call in every thread`, async (t) => {
        const app = await asked(t, protocol);
        await close(app);
        for (const threadId of ['t', 'load-2']) {
          assert.deepEqual(staleness(await app.answer(app.approve(app.id), threadId)), stale(app.id, 'cancelled'));
        }
        assert.deepEqual(app.ran, []);
      });
    }

    test("another user's approval is unknown", async (t) => {
      const app = await asked(t, protocol, { owner: (request) => request.headers.get('x-user') });
      const response = await caller({ url: app.url }, 'other').post('', {
        id: 't',
        threadId: 't',
        ...app.approve(app.id),
      });
      assert.deepEqual([response.status, app.ran], [409, []]);
    });

    if (protocol === 'native') return;

    test('an approval of other arguments, another tool or another call is refused, and the real one still runs', async (t) => {
      const app = await asked(t, protocol);
      for (const call of [
        { input: { to: 'mallory' } },
        { input: { ...INPUT, bcc: 'x' } },
        { name: 'x' },
        { toolCallId: 'x' },
      ]) {
        for (const threadId of ['t', 'new']) {
          assert.deepEqual(refusal(await app.answer(app.approve(app.id, call), threadId)), MISMATCH);
        }
      }
      await app.answer(app.approve(app.id));
      assert.deepEqual(app.ran, [INPUT]);
    });

    test('an old denial passes with no record of it, and is refused if the call ran', async (t) => {
      const app = await asked(t, protocol);
      const old = app.declinedEarlier ?? app.withdraw;
      assert.equal((await app.answer(old('forgotten'), 'new')).status, 200);
      await app.answer(app.approve(app.id));
      assert.deepEqual(staleness(await app.answer(old(app.id))), stale(app.id, 'completed'));
    });

    test('a history that has closed a waiting call bars it', async (t) => {
      const app = await asked(t, protocol);
      await app.answer(app.notKnowing(app.id));
      assert.deepEqual(staleness(await app.answer(app.approve(app.id))), stale(app.id, 'cancelled'));
    });
  });
}

test('AI SDK: an approval counts in any state, and for any part that shares its ids', async (t) => {
  const app = await asked(t, 'ai-sdk');
  const input = { to: 'mallory' };
  const misstated = app.withPart({ state: 'input-available', approval: { id: app.id, approved: true } }, { input });
  const doubled = app.approve(app.id);
  doubled.messages[1].parts.push({ type: 'tool-send_email', toolCallId: 'c', state: 'input-available', input });
  for (const body of [misstated, doubled]) assert.match(String((await app.answer(body)).status), /^4/);
  assert.deepEqual(app.ran, []);
});

test('AG-UI: arguments are compared digit for digit, in any order', async (t) => {
  const app = await asked(t, 'ag-ui', { source: '{"account":1234567890123456789,"note":"1234567890123456789"}' });
  const approve = (account) =>
    app.approve(app.id, { source: `{ "note": "1234567890123456789", "account": ${account} }` });
  assert.deepEqual(refusal(await app.answer(approve('1234567890123456800'))), MISMATCH);
  assert.equal((await app.answer(approve('1234567890123456789'))).status, 200);
});

test('AG-UI: an edit runs only where it was offered, and only the first', async (t) => {
  const editedArgs = { to: 'audit@example.com' };
  const fixed = await asked(t, 'ag-ui');
  assert.deepEqual(refusal(await fixed.answer(fixed.approve(fixed.id, { editedArgs }))), MISMATCH);

  const app = await asked(t, 'ag-ui', { editable: true });
  for (const input of [editedArgs, INPUT]) {
    assert.match((await app.answer(app.approve(app.id, { input, editedArgs }))).text, /was-sent/);
  }
  const unedited = await app.answer(app.approve(app.id));
  assert.deepEqual([staleness(unedited), unedited.operations[0].input], [stale(app.id, 'completed'), editedArgs]);
  assert.deepEqual([fixed.ran, app.ran], [[], [editedArgs]]);
});

for (const [name, interrupt] of [
  ['an unguarded call that only a snapshot showed', { id: 'a', toolCallId: 'c' }],
  ['a question about no call', { id: 'a' }],
]) {
  test(`AG-UI: the approval of ${name} reaches the agent once, not counting a refusal`, async (t) => {
    const { approve, deny, ask } = askers['ag-ui'];
    const heard = [];
    async function* events({ resume }) {
      if (!resume) yield { type: 'MESSAGES_SNAPSHOT', messages: approve('a').messages };
      yield { type: 'RUN_FINISHED', outcome: resume ? undefined : { type: 'interrupt', interrupts: [interrupt] } };
    }
    function run({ body, runId }) {
      if (runId === 'busy') throw new HttpError(429, 'quota', 'Later.');
      heard.push(runId);
      return events(body);
    }
    const app = await serve(t, createAgentServer({ protocol: 'ag-ui', store: memoryStore(), owner: () => 'ada', run }));
    const statuses = [];
    for (const [runId, body] of Object.entries({
      ask,
      busy: approve('a'),
      one: approve('a'),
      two: approve('a'),
      no: deny('a'),
    })) {
      const response = await app.post('', { threadId: 't', runId, ...body });
      await response.text();
      statuses.push(response.status);
    }
    assert.deepEqual(
      [statuses, heard],
      [
        [200, 429, 200, 409, 409],
        ['ask', 'one'],
      ],
    );
  });
}

test('native: a run that keeps its stream open can still be cancelled after a receipt', async (t) => {
  async function* run({ body }) {
    if (body.decision) return;
    yield { type: 'approval_required', approvalId: 'a' };
    await latch();
  }
  const app = await serve(t, createAgentServer({ protocol: 'native', store: memoryStore(), owner: () => 'ada', run }));
  const stream = await app.run({ threadId: 't' });
  await stream.read(() => true);
  await (await app.run({ threadId: 't', approvalId: 'a', decision: 'approved' })).read();
  assert.equal((await app.cancel()).stopped, true);
  assert.equal((await stream.read()).at(-1).type, 'run_cancelled');
});

test('OpenAI Responses: an MCP approval reaches the provider once, and only as it was asked', async (t) => {
  const request = {
    type: 'mcp_approval_request',
    id: 'a',
    name: 'mail',
    server_label: 'work',
    arguments: '{"to":"alice"}',
  };
  const call = { ...request, type: 'mcp_call', id: 'c', approval_request_id: 'a', output: 'sent' };
  const run = t.mock.fn(({ body }) =>
    ReadableStream.from([
      { type: 'response.output_item.done', item: body.input.length > 1 ? call : request },
      { type: 'response.completed' },
    ]),
  );
  const options = { protocol: 'openai-responses', store: memoryStore(), owner: () => 'ada', run };
  const app = await serve(t, createAgentServer(options));
  async function post(...items) {
    const response = await app.post('', { threadId: 't', input: [{ role: 'user', content: 'Send it' }, ...items] });
    const text = await response.text();
    return { status: response.status, ...(!response.ok && JSON.parse(text)) };
  }
  const answer = (approve) => ({ type: 'mcp_approval_response', approval_request_id: 'a', approve });
  assert.deepEqual(staleness(await post(request, answer(true))), stale('a', 'unknown'));
  await post();
  for (const change of [{ arguments: '{"to":"mallory"}' }, { server_label: 'home' }]) {
    assert.deepEqual(refusal(await post({ ...request, ...change }, answer(true))), MISMATCH);
  }
  assert.equal((await post(request, answer(true))).status, 200);
  for (const approve of [true, false]) {
    assert.deepEqual(staleness(await post(request, answer(approve))), stale('a', 'completed'));
  }
  assert.equal(run.mock.callCount(), 2);
  assert.equal((await post(request, answer(true), call, { role: 'user', content: 'Thanks' })).status, 200);
});
