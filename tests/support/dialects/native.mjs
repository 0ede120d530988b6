import { frame } from '../wire.mjs';
import { Speaker, spelled, transcript } from './speaker.mjs';

class Native extends Speaker {
  begin = (messageId) => ({ type: 'phase_started', phase: 'answering', messageId });
  text = (text) => ({ type: 'token', text });
  endCall(id) {
    const { name, text } = this.calls[id];
    return { type: 'tool_started', correlationId: id, operation: name, input: JSON.parse(text) };
  }
  result = (correlationId, output) => ({ type: 'tool_finished', correlationId, outcome: 'succeeded', output });
  ask = (ids) => ids.map((id) => ({ type: 'approval_required', approvalId: `a-${id}`, correlationId: id, scope: [] }));
  finish = () => ({ type: 'done' });
  unknown = () => ({ type: 'novel' });
  fail = (message) => ({ type: 'error', message });
  cancelled = () => ({ type: 'run_cancelled' });
}

/** A turn's calls and text are apart on the wire, and here the calls come first. */
function history({ history, message, approvalId, decision, reason }) {
  if (decision) return [`${decision} ${approvalId.slice(2)}${reason ? `: ${reason}` : ''}`];
  const entries = history.flatMap(({ role, content, toolCalls = [] }) => [
    ...toolCalls.flatMap(({ id, input, output, error }) => [
      { kind: 'call', id, text: JSON.stringify(input) },
      { kind: 'result', id, text: spelled(error ?? output) },
    ]),
    ...(content || toolCalls.length === 0 ? [{ kind: role === 'assistant' ? 'text' : role, text: content }] : []),
  ]);
  return transcript([...entries, { kind: 'user', text: message }]);
}

export default {
  speaker: () => new Native(),
  frame: (event, id) => frame(event, { id }),
  history,
  traits: ['sendsHistory', 'namesMessages', 'rejoins', 'rejoinsMidPart'],
};
