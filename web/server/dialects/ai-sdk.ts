// The AI SDK's UI message stream. A request carries the whole history, and each decision is a state of a tool part.
import type { Operation } from '../../session/options.ts';
import { AI_SDK_STATES } from '../../wasm/generated/vocabulary.ts';
import { type Json, objectsIn } from '../http.ts';
import {
  type Decision,
  type Dialect,
  type Evidence,
  errorOf,
  freshOpening,
  type Observer,
  type Reader,
  type ShownCall,
  turnsIn,
} from './dialect.ts';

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

/** `approvals` are the approved parts of the last turn. They are missing for a part of an earlier turn. */
function decisionIn(part: Json, approvals: Json[] | undefined): Omit<Decision, 'shown'> | undefined {
  const { state, approval } = part;
  const approvalId = typeof approval?.id === 'string' ? approval.id : undefined;
  if (state === 'output-error') return { kind: 'closed', isOld: true };
  if (state === 'output-denied') return { kind: 'denied', approvalId, isOld: true };
  if (hasOutput(part)) return undefined;
  // The user has sent a new message while this call was open, so it must not start any more.
  if (!approvals) return { kind: 'denied', approvalId, isOld: true, isLeftOpen: true };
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

function callsIn(messages: Json[]): ShownCall[] {
  let turn: string | undefined;
  let step = -1;
  return messages.flatMap(({ id, role, parts }) => {
    if (role === 'user') [turn, step] = [id, -1];
    return objectsIn(parts).flatMap((part) => {
      const { type, toolCallId, input, state } = part;
      if (type === 'step-start') step++;
      return toolCallId
        ? { toolCallId, name: toolNameOf(part), input, turn, step, hasResult: state === 'output-available' }
        : [];
    });
  });
}

function withOutcome({ approval, ...part }: Json, operation: Evidence): Json {
  if (operation.status === 'completed') return { ...part, state: AI_SDK_STATES.result, output: operation.output };
  if (operation.status === 'cancelled' && approval?.approved === false) {
    return { ...part, state: AI_SDK_STATES.declined, approval };
  }
  return { input: {}, ...part, state: AI_SDK_STATES.failure, errorText: errorOf(operation) };
}

function withOutcomes(body: Json, operations: Evidence[]): Json | undefined {
  const messages = objectsIn(body.messages).map((message) => structuredClone(message));
  const prompt = messages.findLastIndex(({ role }) => role === 'user');
  const unused = [...operations];
  for (const { parts } of messages.slice(0, Math.max(prompt, 0))) {
    for (const part of objectsIn(parts).filter((part) => part.toolCallId && !hasOutput(part))) {
      const index = unused.findIndex(({ approvalId, toolCallId }) =>
        approvalId ? approvalId === part.approval?.id : toolCallId === part.toolCallId,
      );
      const [operation] = index < 0 ? [] : unused.splice(index, 1);
      if (operation) parts[parts.indexOf(part)] = withOutcome(part, operation);
    }
  }
  return unused.length < operations.length ? { ...body, messages } : undefined;
}

function showCall({ toolCallId, name: toolName, input, status, output, error }: Operation): Json[] {
  const call = { type: 'tool-input-available', toolCallId, toolName, input };
  if (status === 'completed') return [call, { type: 'tool-output-available', toolCallId, output: output ?? null }];
  return status === 'failed' ? [call, { type: 'tool-output-error', toolCallId, errorText: error }] : [call];
}

export const aiSdk: Dialect = {
  threadField: 'id',
  headers: { 'x-vercel-ai-ui-message-stream': 'v1' },
  trailer: 'data: [DONE]\n\n',

  opening(body) {
    const messages = objectsIn(body.messages);
    const answer = messages.at(-1)?.role === 'assistant' ? messages.at(-1) : undefined;
    const prompt = messages.findLastIndex(({ role }) => role === 'user');
    const turn = messages[prompt]?.id;
    // An edit names the user's message as its subject, and a retry that has nothing of its answer yet names none.
    const isRetry = body.trigger === 'submit-message' && body.messageId !== turn;
    return {
      ...freshOpening(),
      turn,
      startsOver: body.trigger === 'regenerate-message' || (!answer && !isRetry),
      ...turnsIn(messages),
      calls: callsIn(messages),
      messageId: answer?.id,
      steps: objectsIn(answer?.parts).filter(({ type }) => type === 'step-start').length,
      decisions: decisionsIn(messages),
    };
  },

  withOutcomes,
  showCall,
  reader,
  asCancelled: (event) =>
    event.type === 'tool-output-error' ? [event.toolCallId, { ...event, outcome: 'cancelled' }] : undefined,
  isFinal: ({ type }) => type === 'finish' || type === 'abort',
  verdict({ type, errorText, finishReason }) {
    if (type === 'error') return { error: errorText };
    if (type === 'finish') return finishReason === 'error' ? { error: 'The model ended with an error.' } : 'finished';
    return type === 'abort' ? 'cancelled' : undefined;
  },
  failed: (_code, errorText) => ({ type: 'error', errorText }),
};
