// `onFinish`, `onError` and timings, for a session of the page's own and for one that a server leads.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createSession } from 'runglass';
import { createAgentServer, memoryStore } from 'runglass/server';
import { createScriptedBackend } from 'runglass/testing';
import { createThreads } from 'runglass/threads';
import { becomes, until } from '../support/waiting.mjs';

function listening() {
  const heard = [];
  return {
    heard,
    onError: ({ code }) => heard.push(code),
    onFinish: ({ status, message }) => heard.push(`${status}: ${message?.parts.at(-1).text}`),
  };
}

const saying = (text) => [
  { type: 'start' },
  { type: 'text-start', id: '0' },
  { type: 'text-delta', id: '0', delta: text },
];
const ending = [{ type: 'text-end', id: '0' }, { type: 'finish' }];

async function* echo({ body, signal }) {
  const { text } = body.messages.at(-1).parts[0];
  yield* saying(text);
  if (text === 'hang') await new Promise((resolve) => signal.addEventListener('abort', resolve));
  else yield* text === 'fail' ? [{ type: 'error', errorText: 'Overloaded' }] : ending;
}

const homes = {
  page(t, options) {
    const session = createSession({ ...options, transport: echo });
    t.after(session.dispose);
    return session;
  },
  server(t, options) {
    const kit = createAgentServer({ store: memoryStore(), owner: () => 'user', run: echo });
    const fetch = (url, init) => kit.fetch(new Request(url, init));
    const threads = createThreads({ server: 'http://localhost/api/chat', session: { ...options, fetch } });
    t.after(threads.dispose);
    return threads.create();
  },
};

for (const [name, open] of Object.entries(homes)) {
  test(`each turn ends once, queued, failed or stopped (${name})`, async (t) => {
    const { heard, ...options } = listening();
    const session = open(t, options);
    await Promise.all([session.send('one'), session.send('two')]);
    await becomes(() => heard, ['done: one', 'done: two']);
    await session.send('fail');
    const { code } = session.getSnapshot().run.error;
    void session.send('hang');
    await until(() => session.getSnapshot().messages[7]?.parts[0]?.text === 'hang');
    session.stop();
    await becomes(() => heard.slice(2), [code, 'error: fail', 'interrupted: hang']);
  });
}

test('timings tell the wait for the first content from the wait for the user', async (t) => {
  t.mock.timers.enable({ apis: ['Date'], now: 1000 });
  const { heard, ...options } = listening();
  const backend = createScriptedBackend({ pace: 0 });
  const session = createSession({ ...backend.sessionOptions(), ...options });
  t.after(session.dispose);
  assert.equal(session.getTimings(), undefined);
  const sent = session.send('full-flow');
  t.mock.timers.tick(200);
  await sent;
  assert.deepEqual([session.getTimings(), heard], [{ startedAt: 1000, firstContentMs: 200, waitedMs: 0 }, []]);
  t.mock.timers.tick(5000);
  const approved = session.approve(session.getSnapshot().run.blocker.toolCallId);
  t.mock.timers.tick(30);
  await approved;
  assert.deepEqual(session.getTimings(), { startedAt: 1000, firstContentMs: 200, waitedMs: 5000, totalMs: 5230 });
  assert.equal(heard.length, 1);
});
