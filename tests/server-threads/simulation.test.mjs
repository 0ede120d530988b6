// Three devices and three servers on one thread, while requests get lost and servers freeze and come back.
// `SEEDS=200` plays more days. A seed fixes the choices, but not the races between them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { memoryStore } from 'runglass/server';
import { createDice } from '../e2e/dice.mjs';
import { until } from '../support/waiting.mjs';
import { agentKit } from './agent.mjs';
import { callsOf, device, runOf, textsOf } from './support.mjs';

const LEASE_MS = 400;
const STEPS = 40;

/** A view of a shared store, whose every call waits while its server is frozen: before it is made, and after. */
function freezable(logsOf, table) {
  const server = { thawed: Promise.resolve() };
  const gated = (methods) =>
    Object.fromEntries(
      Object.entries(methods).map(([name, method]) => [
        name,
        (...args) => server.thawed.then(() => method(...args)).finally(() => server.thawed),
      ]),
    );
  server.store = { open: (...kind) => gated(logsOf(...kind)), threads: gated(table) };
  return server;
}

function freeze(server, ms) {
  server.thawed = Promise.all([server.thawed, setTimeout(ms)]);
}

async function playDay(t, seed) {
  const [dice, network] = [createDice(seed, 'users'), createDice(seed, 'network')];
  const shared = memoryStore();
  const logs = new Map();
  const logsOf = (kind, options) => logs.get(kind) ?? logs.set(kind, shared.open(kind, options)).get(kind);
  const ran = [];
  const execute = (_, { toolCallId }) => ran.push(toolCallId) && setTimeout(30, 'sent');
  const servers = [0, 1, 2].map(() => {
    const server = freezable(logsOf, shared.threads);
    const limits = { leaseMs: LEASE_MS, followMs: 500 };
    return Object.assign(server, { kit: agentKit({ store: server.store, execute, limits, onError() {} }) });
  });

  let isStormy = false;
  async function fetch(url, init) {
    if (isStormy && network.chance(0.1)) throw new TypeError('The request was lost.');
    const response = await network.pick(servers).kit.fetch(new Request(url, init));
    if (!isStormy || !network.chance(0.1)) return response;
    await response.body.cancel();
    throw new TypeError('The response was lost.');
  }
  const open = () => device(t, 'http://localhost/api/chat', { fetch, threadId: 't' });
  const devices = await Promise.all([open(), open(), open()]);

  isStormy = true;
  const sent = [];
  const approved = new Set();
  for (let step = 0; step < STEPS; step++) {
    const { session } = dice.pick(devices);
    const { run, queue } = session.getSnapshot();
    const choice = dice.weighted({
      send: 3,
      approve: run.blocker && 9,
      reject: run.blocker && 2,
      stop: run.working && 1,
      retry: run.allowed.includes('retry') && 2,
      sendQueued: queue[0]?.held && 4,
      freeze: 0.7,
    });
    if (choice === 'send')
      void session.send(sent[sent.push(`${dice.pick(['call send_email', 'slow', 'call search'])} ${step}`) - 1]);
    else if (choice === 'freeze') freeze(dice.pick(servers), dice.between(50, 3 * LEASE_MS));
    else void session.dispatch({ type: choice, toolCallId: run.blocker?.toolCallId, id: queue[0]?.id });
    if (choice === 'approve') approved.add(run.blocker.toolCallId);
    await setTimeout(dice.between(0, 150));
  }
  isStormy = false;
  await Promise.all(servers.map(({ thawed }) => thawed));
  // A device's actions go in order, so none is on its way once this one, which does nothing, has been answered.
  await Promise.all(devices.map(({ session }) => session.dispatch({ type: 'dismiss' })));

  const states = () =>
    devices.map(({ session }) => {
      const { messages, queue, run, connection } = session.getSnapshot();
      return JSON.stringify({ messages, queue, status: run.status, connection });
    });
  const isOpen = ({ status, outcomeUnknown }) => status === 'running' || (status === 'cancelling' && !outcomeUnknown);
  const [first] = devices;
  await until(
    () =>
      new Set(states()).size === 1 &&
      !runOf(first).working &&
      !callsOf(first).some(isOpen) &&
      first.session.getSnapshot().queue.every(({ held }) => held || runOf(first).blocker) &&
      devices.every(({ threads }) => threads.getSnapshot().problems.every(({ code }) => code === 'refused')),
    () => states().join('\n'),
  );
  const { messages, queue } = first.session.getSnapshot();
  const kept = [...textsOf(messages.filter(({ role }) => role === 'user')), ...queue.map(({ text }) => text)];
  assert.deepEqual(kept.sort(), sent.sort());
  assert.deepEqual(
    ran,
    [...new Set(ran)].filter((id) => approved.has(id)),
  );
  for (const { id, name, status } of callsOf(first)) {
    if (name === 'send_email' && status !== 'cancelling')
      assert.equal(ran.includes(id), status === 'completed', `${id} is ${status}`);
  }
}

test('no message is lost or doubled, no call runs twice or unasked, and every device ends the same', {
  concurrency: 4,
}, (t) => {
  const seeds = Array.from({ length: Number(process.env.SEEDS ?? 4) }, (_, seed) => seed);
  return Promise.all(seeds.map((seed) => t.test(`seed ${seed}`, (t) => playDay(t, seed))));
});
