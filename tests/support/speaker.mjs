// Plays a server's side: it turns words such as `text` and `finish` into one protocol's events, by the files in
// protocols/. Their README lists the words. tests/core/support/speaker.cpp reads the same files for the C++ tests.
import agUi from './protocols/ag-ui.json' with { type: 'json' };
import aiSdk from './protocols/ai-sdk.json' with { type: 'json' };
import anthropic from './protocols/anthropic.json' with { type: 'json' };
import langgraph from './protocols/langgraph.json' with { type: 'json' };
import native from './protocols/native.json' with { type: 'json' };
import openAiChat from './protocols/openai-chat.json' with { type: 'json' };
import openAiResponses from './protocols/openai-responses.json' with { type: 'json' };
import { frame, spelled } from './wire.mjs';

const files = {
  'ai-sdk': aiSdk,
  'ag-ui': agUi,
  native,
  'openai-chat': openAiChat,
  'openai-responses': openAiResponses,
  anthropic,
  langgraph,
};

export const protocols = Object.keys(files);

/** A protocol that has no event for one of these simply does not mark it. */
const OPTIONAL_WORDS = ['step', 'openText', 'endText', 'openReasoning', 'endReasoning', 'call', 'args', 'endCall'];

function filled(pattern, values) {
  if (typeof pattern === 'string') {
    if (/^\$\w+$/.test(pattern)) return structuredClone(values[pattern.slice(1)]);
    return pattern.replace(/\$(\w+)/g, (_, name) => spelled(values[name]));
  }
  if (Array.isArray(pattern)) return pattern.map((each) => filled(each, values));
  if (Object(pattern) !== pattern) return pattern;
  const members = Object.entries(pattern).map(([key, each]) => [key, filled(each, values)]);
  return Object.fromEntries(members.filter(([, value]) => value !== undefined));
}

/** Each word is a method that gives a list of events. It throws if the protocol cannot say the word. */
export class Speaker {
  #file;
  #responses = 0;
  #response;
  #idsMade = 0;
  #itemsOpened = 0;
  #callsOpened = 0;
  /** The template values of the latest text, the latest reasoning, and each call by its id. */
  #items = new Map();
  /** What OpenAI Responses repeats in its last event. */
  #writtenItems = [];
  /** The message so far and those before it, as LangGraph stores them. */
  #message = { content: '', tool_calls: [] };
  #thread = new Map();

  constructor(protocol) {
    this.#file = files[protocol];
  }

  can = (word) => (word === 'ask' ? 'pause' : word) in this.#file.events;

  /** One server-sent event. */
  frame = (event, id) => {
    const { nameField, dataField } = this.#file;
    return frame(dataField ? event[dataField] : event, { id, name: event[nameField] });
  };

  start = (id = `m${this.#responses + 1}`, run = undefined) => {
    this.#responses++;
    this.#response = id;
    this.#idsMade = this.#itemsOpened = this.#callsOpened = 0;
    this.#writtenItems = [];
    this.#beginMessage(id);
    return this.#write('start', run && { run, namedRun: run });
  };
  step = () => {
    this.#checkpoint();
    this.#beginMessage(this.#newId());
    return this.#write('step');
  };

  openText = () => this.#write('openText', this.#open('text'));
  text = (delta) => {
    this.#message.content += delta;
    return this.#write('text', this.#extend('text', delta));
  };
  endText = () => this.#write('endText', this.#items.get('text'));
  wholeText = (text) => [...this.openText(), ...this.text(text), ...this.endText()];

  wholeReasoning = (text, signature) => [
    ...this.#write('openReasoning', this.#open('reasoning')),
    ...this.#write('reasoning', this.#extend('reasoning', text)),
    ...this.#write('endReasoning', { ...this.#items.get('reasoning'), signature }),
  ];

  call = (id, name) => this.#write('call', Object.assign(this.#open(id), { name, callIndex: this.#callsOpened++ }));
  args = (id, delta) => this.#write('args', this.#extend(id, delta));
  endCall = (id) => {
    const call = this.#items.get(id);
    const input = JSON.parse(call.whole);
    this.#message.tool_calls.push({ id, name: call.name, args: input });
    this.#checkpoint();
    return this.#write('endCall', { ...call, input });
  };
  wholeCall = (id, name, input = {}) => [
    ...this.call(id, name),
    ...this.args(id, JSON.stringify(input)),
    ...this.endCall(id),
  ];
  result = (id, output) => {
    const [newId, outputText] = [this.#newId(), spelled(output)];
    this.#checkpoint();
    this.#thread.set(newId, { type: 'tool', id: newId, tool_call_id: id, content: outputText });
    return this.#write('result', { id, output, outputText, newId });
  };
  /** `more` adds fields to each interrupt. */
  ask = (ids, more) => {
    const each = (word) => (this.can(word) ? ids.flatMap((id) => this.#write(word, this.#items.get(id))) : []);
    const interrupts = each('interrupt').map((interrupt) => ({ ...interrupt, ...more }));
    return [...each('approval'), ...this.#write('pause', { interrupts })];
  };

  finish = () => {
    this.#checkpoint();
    return this.#write(this.#callsOpened > 0 && this.can('finishWithCalls') ? 'finishWithCalls' : 'finish');
  };
  cancelled = () => this.#write('cancelled');
  fail = (error) => this.#write('fail', { error });

  #write(word, values) {
    if (!this.can(word) && !OPTIONAL_WORDS.includes(word)) throw new Error(`This protocol cannot say "${word}".`);
    const events = filled(this.#file.events[word] ?? [], {
      response: this.#response,
      run: `run-${this.#response}`,
      message: this.#message.id,
      items: this.#writtenItems,
      thread: [...this.#thread.values()],
      ...values,
    });
    for (const { item, output_index } of events) if (item) this.#writtenItems[output_index] = item;
    return events;
  }

  #open(id) {
    const index = this.#itemsOpened++;
    this.#items.set(id, { id, approvalId: `a-${id}`, item: `${this.#response}-item${index}`, index, whole: '' });
    return this.#items.get(id);
  }

  #extend(id, delta) {
    const item = this.#items.get(id) ?? this.#open(id);
    item.whole += delta;
    return { ...item, delta };
  }

  #newId() {
    return `${this.#response}-${++this.#idsMade}`;
  }

  #beginMessage(id) {
    this.#message = { type: 'ai', id, content: '', tool_calls: [] };
  }

  #checkpoint() {
    const { id, content, tool_calls } = this.#message;
    if (content || tool_calls.length > 0) this.#thread.set(id, this.#message);
  }
}
