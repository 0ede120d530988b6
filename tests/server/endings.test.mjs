// How a run ends: when a tool times out, when its stream reports an error, and when a hook fails.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { APICallError } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { createAgentServer, memoryStore, ToolCancelled } from 'runglass/server';
import { until } from '../support/waiting.mjs';
import { latch, prompt, serve, typesOf } from './support/http.mjs';
import { mockModel, mockRoute } from './support/mock-route.mjs';

const messages = [prompt('Send it')];

/** Runs a kit once, and gives what the page and the hooks heard. */
async function heardFrom(t, makeKit, body = { messages }) {
  const [ended, errors] = [latch(), []];
  const app = await serve(t, makeKit({ onRunEnd: ended.open, onError: (error) => void errors.push(error) }));
  const events = await (await app.run(body)).read();
  return { app, events, errors, outcome: (await ended).outcome };
}

const kitOf = (protocol, run) => (hooks) =>
  createAgentServer({ protocol, store: memoryStore(), owner: () => 'ada', run, ...hooks });

async function timingOut(t, afterAbort, risks) {
  const model = mockModel(2);
  const execute = t.mock.fn((_input, { abortSignal }) =>
    once(abortSignal, 'abort').then(() => afterAbort(abortSignal)),
  );
  const settings = { model, timeout: { toolMs: 300 } };
  const heard = await heardFrom(t, (hooks) => mockRoute({ execute, risks, settings, ...hooks }));
  return { ...heard, counts: [execute.mock.callCount(), model.doStreamCalls.length] };
}

test('a tool that throws at its timeout is unknown: the run ends, and the model is not asked again', async (t) => {
  const { app, events, counts, outcome, errors } = await timingOut(t, () => Promise.reject(new Error('socket closed')));
  assert.ok(!typesOf(events).includes('tool-output-error'));
  assert.match(events.at(-1).errorText, /send_email was cut off, and may have happened/);
  assert.deepEqual([counts, outcome, await app.status()], [[1, 1], 'failed', 'unknown']);
  assert.deepEqual(
    errors.map(({ cause }) => cause.message),
    ['socket closed'],
  );
});

for (const [status, afterAbort, risks] of [
  ['completed', () => 'sent'],
  ['cancelled', () => Promise.reject(new ToolCancelled())],
  ['failed', (signal) => signal.throwIfAborted(), { send_email: { risk: 'read' } }],
]) {
  test(`a run goes on past a timeout if the call is known to be ${status}`, async (t) => {
    const { app, counts, outcome } = await timingOut(t, afterAbort, risks);
    assert.deepEqual([counts, outcome, await app.status({ step: 0 })], [[2, 3], 'finished', status]);
  });
}

test('a tool whose own request times out is unknown too', async (t) => {
  const execute = t.mock.fn(() => Promise.reject(new DOMException('Too slow', 'TimeoutError')));
  const { app } = await heardFrom(t, (hooks) => mockRoute({ execute, emails: 2, ...hooks }));
  assert.deepEqual([execute.mock.callCount(), await app.status()], [1, 'unknown']);
});

for (const [protocol, announce, failure, last] of [
  [
    'ai-sdk',
    { type: 'tool-input-available', toolCallId: 'c', toolName: 'send' },
    { type: 'tool-output-error', toolCallId: 'c' },
    /^error$/,
  ],
  [
    'ag-ui',
    { type: 'TOOL_CALL_START', toolCallId: 'c', toolCallName: 'send' },
    { type: 'TOOL_CALL_RESULT', toolCallId: 'c', metadata: { error: true } },
    /RUN_ERROR/,
  ],
  [
    'native',
    { type: 'tool_started', correlationId: 'c', operation: 'send' },
    { type: 'tool_finished', correlationId: 'c', outcome: 'failed' },
    /run_failed/,
  ],
  ['anthropic', { type: 'ping' }, undefined, /^error$/],
]) {
  test(`${protocol}: an agent that gives up on a tool at work can neither call it failed nor repeat it`, async (t) => {
    const [started, done] = [latch(), latch()];
    const execute = t.mock.fn(() => {
      started.open();
      return done;
    });
    async function* run({ guard }) {
      const { send } = guard({ send: { execute } });
      const timeout = new AbortController();
      yield announce;
      send.execute({}, { toolCallId: 'c', abortSignal: timeout.signal });
      await started;
      timeout.abort();
      if (failure) yield failure;
      await send.execute({}, { toolCallId: 'again' });
    }
    const { app, events } = await heardFrom(t, kitOf(protocol, run), { id: 't', threadId: 't' });
    assert.match(events[1].type, last);
    assert.deepEqual([execute.mock.callCount(), await app.status()], [1, 'running']);
    done.open('sent');
    await until(async () => (await app.status()) === 'completed');
  });
}

