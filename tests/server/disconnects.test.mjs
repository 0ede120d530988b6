// A page with no cancel route stops a run by hanging up. Two servers share a store, and the route is a real streamText.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HttpAgent } from '@ag-ui/client';
import { memoryStore } from 'runglass/server';
import { until } from '../support/waiting.mjs';
import { jobRoute } from './support/devices.mjs';
import { latch, prompt, reading, serve } from './support/http.mjs';
import { mockModel, mockRoute } from './support/mock-route.mjs';

function sharedStore() {
  const kinds = new Map();
  return { open: (kind, options) => kinds.get(kind) ?? kinds.set(kind, memoryStore().open(kind, options)).get(kind) };
}

/** Posts a run whose model calls its tool only after `go`. `leave` returns once the server has seen the disconnect. */
async function begin(t, runId, options) {
  const [go, ran, ends, signals] = [latch(), [], [], []];
  const model = mockModel(1);
  const { doStream } = model;
  model.doStream = (call) => go.then(() => doStream(call));
  const route = {
    store: sharedStore(),
    settings: { model },
    execute: () => ran.push('email'),
    onRunEnd: (end) => end.runId === runId && ends.push(end.outcome),
    owner: (request) => signals.push(request) && 'sample-user',
    ...options,
  };
  const [app, other] = [await serve(t, mockRoute(route)), await serve(t, mockRoute(route))];
  async function leave(stream) {
    const request = signals.at(-1);
    await stream.hangUp();
    await until(() => request.signal.aborted);
  }
  const stream = await app.run({ runId, messages: [prompt('Send it')] });
  await stream.read(() => true);
  const isAnnounced = () => until(async () => (await mockRoute(route).readOperations('sample-user', 't')).length);
  await leave(stream);
  return { go, ran, other, leave, isAnnounced, ended: async () => [await until(() => ends[0]), ran.length] };
}

test('a tied run is cancelled at once', async (t) => {
  const { go, ended } = await begin(t, 'r.tied');
  go.open();
  assert.deepEqual(await ended(), ['cancelled', 0]);
});

test('a held run starts no tool, and is cancelled when nobody comes back', async (t) => {
  const { go, ended, other } = await begin(t, 'r.held');
  go.open();
  assert.deepEqual(await ended(), ['cancelled', 0]);
  assert.equal(await other.status({ runId: 'r.held' }), 'cancelled');
});

test('a held run goes on with its tool when a reader rejoins on another server', async (t) => {
  const { go, ran, other, isAnnounced, ended } = await begin(t, 'r.held');
  go.open();
  await isAnnounced();
  assert.deepEqual(ran, []);
  assert.equal((await reading(await other.resume({ runId: 'r.held' }, 1)).read()).at(-1).type, 'finish');
  assert.deepEqual(await ended(), ['finished', 1]);
});

test('a held run is held again when the reader that rejoined leaves', async (t) => {
  const { go, other, leave, ended } = await begin(t, 'r.held');
  await leave(reading(await other.resume({ runId: 'r.held' }, 1)));
  go.open();
  assert.deepEqual(await ended(), ['cancelled', 0]);
});

test('a held run is cancelled as soon as another begins, so that only the new one sends', async (t) => {
  const { go, ran, other } = await begin(t, 'r.held');
  const next = await other.run({ runId: 'next.held', messages: [prompt('Send it')] });
  const rejoined = reading(await other.resume({ runId: 'r.held' }, 1));
  go.open();
  assert.equal((await rejoined.read()).at(-1).type, 'abort');
  await next.read();
  assert.equal(ran.length, 1);
});

for (const [runId, onDisconnect] of [['r'], ['r.tied', 'continue'], ['r.held', 'continue']]) {
  test(`the run ${runId} goes on, with onDisconnect ${onDisconnect}`, async (t) => {
    const { go, ended } = await begin(t, runId, { onDisconnect });
    go.open();
    assert.deepEqual(await ended(), ['finished', 1]);
  });
}

test("a Stop from AG-UI's own client starts no more tools", async (t) => {
  const [done, ends, requests] = [latch(), [], []];
  const { servers, effects } = jobRoute({
    protocol: 'ag-ui',
    jobs: ['first', 'second'].map((to) => ['create_ticket', to]),
    work: () => done,
    owner: (request) => requests.push(request) && 'sample-user',
    onRunEnd: ({ outcome }) => ends.push(outcome),
  });
  const { url } = await serve(t, servers[0]);
  const agent = new HttpAgent({ url, initialMessages: [{ id: 'u', role: 'user', content: 'Do it' }] });
  const running = agent.runAgent();
  await until(() => effects.length === 1);
  agent.abortRun();
  await Promise.allSettled([running, until(() => requests[0].signal.aborted)]);
  done.open();
  assert.deepEqual([await until(() => ends[0]), effects], ['cancelled', ['create_ticket first']]);
});
