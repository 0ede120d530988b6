import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createSession } from 'runglass';
import { createScriptedBackend } from 'runglass/testing';
import { until } from '../support/waiting.mjs';

async function answered(t, options = () => ({})) {
  const backend = createScriptedBackend({ pace: 0 });
  const session = createSession({ ...backend.sessionOptions(), ...options(backend) });
  t.after(session.dispose);
  await session.send('no-results');
  return { backend, session, answer: () => session.getSnapshot().messages.at(-1) };
}

test('regenerating reports the answer that it replaces, unless the page wants thumbs alone', async (t) => {
  for (const [implicitFeedback, types] of [
    [undefined, ['regenerate', 'thumb']],
    [[], ['thumb']],
  ]) {
    const { backend, session, answer } = await answered(t, () => ({ implicitFeedback }));
    const first = answer();
    await session.regenerate();
    session.giveFeedback(first.id, { type: 'thumb', value: 'down' });
    await until(() => backend.feedback.some(({ type }) => type === 'thumb'));
    assert.deepEqual(
      backend.feedback.map(({ type, trace_id, message_id }) => [type, trace_id, message_id]),
      types.map((type) => [type, first.traceId, first.id]),
    );
  }
});

test("nothing is sent without the backend's ids", async (t) => {
  const sent = [];
  const { session, answer } = await answered(t, () => ({
    feedback: (event) => sent.push(event),
    fetch: async () => new Response('data: {"type":"start","messageId":"m"}\n\ndata: {"type":"finish"}\n\n'),
  }));
  session.giveFeedback(answer().id, { type: 'thumb', value: 'up' });
  await session.regenerate();
  assert.deepEqual(sent, []);
});

test('an event whose reply is lost goes again, and is stored once', async (t) => {
  let tries = 0;
  const { backend, session, answer } = await answered(t, (backend) => ({
    async fetch(url, init) {
      const response = await backend.fetch(url, init);
      if (url.endsWith('feedback') && ++tries === 1) throw new TypeError('fetch failed');
      return response;
    },
  }));
  session.giveFeedback(answer().id, { type: 'thumb', value: 'down' });
  await until(() => answer().feedback.status === 'failed');
  await until(() => answer().feedback.status === 'sent');
  assert.deepEqual([tries, backend.feedback.length], [2, 1]);
});

test('an event that the server calls invalid is not sent again', async (t) => {
  const { backend, session, answer } = await answered(t);
  session.giveFeedback(answer().id, { type: 'x'.repeat(300), value: 1 });
  await until(() => backend.requests.at(-1).status === 400);
  await backend.idle();
  session.giveFeedback(answer().id, { type: 'thumb', value: 'up' });
  await until(() => answer().feedback.status === 'sent');
  assert.deepEqual(
    backend.requests.slice(1).map(({ status }) => status),
    [400, 200],
  );
});
