// What the kit keeps for the reviewer.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memoryStore } from 'runglass/server';
import { Traces } from '../../web/server/traces.ts';

function countingStore() {
  const store = memoryStore();
  const counting = { written: 0, logs: {} };
  counting.open = (kind, options) => {
    const logs = store.open(kind, options);
    counting.logs[kind] = logs;
    function append(id, records) {
      counting.written += records.join('').length;
      return logs.append(id, records);
    }
    return { read: (...asked) => logs.read(...asked), append };
  };
  return counting;
}

const message = (id, role, text = id) => ({ id, role, parts: [{ type: 'text', text }] });

function record(traces, traceId, messages) {
  const records = [JSON.stringify({ type: 'start', messageMetadata: { traceId } })];
  const address = { owner: 'sample', threadId: 't', runId: traceId };
  return traces.record({ ...address, protocol: 'ai-sdk', body: { messages }, records, startedAt: new Date() });
}

const messagesOf = async (traces, traceId) => (await traces.read(traceId))[0].request.messages;

test('traces grow with the content, and each has the conversation up to its turn', async () => {
  const store = countingStore();
  const traces = new Traces(store, Infinity);
  const messages = [];
  for (let turn = 0; turn < 100; turn++) {
    messages.push(message(`q${turn}`, 'user'));
    await record(traces, `trace${turn}`, [...messages]);
    messages.push(message(`a${turn}`, 'assistant', 'word '.repeat(2000)));
  }
  assert.ok(store.written < 1.1 * JSON.stringify(messages).length, `${store.written} characters were written`);
  for (const turn of [0, 50, 99]) {
    assert.deepEqual(await messagesOf(traces, `trace${turn}`), messages.slice(0, 2 * turn + 1));
  }
});

test('branches that are traced at once each keep their own messages', async () => {
  const traces = new Traces(memoryStore(), Infinity);
  const branches = ['one', 'two', 'three'].map((name) => [
    message('q', 'user'),
    message('a', 'assistant', name),
    message(`after ${name}`, 'user'),
  ]);
  await Promise.all(branches.map((messages, index) => record(traces, `trace${index}`, messages)));
  assert.deepEqual(await Promise.all(branches.map((_, index) => messagesOf(traces, `trace${index}`))), branches);
});

test("a trace whose messages have expired is not given a later conversation's", async () => {
  const store = countingStore();
  const traces = new Traces(store, Infinity);
  await record(traces, 'old', [message('old', 'user')]);
  await store.logs.histories.delete('["sample","t"]');
  await record(traces, 'new', [message('new', 'user')]);
  assert.deepEqual([await messagesOf(traces, 'old'), await messagesOf(traces, 'new')], [[], [message('new', 'user')]]);
});

test('a trace that 0.1.0 stored reads whole', async () => {
  const store = countingStore();
  const traces = new Traces(store, Infinity);
  const run = {
    protocol: 'ai-sdk',
    request: { messages: [message('q', 'user')] },
    events: [{ type: 'start', messageMetadata: { traceId: 'old' } }],
  };
  await store.logs.transcripts.append('["sample","t","q"]', [JSON.stringify(run)]);
  await store.logs.traces.append('old', ['["sample","t","q"]']);
  assert.deepEqual(await traces.read('old'), [run]);
});

test('a run that goes on with a turn is kept, however soon after the first it ends', async () => {
  const traces = new Traces(memoryStore(), Infinity);
  const asked = [message('q', 'user')];
  await Promise.all([record(traces, 'first', asked), record(traces, 'next', [...asked, message('a', 'assistant')])]);
  assert.equal((await traces.read('next')).length, 2);
});
