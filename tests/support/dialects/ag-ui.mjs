import assert from 'node:assert/strict';
import { RunAgentInputSchema } from '@ag-ui/core/schemas';
import { frame } from '../wire.mjs';
import { Speaker, spelled, transcript } from './speaker.mjs';

class AgUi extends Speaker {
  #made = 0;
  #thought;
  #name = () => `${this.id}-${++this.#made}`;
  #end = (outcome) => ({ type: 'RUN_FINISHED', threadId: 't', runId: `run-${this.id}`, outcome });

  begin(id) {
    this.#made = 0;
    this.message = id;
    return { type: 'RUN_STARTED', threadId: 't', runId: `run-${id}` };
  }
  step() {
    this.message = this.#name();
    return [];
  }
  openText = () => ({ type: 'TEXT_MESSAGE_START', messageId: this.message, role: 'assistant' });
  text = (delta) => ({ type: 'TEXT_MESSAGE_CONTENT', messageId: this.message, delta });
  endText = () => ({ type: 'TEXT_MESSAGE_END', messageId: this.message });
  openReasoning() {
    this.#thought = this.#name();
    return { type: 'REASONING_MESSAGE_START', messageId: this.#thought, role: 'reasoning' };
  }
  reasoning = (delta) => ({ type: 'REASONING_MESSAGE_CONTENT', messageId: this.#thought, delta });
  endReasoning = (encryptedValue) => [
    { type: 'REASONING_MESSAGE_END', messageId: this.#thought },
    { type: 'REASONING_ENCRYPTED_VALUE', subtype: 'message', entityId: this.#thought, encryptedValue },
  ];
  beginCall = (toolCallId, toolCallName) => ({
    type: 'TOOL_CALL_START',
    toolCallId,
    toolCallName,
    parentMessageId: this.message,
  });
  addArgs = (toolCallId, delta) => ({ type: 'TOOL_CALL_ARGS', toolCallId, delta });
  endCall = (toolCallId) => ({ type: 'TOOL_CALL_END', toolCallId });
  result = (toolCallId, output) => ({
    type: 'TOOL_CALL_RESULT',
    messageId: this.#name(),
    toolCallId,
    content: spelled(output),
  });
  ask = (ids, more) =>
    this.#end({
      type: 'interrupt',
      interrupts: ids.map((id) => ({ id: `a-${id}`, reason: 'tool_call', toolCallId: id, ...more })),
    });
  finish = () => this.#end();
  userText = (delta) => ({ type: 'TEXT_MESSAGE_CHUNK', messageId: this.#name(), role: 'user', delta });
  unknown = () => ({ type: 'NOVEL' });
  fail = (message) => ({ type: 'RUN_ERROR', message });
  cancelled = () => this.#end({ type: 'cancelled' });
}

function history(body) {
  const { messages, resume = [] } = RunAgentInputSchema.parse(body);
  assert.equal(new Set(messages.map(({ id }) => id)).size, messages.length, 'two messages share an id');
  const entries = messages.flatMap(({ role, content, toolCalls = [], toolCallId }) => {
    if (role === 'tool') return { kind: 'result', id: toolCallId, text: spelled(content) };
    if (role !== 'assistant') return { kind: role, text: spelled(content) };
    const calls = toolCalls.map(({ id, function: call }) => ({ kind: 'call', id, text: call.arguments }));
    return content || calls.length === 0 ? [{ kind: 'text', text: content }, ...calls] : calls;
  });
  for (const { interruptId, status, payload } of resume) {
    const id = interruptId.replace(/^(a-|approval_)/, '');
    if (status === 'resolved')
      entries.push({ kind: payload.approved ? 'approved' : 'denied', id, text: payload.reason });
  }
  return transcript(entries);
}

export default {
  speaker: () => new AgUi(),
  frame: (event, id) => frame(event, { id }),
  history,
  traits: [
    'sendsHistory',
    'namesMessages',
    'pageCalls',
    'rejoins',
    'rejoinsMidPart',
    'batchesDecisions',
    'signsReasoning',
    'argsByDeltas',
  ],
};
