import { type Json, objectsIn } from '../http.ts';
import { type Dialect, freshOpening, type Observer } from './dialect.ts';

export const toolNameOf = (part: Json): string => part.toolName ?? String(part.type).slice('tool-'.length);

function observe(event: Json, observer: Observer): void {
  const { toolCallId } = event;
  switch (event.type) {
    case 'start':
      observer.message(event.messageId);
      break;
    case 'start-step':
      observer.step();
      break;
    case 'tool-input-start':
    case 'tool-input-available':
    case 'tool-input-error':
      observer.call({
        toolCallId,
        name: event.toolName,
        input: event.input,
        ...(event.providerExecuted && { guarded: false }),
      });
      if (event.errorText) observer.result(toolCallId, { status: 'failed', error: event.errorText });
      break;
    case 'tool-approval-request':
      observer.approval(toolCallId, event.approvalId);
      break;
    case 'tool-output-available':
      if (!event.preliminary) observer.result(toolCallId, { status: 'completed', output: event.output });
      break;
    case 'tool-output-error':
      observer.result(toolCallId, { status: 'failed', error: event.errorText });
      break;
    case 'tool-output-denied':
      observer.result(toolCallId, { status: 'cancelled' });
  }
}

export const aiSdk: Dialect = {
  threadField: 'id',
  headers: { 'x-vercel-ai-ui-message-stream': 'v1' },
  trailer: 'data: [DONE]\n\n',

  opening(body) {
    const messages = objectsIn(body.messages);
    const answer = messages.at(-1)?.role === 'assistant' ? messages.at(-1) : undefined;
    const opening = { ...freshOpening(), turn: messages.findLast(({ role }) => role === 'user')?.id, steps: 0 };
    for (const part of objectsIn(answer?.parts)) {
      if (part.type === 'step-start') opening.steps++;
      if (part.state !== 'approval-responded' || !part.approval?.approved) continue;
      const { toolCallId, input, approval } = part;
      opening.openCalls.push({ toolCallId, name: toolNameOf(part), input, approvalId: approval.id });
      opening.approvalIds.add(approval.id);
    }
    return { ...opening, messageId: answer?.id };
  },

  reader: () => ({ observe, cancelled: () => [{ type: 'abort' }] }),
  isFinal: ({ type }) => type === 'finish' || type === 'abort',
  failed: (_code, errorText) => ({ type: 'error', errorText }),
};
