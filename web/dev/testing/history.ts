// What a request's history says of the turn in progress. Invalid history is refused, as a model's provider would.
import { toolNameOf } from '../../server/dialects/ai-sdk.ts';
import { decoded } from '../../server/dialects/dialect.ts';
import { HttpError, isObject, type Json, objectsIn, textOf } from '../../server/http.ts';
import { SENTENCES } from '../../wasm/generated/vocabulary.ts';

/** A call that the history shows in the turn in progress. */
export interface Attempt {
  id: string;
  name: string;
  input: unknown;
  /** `approved` and `denied` are decisions that this request brings. */
  state: 'settled' | 'declined' | 'never-ran' | 'unknown' | 'approved' | 'denied';
  /** The arguments that the user asks for in place of these. */
  editedInput?: Json;
}

export interface Turn {
  prompt: string;
  /** The agent's text so far. */
  said: string;
  attempts: Attempt[];
  /** The answer's id, if the request continues one. */
  messageId?: string;
}

export const approvalIdOf = (toolCallId: string) => `approval_${toolCallId}`;

const invalid = (message: string) => new HttpError(400, 'invalid_history', message);

function editIn(reason: unknown): Json | undefined {
  const [, json] = String(reason).split(SENTENCES.declinedForEdit);
  const input = decoded(json);
  return isObject(input) ? input : undefined;
}

/** The script stands in for a model, so it goes by the gist: any client may put an outcome in its own words. */
function stateOfError(error: string): Attempt['state'] {
  if (/outcome (is )?unknown/i.test(error)) return 'unknown';
  if (/user declined/i.test(error)) return 'declined';
  return /never ran/i.test(error) ? 'never-ran' : 'settled';
}

function messagesOf(body: Json): { messages: Json[]; prompt: number } {
  const messages = objectsIn(body.messages);
  if (messages.length !== body.messages?.length) throw invalid('"messages" must be an array of objects.');
  const prompt = messages.findLastIndex(({ role }) => role === 'user');
  if (prompt < 0) throw invalid('The history has no message from the user.');
  return { messages, prompt };
}

function aiSdkAttempt(part: Json, isLastMessage: boolean): Attempt {
  const { toolCallId: id, input, state, approval } = part;
  const call = { id, name: toolNameOf(part), input };
  if (state === 'output-available' && !part.preliminary) return { ...call, state: 'settled' };
  if (state === 'output-error') return { ...call, state: stateOfError(part.errorText) };
  if (state === 'output-denied') return { ...call, state: 'declined', editedInput: editIn(approval?.reason) };
  if (state === 'approval-responded' && approval?.id === approvalIdOf(id)) {
    if (!approval.approved) return { ...call, state: 'denied', editedInput: editIn(approval.reason) };
    if (isLastMessage) return { ...call, state: 'approved' };
  }
  throw invalid(`The call ${id} has no outcome.`);
}

export function aiSdkTurn(body: Json): Turn {
  const { messages, prompt } = messagesOf(body);
  const turn: Turn = { prompt: textOf(messages[prompt]?.parts), said: '', attempts: [] };
  for (const [index, message] of messages.entries()) {
    if (message.role !== 'assistant') continue;
    const parts = objectsIn(message.parts);
    if (parts.every(({ type, text }) => type === 'step-start' || (type === 'text' && !text))) {
      throw invalid(`The assistant message ${message.id} is empty.`);
    }
    const inStep = new Set<string>();
    for (const part of parts) {
      if (part.type === 'step-start') inStep.clear();
      if (!part.toolCallId) continue;
      if (inStep.has(part.toolCallId)) throw invalid(`The call ${part.toolCallId} has two outcomes.`);
      inStep.add(part.toolCallId);
      const attempt = aiSdkAttempt(part, index === messages.length - 1);
      if (index > prompt) turn.attempts.push(attempt);
    }
    if (index < prompt) continue;
    turn.said += `${textOf(parts)}\n\n`;
    turn.messageId = message.id;
  }
  return turn;
}

function decide(attempt: Attempt, resume: Json[], isInTurn: boolean): void {
  const answer = resume.find(({ interruptId }) => interruptId === approvalIdOf(attempt.id));
  if (!answer) throw invalid(`The call ${attempt.id} has no outcome, and "resume" covers no interrupt for it.`);
  const approved = answer.status === 'resolved' && answer.payload?.approved === true;
  if (approved && !isInTurn) throw invalid(`The call ${attempt.id} is approved, but a later message passes it by.`);
  attempt.state = approved ? 'approved' : 'denied';
  if (approved && isObject(answer.payload.editedArgs)) attempt.input = answer.payload.editedArgs;
}

export function agUiTurn(body: Json): Turn {
  const { messages, prompt } = messagesOf(body);
  const turn: Turn = { prompt: textOf(messages[prompt]?.content), said: '', attempts: [] };
  const open = new Map<string, Attempt>();
  const decideOpenCalls = (isInTurn: boolean) => {
    for (const attempt of open.values()) decide(attempt, objectsIn(body.resume), isInTurn);
    open.clear();
  };
  for (const [index, message] of messages.entries()) {
    if (message.role === 'tool') {
      const attempt = open.get(message.toolCallId);
      if (!attempt)
        throw invalid(`The call ${message.toolCallId} has two outcomes, or one that is not right after it.`);
      open.delete(attempt.id);
      if (message.error || message.metadata?.error) {
        attempt.state = stateOfError(`${message.error} ${textOf(message.content)}`);
      }
      continue;
    }
    decideOpenCalls(index > prompt);
    if (message.role !== 'assistant') continue;
    const calls = objectsIn(message.toolCalls);
    if (!message.content && calls.length === 0) throw invalid(`The assistant message ${message.id} is empty.`);
    for (const { id, function: call } of calls) {
      const attempt: Attempt = { id, name: call?.name, input: decoded(call?.arguments), state: 'settled' };
      if (!isObject(attempt.input)) throw invalid(`The arguments of the call ${id} are not a JSON object.`);
      open.set(id, attempt);
      if (index > prompt) turn.attempts.push(attempt);
    }
    if (index < prompt) continue;
    turn.said += `${textOf(message.content)}\n\n`;
    turn.messageId ??= message.id;
  }
  decideOpenCalls(true);
  return turn;
}
