import assert from 'node:assert/strict';
import { frame } from '../wire.mjs';
import { Speaker, spelled, transcript } from './speaker.mjs';

class Anthropic extends Speaker {
  /** The text, the reasoning or the call's id that each block holds. */
  #blocks;
  #open = (key, content_block) => ({ type: 'content_block_start', index: this.#blocks.push(key) - 1, content_block });
  #delta = (key, delta) => ({ type: 'content_block_delta', index: this.#blocks.lastIndexOf(key), delta });
  #stop = (key) => ({ type: 'content_block_stop', index: this.#blocks.lastIndexOf(key) });

  begin(id) {
    this.#blocks = [];
    return { type: 'message_start', message: { id, role: 'assistant', content: [] } };
  }
  openText = () => this.#open('text', { type: 'text', text: '' });
  text = (text) => this.#delta('text', { type: 'text_delta', text });
  endText = () => this.#stop('text');
  openReasoning = () => this.#open('reasoning', { type: 'thinking', thinking: '' });
  reasoning = (thinking) => this.#delta('reasoning', { type: 'thinking_delta', thinking });
  endReasoning = (signature) => [
    this.#delta('reasoning', { type: 'signature_delta', signature }),
    this.#stop('reasoning'),
  ];
  beginCall = (id, name) => this.#open(id, { type: 'tool_use', id, name, input: {} });
  addArgs = (id, partial_json) => this.#delta(id, { type: 'input_json_delta', partial_json });
  endCall = (id) => this.#stop(id);
  finish = () => [
    { type: 'message_delta', delta: { stop_reason: Object.keys(this.calls).length > 0 ? 'tool_use' : 'end_turn' } },
    { type: 'message_stop' },
  ];
  fail = (message) => ({ type: 'error', error: { type: 'overloaded_error', message } });
}

function history({ messages }) {
  const entries = messages.flatMap(({ role, content }, index) => {
    assert.equal(role, index % 2 ? 'assistant' : 'user');
    return (typeof content === 'string' ? [{ type: 'text', text: content }] : content).map(({ type, ...block }) => {
      if (type === 'thinking') return { kind: 'reasoning', text: block.signature && block.thinking };
      if (type === 'tool_use') return { kind: 'call', id: block.id, text: JSON.stringify(block.input) };
      if (type === 'tool_result') return { kind: 'result', id: block.tool_use_id, text: spelled(block.content) };
      return { kind: role === 'assistant' ? 'text' : role, text: block.text };
    });
  });
  return transcript(entries);
}

export default {
  speaker: () => new Anthropic(),
  frame: (event, id) => frame(event, { id, name: event.type }),
  history,
  traits: ['sendsHistory', 'namesMessages', 'pageCalls', 'argsByDeltas', 'signsReasoning'],
};
