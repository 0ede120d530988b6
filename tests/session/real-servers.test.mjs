// Sessions against unchanged servers of the official packages, over real HTTP.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { HttpAgent } from '@ag-ui/client';
import { Chat } from '@ai-sdk/react';
import { DefaultChatTransport } from 'ai';
import { createSession } from 'runglass';
import { pending } from '../support/chat.mjs';
import { proposal, serve } from '../support/real-servers.mjs';
import { assertHonest, partsOf, textOf } from '../support/snapshot.mjs';

const tools = { locate: { risk: 'read', run: () => 'Oslo' } };
const edited = { to: 'lead@example.com' };

const flows = {
  'an answer': { prompt: 'Hello', heard: /Done\./ },
  approve: { act: (session) => session.approve('a'), status: 'completed', sent: [proposal], heard: /receipt/ },
  reject: { act: (session) => session.reject('a', 'Not yet'), status: 'rejected', heard: /user declined.*Not yet/ },
  'a message in place of a decision': {
    act: (session) => session.send('No'),
    status: 'rejected',
    heard: /user declined/,
  },
  "a page tool's result": { prompt: 'locate', status: 'completed', heard: /Oslo/ },
};
const editedApproval = {
  'ai-sdk': { status: 'rejected', heard: /user declined.*lead@example\.com/ },
  'ag-ui': { status: 'completed', sent: [edited], heard: /lead@example\.com/ },
};

async function assertNextTurnIsAccepted(server, session, heard) {
  await session.send('Thanks');
  assert.deepEqual(
    [server.faults, session.getSnapshot().run.status, session.getSnapshot().diagnostics],
    [[], 'done', []],
  );
  assert.match(server.heard.at(-1), heard);
  assertHonest(session.getSnapshot());
}

for (const protocol of ['ai-sdk', 'ag-ui']) {
  const edit = { act: (session) => session.approve('a', { input: edited }), ...editedApproval[protocol] };
  for (const [name, flow] of Object.entries({ ...flows, 'approve with an edit': edit })) {
    test(`${name}, and a following turn (${protocol})`, async (t) => {
      const sent = [];
      const server = await serve(t, protocol, (input) => sent.push(input) && 'receipt');
      const session = createSession({ protocol, url: server.url, tools });
      await session.send(flow.prompt ?? 'send_email');
      await flow.act?.(session);
      const snapshot = session.getSnapshot();
      assert.deepEqual([textOf(snapshot), partsOf(snapshot, 'tool')[0]?.status], ['Done.', flow.status]);
      await assertNextTurnIsAccepted(server, session, flow.heard);
      assert.deepEqual(sent, flow.sent ?? []);
    });
  }

  test(`Stop in the middle of a tool, and a following turn (${protocol})`, async (t) => {
    const server = await serve(t, protocol, pending);
    const session = createSession({ protocol, url: server.url });
    session.send('slow');
    while (session.getSnapshot().run.status !== 'running_tool') await setImmediate();
    session.stop();
    assert.equal(partsOf(session.getSnapshot())[0].outcomeUnknown, true);
    await assertNextTurnIsAccepted(server, session, /outcome unknown/);
  });
}

/** Ids that a client makes up are numbered in the order in which they first come. */
function comparable(bodies) {
  const ids = [];
  const rename = (id) => (/^(m\d+|a|a-.*|t)$/.test(id) ? id : ids.includes(id) ? ids.indexOf(id) : ids.push(id) - 1);
  const replace = (key, value) =>
    ['id', 'messageId', 'runId'].includes(key) ? rename(value) : key === 'signature' ? typeof value : value;
  return JSON.parse(JSON.stringify(bodies, replace));
}

test("our requests are the AI SDK Chat's own", async (t) => {
  const server = await serve(t, 'ai-sdk', () => 'receipt');
  const chat = new Chat({ id: 't', transport: new DefaultChatTransport({ api: server.url }) });
  await chat.sendMessage({ text: 'Hello' });
  await chat.regenerate({ messageId: chat.lastMessage.id });
  await chat.sendMessage({ text: 'locate', messageId: chat.messages[0].id });
  await chat.addToolOutput({ tool: 'locate', toolCallId: 'a', output: 'Oslo' });
  await chat.sendMessage();
  await chat.sendMessage({ text: 'send_email' });
  await chat.addToolApprovalResponse({ id: chat.lastMessage.parts.at(-1).approval.id, approved: true });
  await chat.sendMessage();
  await chat.sendMessage({ text: 'Thanks' });

  const other = await serve(t, 'ai-sdk', () => 'receipt');
  const session = createSession({ url: other.url, threadId: 't', tools });
  const last = (list) => list.at(-1).id;
  await session.send('Hello');
  await session.regenerate(last(session.getSnapshot().messages));
  await session.edit(session.getSnapshot().messages[0].id, 'locate');
  await session.send('send_email');
  await session.approve(last(partsOf(session.getSnapshot(), 'tool')));
  await session.send('Thanks');
  assert.deepEqual(comparable(other.bodies), comparable(server.bodies));
});

test("our requests are the AG-UI HttpAgent's own", async (t) => {
  const server = await serve(t, 'ag-ui', () => 'receipt');
  const agent = new HttpAgent({ url: server.url, threadId: 't' });
  const send = (content) => {
    agent.addMessage({ id: content, role: 'user', content });
    return agent.runAgent();
  };
  await send('Hello');
  await send('send_email');
  await agent.runAgent({ resume: [{ interruptId: 'a-a', status: 'resolved', payload: { approved: true } }] });
  await send('Thanks');

  const other = await serve(t, 'ag-ui', () => 'receipt');
  const session = createSession({ protocol: 'ag-ui', url: other.url, threadId: 't' });
  await session.send('Hello');
  await session.send('send_email');
  await session.approve('a');
  await session.send('Thanks');
  assert.deepEqual(comparable(other.bodies), comparable(server.bodies));
});
