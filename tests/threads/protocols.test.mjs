// What a decoder knows halfway through a response is in no record, and must still outlast a reload.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { conversation, sse } from './conversation.mjs';

const RECORDED = '../shared/data/recorded';
const skip = !existsSync(RECORDED) && `${RECORDED} is absent`;
const content = ({ messages, run, connection }) => [run.status, connection, messages.map(({ parts }) => parts)];
const effect = (effects, type) => effects.find((each) => each.type === type);

function begin(options, headers) {
  const thread = conversation(options);
  thread.lead();
  thread.dispatch({ type: 'send', text: 'Go' });
  thread.dispatch({ type: 'response', status: 200, headers });
  return thread;
}

function reloaded(thread, options) {
  thread.keep();
  const after = conversation(options, thread.entries);
  return [after, after.lead()];
}

for (const [protocol, file] of [
  ['anthropic', 'anthropic-mcp.1.chunks.txt'],
  ['openai-chat', 'deepseek-tool-call.chunks.txt'],
  ['openai-responses', 'azure-tool-call.1.chunks.txt'],
]) {
  test(`${protocol}: a reload after any event of ${file} ends the same`, { skip }, () => {
    const options = { protocol, resume: true };
    const lines = readFileSync(`${RECORDED}/${protocol}/${file}`, 'utf8').trim().split('\n');
    const events = lines.map((line, index) => `id: ${index}\ndata: ${line}\n\n`);
    const unbroken = begin(options);
    unbroken.feed(Buffer.from(events.join('')));
    for (let cut = 1; cut < events.length - 2; cut++) {
      const before = begin(options);
      before.feed(Buffer.from(events.slice(0, cut).join('')));
      const [after, effects] = reloaded(before, options);
      after.feed(Buffer.from(events.slice(cut).join('')), effect(effects, 'resume').id);
      assert.deepEqual(content(after.getSnapshot()), content(unbroken.getSnapshot()), `cut ${cut}`);
    }
  });
}

test('anthropic: a call from a code container is answered in that container after a reload', () => {
  const options = { protocol: 'anthropic' };
  const before = begin(options);
  const caller = { type: 'code_execution_20250825', tool_id: 's1' };
  const content = [
    { type: 'server_tool_use', id: 's1', name: 'code_execution', input: {} },
    { type: 'tool_use', id: 'c1', name: 'pick', input: {}, caller },
  ];
  before.feed(
    sse(
      { type: 'message_start', message: { id: 'm', content } },
      { type: 'message_delta', delta: { stop_reason: 'tool_use', container: { id: 'box' } } },
      { type: 'message_stop' },
    ),
  );
  before.end();
  const [after] = reloaded(before, options);
  const { body } = effect(after.dispatch({ type: 'respond', toolCallId: 'c1', output: 'Monday' }), 'fetch');
  assert.deepEqual([body.container, body.messages[1].content], ['box', content]);
});

test('native: the sequence goes on after a reload at an approval', () => {
  const options = { protocol: 'native' };
  const before = begin(options);
  before.feed(
    sse(
      { type: 'token', text: 'May I?', runId: 'r', sequence: 1 },
      { type: 'approval_required', approvalId: 'a', scope: ['send'], runId: 'r', sequence: 2 },
    ),
  );
  before.end();
  const [after] = reloaded(before, options);
  const { toolCallId } = after.getSnapshot().run.blocker;
  const { id, body, once } = effect(after.dispatch({ type: 'approve', toolCallId }), 'fetch');
  assert.deepEqual([body.runId, body.approvalId, once], ['r', 'a', true]);
  after.feed(sse({ type: 'token', text: 'Sent.', runId: 'r', sequence: 3 }, { type: 'done', sequence: 4 }), id);
  assert.equal(after.getSnapshot().run.status, 'done');
});

test('native: an approval on a stream that was still open outlasts a reload with no way to resume', () => {
  const options = { protocol: 'native' };
  const before = begin(options);
  before.feed(sse({ type: 'approval_required', approvalId: 'a', scope: ['send'], runId: 'r', sequence: 1 }));
  assert.equal(reloaded(before, options)[0].getSnapshot().run.status, 'awaiting_approval');
});

test('langgraph: the run that the headers named is rejoined after a reload', () => {
  const options = { protocol: 'langgraph' };
  const before = begin(options, { 'content-location': '/threads/t/runs/r1' });
  before.feed(Buffer.from('event: metadata\ndata: {"run_id":"r1"}\n\n'));
  assert.match(effect(reloaded(before, options)[1], 'resume').path, /runs\/r1\/stream/);
});
