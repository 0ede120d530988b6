// The kit around the real `streamText`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../support/waiting.mjs';
import { approving, caller, latch, prompt } from './support/http.mjs';
import { mockRoute } from './support/mock-route.mjs';
import { officialClients } from './support/official-clients.mjs';

const messages = [prompt('Send it')];

test('the official client reads a wrapped route, through a signed approval', async (t) => {
  const execute = t.mock.fn(() => 'sent');
  const route = mockRoute({ execute, approval: true });
  const client = officialClients['ai-sdk']((...args) => route.fetch(new Request(...args)));
  await client.send('Send it');
  assert.equal(execute.mock.callCount(), 0);
  await client.decide(true);
  assert.match(client.text(), /Done\./);
  assert.equal(execute.mock.callCount(), 1);
});

test('a signed approval that is posted twice sends one email', async (t) => {
  const execute = t.mock.fn(() => 'sent');
  const app = caller(mockRoute({ execute, approval: true }));
  const { approvalId, signature } = (await (await app.run({ messages })).read()).find((event) => event.signature);
  const approved = approving({ id: approvalId, signature, input: { to: 'team0@example.com' } });
  for (const runId of ['r2', 'r3']) {
    const events = await (await app.run({ runId, messages: approved })).read();
    assert.equal(events.find(({ type }) => type === 'tool-output-available').output, 'sent');
    assert.equal(await app.status({ runId }), 'completed');
  }
  assert.equal(execute.mock.callCount(), 1);
});

/** As a transform that smooths or moderates the stream does, it lets the tools get ahead of their events. */
async function* lagging(stream) {
  const events = [];
  for await (const event of stream) events.push(event);
  yield* events;
}

for (const pipe of [undefined, lagging]) {
  test(`steps that reuse a call id each run, and are found by step${pipe ? ', though the stream lags' : ''}`, async () => {
    const app = caller(mockRoute({ execute: ({ to }) => to, emails: 3, pipe }));
    await (await app.run({ messages })).read();
    const { operations } = await app.cancel();
    assert.deepEqual(
      operations.map(({ step, output }) => [step, output]),
      [0, 1, 2].map((step) => [step, `team${step}@example.com`]),
    );
    assert.equal((await app.lookup({ runId: 'r', step: 1, toolCallId: 'c' })).output, 'team1@example.com');
  });
}

for (const kind of ['function', 'generator']) {
  test(`a stop in the middle of a ${kind} that ignores its signal reports what it then did`, async () => {
    const [started, done] = [latch(), latch()];
    const work = () => {
      started.open();
      return done;
    };
    async function* generator() {
      yield 'sending';
      yield work();
    }
    const app = caller(mockRoute({ execute: kind === 'function' ? work : generator }));
    const stream = await app.run({ messages });
    await started;
    if (kind === 'generator') assert.equal((await stream.read((event) => event.preliminary)).at(-1).output, 'sending');
    assert.equal((await app.cancel()).operations[0].status, 'running');
    assert.equal((await stream.read()).at(-1).type, 'abort');

    done.open('sent');
    await until(async () => (await app.status()) !== 'running');
    assert.equal((await app.lookup({ toolCallId: 'c' })).output, 'sent');
  });
}
