import { convertToModelMessages, validateUIMessages } from 'ai';
import { frame } from '../wire.mjs';
import { Speaker, spelled, transcript } from './speaker.mjs';

class AiSdk extends Speaker {
  begin = (messageId) => [{ type: 'start', messageId }, { type: 'start-step' }];
  step = () => [{ type: 'finish-step' }, { type: 'start-step' }];
  openText = () => ({ type: 'text-start', id: '0' });
  text = (delta) => ({ type: 'text-delta', id: '0', delta });
  endText = () => ({ type: 'text-end', id: '0' });
  openReasoning = () => ({ type: 'reasoning-start', id: '0' });
  reasoning = (delta) => ({ type: 'reasoning-delta', id: '0', delta });
  endReasoning = (signature) => ({ type: 'reasoning-end', id: '0', providerMetadata: { sample: { signature } } });
  beginCall = (toolCallId, toolName) => ({ type: 'tool-input-start', toolCallId, toolName });
  addArgs = (toolCallId, inputTextDelta) => ({ type: 'tool-input-delta', toolCallId, inputTextDelta });
  endCall(toolCallId) {
    const { name, text } = this.calls[toolCallId];
    return { type: 'tool-input-available', toolCallId, toolName: name, input: JSON.parse(text) };
  }
  progress = (toolCallId, output) => ({ ...this.result(toolCallId, output), preliminary: true });
  result = (toolCallId, output) => ({ type: 'tool-output-available', toolCallId, output });
  ask = (ids) => [
    ids.map((id) => ({ type: 'tool-approval-request', approvalId: `a-${id}`, toolCallId: id, signature: `sig-${id}` })),
    this.finish(),
  ];
  finish = () => [{ type: 'finish-step' }, { type: 'finish' }, '[DONE]'];
  unknown = () => ({ type: 'novel' });
  fail = (errorText) => ({ type: 'error', errorText });
  cancelled = () => [{ type: 'abort' }, '[DONE]'];
}

/** As the SDK's own server reads it. */
async function history({ messages }) {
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

export default {
  speaker: () => new AiSdk(),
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
  ],
};
