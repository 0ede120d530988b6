import type { Json } from '../../../server/http.ts';
import { approvalIdOf } from '../history.ts';
import type { RunIds, Span, Voice } from './voice.ts';

const DECISION = {
  type: 'object',
  properties: { approved: { type: 'boolean' }, reason: { type: 'string' }, editedArgs: { type: 'object' } },
  required: ['approved'],
};

function message(kind: string, role: string, fields: Json): Span {
  return {
    open: [{ type: `${kind}_START`, ...fields, role }],
    delta: (delta) => ({ type: `${kind}_CONTENT`, ...fields, delta }),
    close: [{ type: `${kind}_END`, ...fields }],
  };
}

const within = (open: Json, span: Span, close: Json): Span => ({
  ...span,
  open: [open, ...span.open],
  close: [...span.close, close],
});

export function agUiVoice({ threadId, runId, traceId, tag }: RunIds): Voice {
  const interrupts: Json[] = [];
  let step = 0;
  let ids = 0;
  const newId = (kind: string) => `${kind}_${tag}_${++ids}`;
  const stepMessageId = () => `msg_${tag}_${step}`;
  const result = (toolCallId: string, content: string, metadata?: Json) => [
    { type: 'TOOL_CALL_RESULT', messageId: newId('result'), toolCallId, content, role: 'tool', metadata },
  ];
  const failure: Voice['failure'] = (toolCallId, error) => result(toolCallId, error, { error });
  return {
    start: () => [{ type: 'RUN_STARTED', threadId, runId, protocolVersion: '1.0', metadata: { traceId } }],
    startStep: () => [{ type: 'STEP_STARTED', stepName: `step-${++step}` }],
    endStep: () => [{ type: 'STEP_FINISHED', stepName: `step-${step}` }],
    reasoning() {
      const messageId = newId('reasoning');
      const span = message('REASONING_MESSAGE', 'reasoning', { messageId });
      return within({ type: 'REASONING_START', messageId }, span, { type: 'REASONING_END', messageId });
    },
    text: () => message('TEXT_MESSAGE', 'assistant', { messageId: stepMessageId() }),
    subagent({ name, description }) {
      const subagentRunId = newId('subagent');
      return within(
        { type: 'SUBAGENT_STARTED', subagentRunId, name, description },
        message('TEXT_MESSAGE', 'assistant', { messageId: newId('report'), subagentRunId }),
        { type: 'SUBAGENT_FINISHED', subagentRunId },
      );
    },
    data: (activityType, content) => [{ type: 'ACTIVITY_SNAPSHOT', messageId: newId('data'), activityType, content }],
    // The protocol has no event for a source.
    source: (value) => [{ type: 'CUSTOM', name: 'source', value }],
    call: ({ id: toolCallId, name }) => ({
      open: [{ type: 'TOOL_CALL_START', toolCallId, toolCallName: name, parentMessageId: stepMessageId() }],
      delta: (delta) => ({ type: 'TOOL_CALL_ARGS', toolCallId, delta }),
      close: [{ type: 'TOOL_CALL_END', toolCallId }],
    }),
    askApproval({ id }) {
      interrupts.push({ id: approvalIdOf(id), reason: 'tool_call', toolCallId: id, responseSchema: DECISION });
      return [];
    },
    preliminary: () => [],
    result: (toolCallId, output) => result(toolCallId, typeof output === 'string' ? output : JSON.stringify(output)),
    failure,
    denial: (toolCallId) => failure(toolCallId, 'The user declined this call.'),
    finish: (usage) => [
      {
        type: 'RUN_FINISHED',
        threadId,
        runId,
        outcome: interrupts.length > 0 ? { type: 'interrupt', interrupts } : { type: 'success' },
        usage: usage && [usage],
      },
    ],
  };
}
