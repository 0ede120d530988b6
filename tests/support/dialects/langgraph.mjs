// The server keeps the history, so this speaker keeps a thread. It names no run, which leaves cancelling
// and resuming to the options, as on the other protocols.
import { frame } from '../wire.mjs';
import { Speaker, spelled, transcript } from './speaker.mjs';

class LangGraph extends Speaker {
  thread = new Map();
  #made = 0;
  #message;
  #chunk = (fields) => ({
    event: 'messages',
    data: [{ type: 'AIMessageChunk', id: this.#message.id, content: '', ...fields }, {}],
  });
  #fragment = (id, fields) =>
    this.#chunk({ tool_call_chunks: [{ index: Object.keys(this.calls).indexOf(id), ...fields }] });

  #checkpoint(...more) {
    for (const message of [this.#message, ...more]) {
      if (message.content || message.tool_calls?.length) this.thread.set(message.id, message);
    }
    return { event: 'values', data: { messages: structuredClone([...this.thread.values()]) } };
  }

  /** The answer to a request that no test plays by hand. */
  serve = (url) => url.endsWith('/state') && Response.json({ values: { messages: [...this.thread.values()] } });

  hear({ input }) {
    for (const message of input?.messages ?? []) {
      if (message.type === 'remove') this.thread.delete(message.id);
      else this.thread.set(message.id, message);
    }
  }

  begin(id) {
    this.#message = { type: 'ai', id, content: '', tool_calls: [] };
    return { event: 'metadata', data: { attempt: 1 } };
  }
  step() {
    const checkpoint = this.#checkpoint();
    this.begin(`${this.id}-${++this.#made}`);
    return checkpoint;
  }
  text(content) {
    this.#message.content += content;
    return this.#chunk({ content });
  }
  beginCall = (id, name) => this.#fragment(id, { id, name, args: '' });
  addArgs = (id, args) => this.#fragment(id, { args });
  endCall(id) {
    this.#message.tool_calls.push({ id, name: this.calls[id].name, args: JSON.parse(this.calls[id].text) });
    return this.#checkpoint();
  }
  result(id, output) {
    return this.#checkpoint({ type: 'tool', id: `r-${++this.#made}`, tool_call_id: id, content: spelled(output) });
  }
  finish = () => [this.#checkpoint(), { event: 'end', data: { status: 'success' } }];
  fail = (message) => ({ event: 'error', data: { error: 'Error', message } });
  cancelled = () => ({ event: 'end', data: { status: 'interrupted' } });
}

function history(_, { thread }) {
  const entries = [...thread.values()].flatMap(({ type, content, tool_calls = [], tool_call_id }) => {
    if (type === 'tool') return { kind: 'result', id: tool_call_id, text: content };
    const calls = tool_calls.map(({ id, args }) => ({ kind: 'call', id, text: JSON.stringify(args) }));
    return [
      ...(content || calls.length === 0 ? [{ kind: type === 'ai' ? 'text' : 'user', text: content }] : []),
      ...calls,
    ];
  });
  return transcript(entries);
}

export default {
  speaker: () => new LangGraph(),
  frame: ({ event, data }, id) => frame(data, { id, name: event }),
  history,
  traits: ['pageCalls'],
};
