import { frame } from '../wire.mjs';
import { Speaker, transcript } from './speaker.mjs';

class OpenAiChat extends Speaker {
  chunk = (delta, finish_reason = null) => ({ id: this.id, choices: [{ index: 0, delta, finish_reason }] });
  #fragment = (id, fields) => this.chunk({ tool_calls: [{ index: Object.keys(this.calls).indexOf(id), ...fields }] });

  begin = () => this.chunk({ role: 'assistant', content: '' });
  text = (content) => this.chunk({ content });
  reasoning = (reasoning_content) => this.chunk({ reasoning_content });
  beginCall = (id, name) => this.#fragment(id, { id, type: 'function', function: { name, arguments: '' } });
  addArgs = (id, text) => this.#fragment(id, { function: { arguments: text } });
  finish = () => [this.chunk({}, Object.keys(this.calls).length > 0 ? 'tool_calls' : 'stop'), '[DONE]'];
  fail = (message) => ({ error: { message } });
}

function history({ messages }) {
  const entries = messages.flatMap(({ role, content, tool_calls = [], tool_call_id }) => {
    if (role === 'tool') return { kind: 'result', id: tool_call_id, text: content };
    const calls = tool_calls.map(({ id, function: call }) => ({ kind: 'call', id, text: call.arguments }));
    const said = { kind: role === 'assistant' ? 'text' : role, text: content };
    return content || calls.length === 0 ? [said, ...calls] : calls;
  });
  return transcript(entries);
}

export default {
  speaker: () => new OpenAiChat(),
  frame: (event, id) => frame(event, { id }),
  history,
  traits: ['sendsHistory', 'namesMessages', 'pageCalls', 'argsByDeltas'],
};
