// "Allow for this conversation", with a real AI SDK route on the kit.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileStore } from 'runglass/server';
import { becomes } from '../support/waiting.mjs';
import { callsOf, reaches, runOf, world } from './support.mjs';

const tools = { send_email: { allowForConversation: true } };

async function allowed(t) {
  const server = await world(t);
  const one = await server.device({ tools });
  await one.session.send('call send_email 1');
  await one.session.approve(runOf(one).blocker.toolCallId, { forConversation: true });
  await reaches(one, 'done');
  return { server, one };
}

test('it holds on another device and another server, never for a repeat, and until it is taken back', async (t) => {
  const { server, one } = await allowed(t);
  const restarted = await world(t, { store: fileStore(server.folder) });
  one.threads.dispose();
  const other = await restarted.device({ tools, threadId: one.id });
  assert.deepEqual(runOf(other).allowedTools, [{ name: 'send_email' }]);
  await other.session.send('call send_email 2');
  await reaches(other, 'done');
  assert.deepEqual([restarted.emails, callsOf(other)[1].approval.byAllowance], [['call send_email 2'], true]);

  await other.session.send('call send_email 2');
  await becomes(() => callsOf(other)[2]?.approval?.asksAgain, true);
  await other.session.reject(runOf(other).blocker.toolCallId);
  await reaches(other, 'done');
  other.session.revoke('send_email');
  await other.session.send('call send_email 3');
  await reaches(other, 'awaiting_approval');
  assert.deepEqual([restarted.emails.length, runOf(other).allowedTools], [1, undefined]);
});

test('it does not come with an imported thread', async (t) => {
  const { one } = await allowed(t);
  const elsewhere = await world(t);
  const other = await elsewhere.device({ tools });
  await other.threads.open(await other.threads.import(await one.threads.export(one.id)));
  other.session = other.threads.getSnapshot().session;
  await becomes(() => callsOf(other).length, 1);
  await other.session.send('call send_email 2');
  await reaches(other, 'awaiting_approval');
  assert.deepEqual([elsewhere.emails, runOf(other).allowedTools], [[], undefined]);
});
