import { approvalIdOf } from '../history.ts';
import type { RunIds, Span, Voice } from './voice.ts';

export function aiSdkVoice({ traceId, tag, messageId = `msg_${tag}` }: RunIds): Voice {
  let parts = 0;
  let asked = false;
  const span = (kind: string): Span => {
    const id = String(parts++);
    return {
      open: [{ type: `${kind}-start`, id }],
      delta: (delta) => ({ type: `${kind}-delta`, id, delta }),
      close: [{ type: `${kind}-end`, id }],
    };
  };
  return {
    start: () => [{ type: 'start', messageId, messageMetadata: { traceId } }],
    startStep: () => [{ type: 'start-step' }],
    endStep: () => [{ type: 'finish-step' }],
    reasoning: () => span('reasoning'),
    text: () => span('text'),
    subagent: () => undefined,
    data: (name, data) => [{ type: `data-${name}`, id: name, data }],
    source: ({ url, title }) => [{ type: 'source-url', sourceId: url, url, title }],
    call: ({ id: toolCallId, name: toolName, input }) => ({
      open: [{ type: 'tool-input-start', toolCallId, toolName }],
      delta: (inputTextDelta) => ({ type: 'tool-input-delta', toolCallId, inputTextDelta }),
      close: [{ type: 'tool-input-available', toolCallId, toolName, input }],
    }),
    askApproval({ id }) {
      asked = true;
      return [{ type: 'tool-approval-request', approvalId: approvalIdOf(id), toolCallId: id }];
    },
    preliminary: (toolCallId, output) => [{ type: 'tool-output-available', toolCallId, output, preliminary: true }],
    result: (toolCallId, output) => [{ type: 'tool-output-available', toolCallId, output }],
    failure: (toolCallId, errorText) => [{ type: 'tool-output-error', toolCallId, errorText }],
    denial: (toolCallId) => [{ type: 'tool-output-denied', toolCallId }],
    finish: (usage) => [
      { type: 'finish', finishReason: asked ? 'tool-calls' : 'stop', messageMetadata: usage && { usage } },
    ],
  };
}
