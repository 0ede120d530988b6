import { frame } from '../wire.mjs';
import { Speaker, spelled, transcript } from './speaker.mjs';

class OpenAiResponses extends Speaker {
  #output;
  /** The latest item of each kind, and each call's by its id. */
  #items = {};
  #event = (type, fields) => ({ type: `response.${type}`, ...fields });
  #index = (key) => this.#output.indexOf(this.#items[key]);

  #add(key, item) {
    this.#items[key] = { id: `${this.id}-${this.#output.length}`, ...item };
    this.#output.push(this.#items[key]);
    return this.#event('output_item.added', {
      output_index: this.#index(key),
      item: structuredClone(this.#items[key]),
    });
  }
  #delta = (key, type, delta, more) => this.#event(`${type}.delta`, { output_index: this.#index(key), delta, ...more });
  #done = (key, more) =>
    this.#event('output_item.done', { output_index: this.#index(key), item: Object.assign(this.#items[key], more) });

  begin(id) {
    this.#output = [];
    return this.#event('created', { response: { id, status: 'in_progress', output: [] } });
  }
  openText() {
    this.said = '';
    return this.#add('text', { type: 'message', role: 'assistant', content: [] });
  }
  text(delta) {
    this.said += delta;
    return this.#delta('text', 'output_text', delta, { content_index: 0 });
  }
  endText = () => this.#done('text', { content: [{ type: 'output_text', text: this.said, annotations: [] }] });
  openReasoning() {
    this.thought = '';
    return this.#add('reasoning', { type: 'reasoning', summary: [] });
  }
  reasoning(delta) {
    this.thought += delta;
    return this.#delta('reasoning', 'reasoning_summary_text', delta, { summary_index: 0 });
  }
  endReasoning = (encrypted_content) =>
    this.#done('reasoning', { encrypted_content, summary: [{ type: 'summary_text', text: this.thought }] });
  beginCall = (id, name) => this.#add(id, { type: 'function_call', call_id: id, name, arguments: '' });
  addArgs = (id, delta) => this.#delta(id, 'function_call_arguments', delta);
  endCall = (id) => this.#done(id, { arguments: this.calls[id].text });
  ask = () => this.finish();
  propose(ids, name, input) {
    const request = { type: 'mcp_approval_request', server_label: 'sample', name, arguments: JSON.stringify(input) };
    return [ids.map((id) => [this.#add(id, { ...request, id }), this.#done(id)]), this.ask()];
  }
  finish = () => this.#event('completed', { response: { id: this.id, status: 'completed', output: this.#output } });
  fail = (message) => ({ type: 'error', error: { message } });
}

function history({ input }) {
  const entries = input.map(({ type = 'message', role, content, call_id, ...item }) => {
    if (type === 'reasoning') return { kind: type, text: item.summary[0]?.text };
    if (type === 'function_call_output') return { kind: 'result', id: call_id, text: spelled(item.output) };
    if (type === 'mcp_approval_response') {
      return { kind: item.approve ? 'approved' : 'denied', id: item.approval_request_id, text: item.reason };
    }
    if (type !== 'message') return { kind: 'call', id: call_id ?? item.id, text: item.arguments };
    return { kind: role === 'assistant' ? 'text' : role, text: content[0].text ?? content };
  });
  return transcript(entries);
}

export default {
  speaker: () => new OpenAiResponses(),
  frame: (event, id) => frame(event, { id, name: event.type }),
  history,
  traits: ['sendsHistory', 'namesMessages', 'pageCalls', 'batchesDecisions', 'signsReasoning'],
};
