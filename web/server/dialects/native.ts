// Runglass's own protocol. Its requests name no user message, and each decision is a request of its own.
import { type Json, optionalId } from '../http.ts';
import { type Dialect, freshOpening, type Observer, type Reader, withRunId } from './dialect.ts';

function observe(event: Json, observer: Observer): void {
  const { type, approvalId, correlationId: toolCallId = approvalId, input, output, outcome } = event;
  observer.message(event.messageId);
  if (type === 'approval_resolved' && event.decision === 'approved') observer.approved(approvalId);
  if (!toolCallId) return;
  if (type === 'tool_started') observer.call({ toolCallId, name: event.operation, input });
  if (type === 'approval_required') {
    observer.call({ toolCallId, name: event.operation, input });
    observer.approval(toolCallId, approvalId);
  }
  if (type === 'tool_finished') {
    observer.result(toolCallId, { status: ['failed', 'cancelled'].includes(outcome) ? outcome : 'completed', output });
  }
}

function reader(): Reader {
  let hasAsked = false;
  return {
    observe(event, observer) {
      hasAsked ||= event.type === 'approval_required';
      observe(event, observer);
    },
    cancelled: () => [{ type: 'run_cancelled' }],
    isWhole: () => hasAsked,
  };
}

export const native: Dialect = {
  threadField: 'threadId',
  opening(body) {
    const approvalId = optionalId(body, 'approvalId');
    const kind = body.decision === 'approved' ? 'approved' : 'denied';
    return { ...freshOpening(), answeredApproval: approvalId, decisions: approvalId ? [{ kind, approvalId }] : [] };
  },
  reader,
  renamed: withRunId,
  asCancelled: (event) =>
    event.type === 'tool_finished' && event.outcome === 'failed'
      ? [event.correlationId, { ...event, outcome: 'cancelled' }]
      : undefined,
  isFinal: ({ type }) => ['done', 'run_completed', 'run_cancelled', 'run_failed', 'error'].includes(type),
  verdict({ type, message, errorCode }) {
    if (type === 'run_failed' || type === 'error') return { error: message ?? errorCode };
    if (type === 'run_cancelled') return 'cancelled';
    return type === 'done' || type === 'run_completed' ? 'finished' : undefined;
  },
  failed: (errorCode, message) => ({ type: 'run_failed', errorCode, message, recoverable: true }),
};