test("a provider's 400 ends the run as failed, and reaches onError", async (t) => {
  const model = new MockLanguageModelV4({
    doStream: () => Promise.reject(new APICallError({ message: 'Bad request', url: '', statusCode: 400 })),
  });
  const { outcome, errors } = await heardFrom(t, (hooks) => mockRoute({ settings: { model, onError() {} }, ...hooks }));
  assert.deepEqual([outcome, errors.length], ['failed', 1]);
});

const choice = (finish_reason) => ({ choices: [{ delta: {}, finish_reason }] });
const of = (...types) => types.map((type) => ({ type }));

for (const [protocol, endings] of Object.entries({
  'ai-sdk': {
    finished: [of('finish'), of('text-start', 'text-end')],
    cancelled: [of('abort')],
    failed: [of('error', 'finish'), [{ type: 'finish', finishReason: 'error' }], of('text-start')],
  },
  'ag-ui': {
    finished: [of('RUN_STARTED', 'RUN_FINISHED')],
    cancelled: [[{ type: 'RUN_FINISHED', outcome: { type: 'cancelled' } }]],
    failed: [of('RUN_ERROR'), of('RUN_STARTED')],
  },
  native: {
    finished: [of('done'), [{ type: 'approval_required', approvalId: 'a' }]],
    cancelled: [of('run_cancelled')],
    failed: [of('run_failed'), of('error'), of('token')],
  },
  'openai-chat': {
    finished: [[choice('stop'), { choices: [], usage: {} }]],
    failed: [[{ error: { message: 'No' } }], [choice('insufficient_system_resource')], [choice(null)]],
  },
  'openai-responses': { finished: [of('response.completed')], failed: [of('response.failed'), of('error'), []] },
  anthropic: {
    finished: [of('message_start', 'message_stop')],
    failed: [
      of('error'),
      of('message_stop', 'message_start'),
      [{ delta: { stop_reason: 'server_timeout' } }, ...of('message_stop')],
    ],
  },
})) {
  test(`${protocol}: the outcome and onError follow what the stream said`, async (t) => {
    for (const [expected, streams] of Object.entries(endings)) {
      for (const events of streams) {
        const kit = kitOf(protocol, () => ReadableStream.from(events));
        const { outcome, errors } = await heardFrom(t, kit, { id: 't', threadId: 't' });
        assert.deepEqual([outcome, errors.length], [expected, Number(expected === 'failed')], JSON.stringify(events));
      }
    }
  });
}

const fault = () => {
  throw new Error('The hook failed.');
};

for (const [how, hook] of Object.entries({ throw: fault, reject: async () => fault() })) {
  test(`hooks that ${how} end neither the process nor a run`, async (t) => {
    const logged = t.mock.method(console, 'error', () => {});
    const go = latch();
    async function* run({ runId }) {
      yield { type: 'start' };
      if (runId === 'broken') fault();
      if (runId === 'live') await go;
      yield { type: 'finish' };
    }
    const owner = (request) => (request.url.endsWith('/lookup') ? hook() : 'ada');
    const app = await serve(
      t,
      kitOf('ai-sdk', run)({ owner, onRunEnd: hook, onError: hook, onFeedback: hook, waitUntil: hook }),
    );
    const lastOf = async (runId) => (await (await app.run({ runId })).read()).at(-1).type;
    const live = await app.run({ runId: 'live' });
    await app.cancel({ runId: 'barred' });
    assert.deepEqual(
      [await lastOf('whole'), await lastOf('broken'), await lastOf('barred')],
      ['finish', 'error', 'abort'],
    );
    const feedback = { trace_id: 'a', message_id: 'm', type: 'thumbs', timestamp: 'now' };
    for (const path of ['/feedback', '/lookup']) assert.equal((await app.post(path, feedback)).status, 500);
    go.open();
    assert.equal((await live.read()).at(-1).type, 'finish');
    assert.match(logged.mock.calls[0].arguments[0], /`onError` failed/);
  });
}
