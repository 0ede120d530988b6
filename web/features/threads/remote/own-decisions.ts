// Decisions that the server has yet to confirm. They show at once: a card that stayed would invite a second decision,
// and the server would carry out the first.
import type { Message, Part, ToolPart } from '../../../session/snapshot.ts';
import type { UserAction } from '../../../session/types.ts';
import type { Letter } from './postbox.ts';

type Decision = Extract<UserAction, { type: 'approve' | 'reject' }>;

function decided(call: ToolPart, action: Decision): ToolPart {
  const { approval } = call;
  if (!approval || approval.decision) return call;
  const declined: ToolPart = { ...call, look: 'declining', approval: { ...approval, decision: 'rejected' } };
  if (action.type === 'reject') return declined;
  const approved: ToolPart = { ...call, look: 'approved', approval: { ...approval, decision: 'approved' } };
  const { input, inputText } = action;
  if (input === undefined && inputText === undefined) return approved;
  if (approval.editable) return { ...approved, input, inputText };
  return { ...declined, approval: { ...approval, decision: 'rejected', requestedInput: input ?? inputText } };
}

export function withDecisions(messages: readonly Message[], letters: readonly Letter[]): readonly Message[] {
  const decisions = letters.flatMap(({ action, receipt }) =>
    (action.type === 'approve' || action.type === 'reject') && receipt?.refused === undefined ? action : [],
  );
  const index = decisions.length > 0 ? messages.findLastIndex(({ role }) => role === 'assistant') : -1;
  const answer = messages[index];
  if (!answer) return messages;

  function shown(part: Part): Part {
    if (part.type === 'subagent') return { ...part, parts: part.parts.map(shown) };
    if (part.type !== 'tool' || part.status !== 'awaiting_approval') return part;
    const decision = decisions.find(({ toolCallId }) => toolCallId === part.id);
    return decision ? decided(part, decision) : part;
  }
  return messages.with(index, { ...answer, parts: answer.parts.map(shown) });
}
