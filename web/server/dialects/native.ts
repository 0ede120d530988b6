import { type Json, optionalId } from '../http.ts';
import { type Dialect, freshOpening, type Observer, withRunId } from './dialect.ts';

function observe(event: Json, observer: Observer): void {
  const { type, approvalId, correlationId: toolCallId = approvalId, input, output } = event;
  observer.message(event.messageId);
  if (!toolCallId) return;
  if (type === 'tool_started') observer.call({ toolCallId, name: event.operation, input });
  if (type === 'approval_required') {
    observer.call({ toolCallId });
    observer.approval(toolCallId, approvalId);
  }
  if (type === 'tool_finished') {
    observer.result(toolCallId, { status: event.outcome === 'failed' ? 'failed' : 'completed', output });
  }
}

export const native: Dialect = {
  threadField: 'threadId',
  opening(body) {
    const leg = optionalId(body, 'approvalId');
    return leg ? { ...freshOpening(), leg, approvalIds: new Set([leg]) } : freshOpening();
  },
  reader: () => ({ observe, cancelled: () => [{ type: 'run_cancelled' }] }),
  renamed: withRunId,
  isFinal: ({ type }) => ['done', 'run_completed', 'run_cancelled', 'run_failed', 'error'].includes(type),
  failed: (errorCode, message) => ({ type: 'run_failed', errorCode, message, recoverable: true }),
};
