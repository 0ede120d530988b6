// Real server processes that die, freeze, or last for one response.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, before, test } from 'node:test';
import { startPostgres } from '../../tools/backend/postgres.ts';
import { becomes, until } from '../support/waiting.mjs';
import { fleet } from './fleet.mjs';
import { callsOf, device, problemsOf, reaches, runOf, texts } from './support.mjs';

let postgres;
before(async () => {
  postgres = await startPostgres();
});
after(() => postgres.kill());

const deviceOf = (t, server, settings) =>
  device(t, '/api/chat', { ...settings, fetch: (_, init) => fetch(server().url, init) });

test('on files, a restart keeps an open approval, and a tool that its death cut off never runs again', async (t) => {
  const { start, emails } = fleet(t);
  let [server, second, third] = await Promise.all([start(), start(), start()]);
  const one = await deviceOf(t, () => server);
  await one.session.send('call send_email forever');
  await server.kill();
  server = second;
  const approved = one.session.approve(runOf(one).blocker.toolCallId);
  await until(() => emails().length === 1);
  await server.kill();
  server = third;
  await approved;
  await until(() => callsOf(one)[0].outcomeUnknown);
  assert.equal(runOf(one).status, 'error');
  await one.session.send('next');
  assert.deepEqual([texts(one).at(-1), emails().length, problemsOf(one)], ['Answer to next', 1, []]);
});

test('a frozen server is taken over, and once it is back it writes nothing stale and serves again', async (t) => {
  const { start } = fleet(t, { database: postgres.pooled });
  const [first, second] = await Promise.all([start(), start()]);
  const one = await deviceOf(t, () => first);
  const other = await deviceOf(t, () => second, { threadId: one.id });
  void one.session.send(`slow${' word'.repeat(500)}`);
  await until(() => texts(other)[1]?.includes('word'));
  first.child.kill('SIGSTOP');
  await reaches(other, 'error');
  await other.session.send('meanwhile');
  const before = texts(other);
  assert.equal(before.at(-1), 'Answer to meanwhile');
  first.child.kill('SIGCONT');
  await becomes(() => texts(one), before);
  await one.session.send('after');
  for (const each of [one, other, await deviceOf(t, () => first, { threadId: one.id })]) {
    await becomes(() => texts(each), [...before, 'after', 'Answer to after']);
  }
});

test('where each process ends after one response and its waitUntil, a turn with an approval runs whole', async (t) => {
  const { start, emails } = fleet(t, { database: postgres.pooled, serverless: true });
  const servers = await Promise.all([start(), start(), start({ serverless: false })]);
  const headers = { 'content-type': 'application/json', 'x-user': 'eve' };
  async function invoke(body) {
    const { url, child } = servers.pop();
    const exited = once(child, 'exit');
    const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify({ threadId: 't', ...body }) });
    assert.equal(response.status, 200);
    await response.text();
    await exited;
  }
  const reader = servers.pop();
  const viewer = await deviceOf(t, () => reader, { user: 'eve', threadId: 't' });
  await invoke({ op: 'act', actionId: '1', action: { type: 'send', text: 'call send_email' } });
  await reaches(viewer, 'awaiting_approval');
  await invoke({ op: 'act', actionId: '2', action: { type: 'approve', toolCallId: runOf(viewer).blocker.toolCallId } });
  await reaches(viewer, 'done');
  assert.deepEqual([texts(viewer), emails().length], [['call send_email', 'Answer to call send_email'], 1]);
});
