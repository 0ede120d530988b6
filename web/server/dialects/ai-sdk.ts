import { type Json, objectsIn } from '../http.ts';
import { type Decision, type Dialect, freshOpening, type Observer, type Reader, type ShownCall } from './dialect.ts';

const APPROVALS_IN_TURN_MAX = 1024;

export const toolNameOf = (part: Json): string =>
  part.type === 'dynamic-tool' ? part.toolName : String(part.type).slice('tool-'.length);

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
      if (!event.isAutomatic) observer.approval(toolCallId, event.approvalId, { editable: false });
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

function reader(): Reader {
  const openParts = new Set<string>();
  return {
    observe(event, observer) {
      const [, kind, stage] = /^(text|reasoning|tool-input)-(\w+)$/.exec(event.type) ?? [];
      const part = `${kind} ${event.id ?? event.toolCallId}`;
      if (stage === 'start') openParts.add(part);
      else if (stage !== 'delta') openParts.delete(part);
      observe(event, observer);
    },
    cancelled: () => [{ type: 'abort' }],
    isWhole: () => openParts.size === 0,
  };
}

const hasOutput = ({ state }: Json) => String(state).startsWith('output-');

/** The SDK pairs an approval with the last call that has its ids, and does not look at the part's state. */
function isApprovedAmong(approvals: Json[], part: Json): boolean {
  return approvals.some(
    (other) => other.approval.id === part.approval?.id || (other.toolCallId === part.toolCallId && !hasOutput(other)),
  );
}

function decisionIn(part: Json, approvals: Json[] | undefined): Omit<Decision, 'shown'> | undefined {
  const { state, approval } = part;
  const approvalId = typeof approval?.id === 'string' ? approval.id : undefined;
  if (state === 'output-error') return { kind: 'closed', isOld: true };
  if (state === 'output-denied') return { kind: 'denied', approvalId, isOld: true };
  if (hasOutput(part)) return undefined;
  // A later message has passed it by, and the model will hear nothing of it.
  if (!approvals) return approvalId ? { kind: 'denied', approvalId, isOld: true } : undefined;
  const fresh = { approvalId: approvalId || part.toolCallId };
  if ((approval?.approved ?? undefined) !== undefined)
    return { ...fresh, kind: approval.approved ? 'approved' : 'denied' };
  return isApprovedAmong(approvals, part) ? { ...fresh, kind: 'approved' } : undefined;
}

function decisionsIn(messages: Json[]): Decision[] {
  const prompt = messages.findLastIndex(({ role }) => role === 'user');
  const lastTurn = messages.slice(prompt + 1).flatMap(({ parts }) => objectsIn(parts));
  const approvals = lastTurn.filter(({ approval }) => approval?.approved).slice(-APPROVALS_IN_TURN_MAX);
  const decisions: Decision[] = [];
  let turn: string | undefined;
  for (const [index, message] of messages.entries()) {
    if (message.role === 'user') turn = message.id;
    let step = -1;
    for (const part of objectsIn(message.parts)) {
      if (part.type === 'step-start') step++;
      const decision = 'toolCallId' in part && decisionIn(part, index > prompt ? approvals : undefined);
      if (!decision) continue;
      const shown: ShownCall = { toolCallId: part.toolCallId, name: toolNameOf(part), input: part.input, turn, step };
      decisions.push({ ...decision, shown });
    }
  }
  return decisions;
}

export const aiSdk: Dialect = {
  threadField: 'id',
  headers: { 'x-vercel-ai-ui-message-stream': 'v1' },
  trailer: 'data: [DONE]\n\n',

  opening(body) {
    const messages = objectsIn(body.messages);
    const answer = messages.at(-1)?.role === 'assistant' ? messages.at(-1) : undefined;
    return {
      ...freshOpening(),
      turn: messages.findLast(({ role }) => role === 'user')?.id,
      messageId: answer?.id,
      steps: objectsIn(answer?.parts).filter(({ type }) => type === 'step-start').length,
      decisions: decisionsIn(messages),
    };
  },

  reader,
  isFinal: ({ type }) => type === 'finish' || type === 'abort',
  verdict({ type, errorText, finishReason }) {
    if (type === 'error') return { error: errorText };
    if (type === 'finish') return finishReason === 'error' ? { error: 'The model ended with an error.' } : 'finished';
    return type === 'abort' ? 'cancelled' : undefined;
  },
  failed: (_code, errorText) => ({ type: 'error', errorText }),
};
