// Three devices and three servers on one thread, while requests get lost and servers freeze, come back and die.
// `SEEDS=200` plays more days. A seed fixes the choices, but not the races between them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { createDice } from '../e2e/dice.mjs';
import { becomes, until } from '../support/waiting.mjs';
import { cluster, LEASE_MS } from './simulation/cluster.mjs';
import { checkDay, newDay } from './simulation/rules.mjs';
import { callsOf, device, problemsOf, runOf, texts, textsOf } from './support.mjs';

const STEPS = 60;
const PROMPTS = ['call send_email', 'call send_email slow', 'call locate', 'call search', `slow${' word'.repeat(8)}`];

/** One thing that a user might do with what the device shows. It gives a text that must never be lost. */
function act(day, dice, { session }, step) {
  const { run, queue, messages, connection } = session.getSnapshot();
  const may = (type) => run.allowed.includes(type);
  const prompt = messages.findLast(({ role }) => role === 'user');
  const forked = messages.findLast(({ branches }) => branches);
  const type = dice.weighted({
    send: queue.length < 2 ? 3 : 0.2,
    approve: run.blocker && 12,
    reject: run.blocker && 2,
    stop: run.working && 1.5,
    retry: may('retry') && 3,
    regenerate: prompt && may('regenerate') && 0.7,
    edit: prompt && may('edit') && 0.7,
    confirm: run.confirmation && 3,
    dismiss: run.confirmation && 2,
    switchBranch: forked && 0.5,
    sendQueued: queue[0]?.held && 4,
  });
  const text = `${dice.pick(PROMPTS)} (${step})`;
  const messageId = type === 'switchBranch' ? dice.pick(forked.branches) : prompt?.id;
  if (type === 'approve') day.approved.add(run.blocker.toolCallId);
  if (type === 'regenerate') day.repeatable.add(textsOf([prompt])[0]);
  // The answer may reach another question than the one that this device shows.
  if (type === 'confirm') day.confirmedAt.push(day.requests.length);
  // A device that is cut off cannot say where the text ends, so it shows the server's once it is back.
  if (type === 'stop' && connection.status !== 'reconnecting')
    day.screens.get(session).push(session.getSnapshot(), 'stop');
  void session.dispatch({ type, text, messageId, toolCallId: run.blocker?.toolCallId, id: queue[0]?.id });
  return type === 'send' ? text : [];
}

async function playDay(t, seed) {
  const [users, fate] = [createDice(seed, 'users'), createDice(seed, 'fate')];
  const day = newDay();
  const effect = ({ to }, { toolCallId }) => day.ran.push({ id: toolCallId, prompt: to }) && setTimeout(60, 'done');
  const onBody = ({ messages }) => day.requests.push({ messages, callsBefore: day.ran.length });
  const servers = cluster(t, createDice(seed, 'network'), { execute: effect, onBody });
  const options = { fetch: servers.fetch, threadId: 't', tools: { locate: { risk: 'reversible', run: effect } } };
  const open = () => device(t, 'http://localhost/api/chat', options);
  const devices = await Promise.all([open(), open(), open()]);
  for (const { session } of devices) {
    day.screens.set(session, []);
    session.subscribe(() => day.screens.get(session).push(session.getSnapshot()));
  }

  servers.isStormy = true;
  const sent = [];
  for (let step = 0; step < STEPS; step++) {
    if (fate.chance(0.06)) servers.freeze(fate.between(0, 2), fate.between(50, 3 * LEASE_MS));
    if (fate.chance(0.06)) servers.kill(fate.between(0, 2));
    sent.push(...[act(day, users, users.pick(devices), step)].flat());
    await setTimeout(users.between(0, 250));
  }
  await servers.calm();
  await comeToRest(devices);

  // Whatever has happened, the thread goes on. A loaded machine can still cost a server its lease, so it may take tries.
  const [first] = devices;
  await until(async () => {
    await first.session.send('At last');
    await comeToRest(devices);
    return texts(first).at(-1) === 'Answer to At last';
  });
  const { messages, queue } = first.session.getSnapshot();
  for (const { session } of [...devices, await open()]) {
    await becomes(
      () => {
        session.switchBranch(messages.at(-1).id);
        return session.getSnapshot().messages.map(({ id }) => id);
      },
      messages.map(({ id }) => id),
    );
    await becomes(() => session.getSnapshot().messages, first.session.getSnapshot().messages);
  }
  const { nodes } = JSON.parse(await first.threads.export('t'));
  const kept = [...nodes, ...queue].map(({ text }) => text);
  assert.deepEqual(kept.filter((text) => sent.includes(text)).sort(), sent.sort());
  checkDay(day);
  t.diagnostic(`${day.requests.length} requests, ${day.ran.length} effects`);
}

async function comeToRest(devices) {
  // A device's actions go in order, so none is on its way once this one, which begins nothing, has been answered.
  await Promise.all(devices.map(({ session }) => session.dispatch({ type: 'dismiss' })));
  const isOpen = ({ status, outcomeUnknown }) => status === 'running' || (status === 'cancelling' && !outcomeUnknown);
  const stateOf = ({ session }) => {
    const { queue, run, connection } = session.getSnapshot();
    return JSON.stringify([queue.filter(({ held }) => !held), run.status, run.id, connection]);
  };
  const isAtRest = (each) =>
    !runOf(each).working &&
    !callsOf(each).some(isOpen) &&
    each.session.getSnapshot().queue.every(({ held }) => held || runOf(each).blocker) &&
    problemsOf(each).every((code) => code === 'refused');
  await until(
    () => new Set(devices.map(stateOf)).size === 1 && devices.every(isAtRest),
    () => devices.map(({ session }) => JSON.stringify(session.getSnapshot())).join('\n'),
  );
}

test('no rule is broken, no message is lost or doubled, and every device ends the same', { concurrency: 4 }, (t) => {
  const first = Number(process.env.SEED ?? 0);
  const seeds = Array.from({ length: Number(process.env.SEEDS ?? 4) }, (_, index) => first + index);
  return Promise.all(seeds.map((seed) => t.test(`seed ${seed}`, (t) => playDay(t, seed))));
});
