// What a request tells the model, as the protocol's official package reads it. It throws if the request is not valid.
import assert from 'node:assert/strict';
import { RunAgentInputSchema } from '@ag-ui/core/schemas';
import { convertToModelMessages, validateUIMessages } from 'ai';
import { spelled } from './wire.mjs';

/** Checks what every provider asks of a history, and gives it as lines. */
function transcript(entries) {
  const open = new Set();
  for (const { kind, id, text } of entries) {
    if (kind === 'call') {
      assert.ok(!open.has(id), `${id} is called twice in one step`);
      open.add(id);
      JSON.parse(text);
    } else if (['result', 'approved', 'denied'].includes(kind)) {
      assert.ok(open.delete(id), `${id} has an outcome that is not right after its call`);
    } else {
      if (kind === 'user') assert.deepEqual([...open], [], 'a call has no outcome');
      if (kind !== 'reasoning') assert.ok(text, 'a message is empty');
    }
  }
  assert.deepEqual([...open], [], 'a call has no outcome');
  return entries.map(({ kind, id, text }) => `${kind}${id ? ` ${id}` : ''}${text ? `: ${text}` : ''}`);
}

/** As the SDK's own server reads it. */
async function aiSdk({ messages }) {
  const converted = await convertToModelMessages(await validateUIMessages({ messages }));
  const parts = converted.flatMap(({ role, content }) => [content].flat().map((part) => ({ role, ...part })));
  const entries = parts.flatMap(({ role, type, text, toolCallId: id, input, output, ...approval }, index) => {
    if (type === 'text') return { kind: role === 'assistant' ? 'text' : role, text };
    if (type === 'reasoning') return { kind: type, text };
    if (type === 'tool-call') return { kind: 'call', id, text: JSON.stringify(input) };
    if (type === 'tool-result') return { kind: 'result', id, text: spelled(output.value ?? output.reason) };
    if (type !== 'tool-approval-response') return [];
    const asked = parts.findLast(({ approvalId, toolCallId }) => toolCallId && approvalId === approval.approvalId);
    const next = parts[index + 1];
    if (next?.type === 'tool-result' && next.toolCallId === asked.toolCallId) return [];
    return { kind: approval.approved ? 'approved' : 'denied', id: asked.toolCallId, text: approval.reason };
  });
  return transcript(entries);
}

function agUi(body) {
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

export const historyIn = { 'ai-sdk': aiSdk, 'ag-ui': agUi };
