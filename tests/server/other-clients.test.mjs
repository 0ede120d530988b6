// useChat and AG-UI's own client cannot read a 409. A new message is always a way on, with the truth in its history.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HttpAgent } from '@ag-ui/client';
import { Chat } from '@ai-sdk/react';
import { DefaultChatTransport } from 'ai';
import { jobRoute } from './support/devices.mjs';
import { serve } from './support/http.mjs';

/** What may have become of a call while this client still shows its question, and what the model must then hear. */
const MEANWHILE = {
  'ran elsewhere': [({ other }) => other.decide(true), /receipt 1/],
  'was declined elsewhere': [({ other }) => other.decide(false), /never ran|denied/i],
  'was forgotten by the kit': [({ forget }) => forget(), /outcome unknown/],
};

const clients = {
  'ai-sdk'(fetch, from) {
    const transport = new DefaultChatTransport({ api: 'http://localhost/api/chat', fetch });
    const chat = new Chat({ id: 't', transport, messages: structuredClone(from?.chat.messages) });
    return {
      chat,
      async decide(approved) {
        await chat.addToolApprovalResponse({ id: chat.lastMessage.parts.at(-1).approval.id, approved });
        await chat.sendMessage();
      },
      async send(text) {
        await chat.sendMessage({ text });
        assert.ifError(chat.error);
      },
    };
  },
  'ag-ui'(fetch, from) {
    const agent = from?.agent.clone() ?? new HttpAgent({ url: 'http://localhost/api/chat', threadId: 't', fetch });
    agent.fetch = fetch;
    const answering = (answer) => ({
      resume: agent.pendingInterrupts.map(({ id }) => ({ interruptId: id, ...answer })),
    });
    const quietly = { onRunFailed: () => ({ stopPropagation: true }) };
    return {
      agent,
      decide: (approved) => agent.runAgent(answering({ status: 'resolved', payload: { approved } }), quietly),
      send(content) {
        agent.addMessage({ id: crypto.randomUUID(), role: 'user', content });
        return agent.runAgent(answering({ status: 'cancelled' }));
      },
    };
  },
};

const firstResultIn = (prompt) =>
  JSON.stringify(
    prompt
      .filter(({ role }) => role === 'tool')
      .find((message) => /tool-result|toolCallId/.test(JSON.stringify(message))),
  );

for (const [protocol, open] of Object.entries(clients)) {
  for (const [meanwhile, [happen, truth]] of Object.entries(MEANWHILE)) {
    for (const [answer, approved] of Object.entries({ approves: true, declines: false, ignores: undefined })) {
      test(`${protocol}: a client that ${answer} a call that ${meanwhile} can go on`, async (t) => {
        const jobs = [['send_email', 'ada']];
        const routes = [jobRoute({ protocol, jobs }), jobRoute({ protocol, jobs })];
        const apps = await Promise.all(routes.map(({ servers }) => serve(t, servers[0])));
        let current = 0;
        const viaKit = (_url, init) => fetch(apps[current].url, init);
        const client = open(viaKit);
        await client.send('Do it');
        await happen({ other: open(viaKit, client), forget: () => current++ });
        jobs.pop();
        if (approved !== undefined) await client.decide(approved);
        for (const text of ['Hello?', 'And now?']) {
          await client.send(text);
          const told = routes[current].prompts.at(-1);
          assert.match(JSON.stringify(told.at(-1)), new RegExp(text));
          if (
            text === (meanwhile === 'was declined elsewhere' ? 'And now?' : 'Hello?') ||
            meanwhile === 'ran elsewhere'
          )
            assert.match(firstResultIn(told), truth);
        }
        assert.equal(routes.flatMap(({ effects }) => effects).length, meanwhile === 'ran elsewhere' ? 1 : 0);
      });
    }
  }
}

for (const [protocol, open] of Object.entries(clients)) {
  test(`${protocol}: a client whose run ended on a call of unknown outcome can go on`, async (t) => {
    const jobs = [['create_ticket', 'ops']];
    const work = () => Promise.reject(new DOMException('Too slow.', 'TimeoutError'));
    const { servers, prompts } = jobRoute({ protocol, jobs, work });
    const { url } = await serve(t, servers[0]);
    const client = open((_url, init) => fetch(url, init));
    await client.send('Do it').catch(({ message }) => assert.match(message, /may have happened/));
    jobs.pop();
    await client.send('Hello?');
    assert.match(firstResultIn(prompts.at(-1)), /outcome unknown/);
  });
}
