// A session whose server and clock the test plays by hand. Each snapshot on the way is checked.
import { setImmediate } from 'node:timers/promises';
import { createSession } from 'runglass';
import { historyIn } from './history.mjs';
import { assertHonest, codesOf, partsOf, textOf } from './snapshot.mjs';
import { Speaker } from './speaker.mjs';
import { bytesOf } from './wire.mjs';

/** A promise with its `resolve` and `reject`. */
export function pending() {
  const ends = {};
  return Object.assign(new Promise((resolve, reject) => Object.assign(ends, { resolve, reject })), ends);
}

/** A function whose callers wait for the test. `calls` has each one's arguments, `resolve` and `reject`. */
export function byHand() {
  const calls = [];
  const ask = (question, context) => {
    const answer = pending();
    const settle = (end) => (value) => setImmediate(end(value));
    calls.push({ question, context, resolve: settle(answer.resolve), reject: settle(answer.reject) });
    return answer;
  };
  return Object.assign(ask, { calls });
}

class Exchange {
  response = pending();
  #body;
  #closed = false;

  constructor(url, { method, headers, body, signal }) {
    Object.assign(this, { url, method, headers, signal, body: body && JSON.parse(body) });
    signal?.addEventListener('abort', () => this.cut(signal.reason));
  }

  head(status = 200, headers = { 'content-type': 'text/event-stream' }) {
    if (this.#body) return;
    const body = new ReadableStream({
      start: (controller) => {
        this.#body = controller;
      },
    });
    this.response.resolve(new Response(status === 204 ? null : body, { status, headers }));
  }

  write(chunk) {
    this.head();
    if (!this.#closed) this.#body.enqueue(typeof chunk === 'string' ? bytesOf(chunk) : chunk);
  }

  end() {
    this.head();
    if (!this.#closed) this.#body.close();
    this.#closed = true;
  }

  cut(error) {
    this.#closed = true;
    if (this.#body) this.#body.error(error);
    else this.response.reject(error);
  }
}

class Chat {
  requests = [];
  #timers;
  #protocol;

  constructor(t, protocol, options) {
    this.#timers = t.mock.timers;
    this.#protocol = protocol;
    /** Makes this protocol's events. */
    this.say = new Speaker(protocol);
    this.session = createSession({ protocol, url: '/chat', threadId: 't', fetch: this.#fetch, ...options });
    t.after(() => this.session.dispose());
  }

  #fetch = async (url, init) => {
    this.requests.push(new Exchange(url, init));
    return this.request.response;
  };

  get request() {
    return this.requests.at(-1);
  }
  get snapshot() {
    return this.session.getSnapshot();
  }
  get run() {
    return this.snapshot.run;
  }
  get connection() {
    return this.snapshot.connection.status;
  }
  get answer() {
    return this.snapshot.messages.at(-1);
  }
  get parts() {
    return partsOf(this.snapshot);
  }
  get text() {
    return textOf(this.snapshot);
  }
  get tools() {
    return partsOf(this.snapshot, 'tool');
  }
  get statuses() {
    return this.tools.map(({ status }) => status);
  }
  get codes() {
    return codesOf(this.snapshot);
  }

  async settle() {
    await setImmediate();
    assertHonest(this.snapshot);
  }

  /** Calls a session's method, and does not wait for the run. */
  async act(method, ...args) {
    this.session[method](...args);
    await this.settle();
  }

  send(text = 'Hello', options) {
    return this.act('send', text, options);
  }

  async wait(ms) {
    for (let passed = 0, step = Math.min(ms, Math.max(50, ms / 200)); passed < ms; passed += step) {
      this.#timers.tick(step);
      await this.settle();
    }
  }

  framed(events, firstId) {
    return events.flat(Infinity).map((event, index) => this.say.frame(event, firstId && firstId + index));
  }

  async write(...chunks) {
    const { request } = this;
    for (const chunk of chunks) {
      request.write(chunk);
      await this.settle();
    }
  }

  /** Sends events on the latest request. */
  play(...events) {
    return this.write(...this.framed(events));
  }

  /** The same, and ends the body. */
  async reply(...events) {
    const { request } = this;
    await this.play(...events);
    request.end();
    await this.settle();
  }

  async cut(error = new TypeError('network error')) {
    this.request.cut(error);
    await this.settle();
  }

  async refuse(status, body = '', headers = {}) {
    this.request.head(status, headers);
    this.request.write(body);
    await this.reply();
  }

  /** A whole response that is only this text. */
  answerWith(text, id) {
    return this.reply(this.say.start(id), this.say.wholeText(text), this.say.finish());
  }

  /** What the latest request tells the model, as `kind: text` lines. */
  async history() {
    return historyIn[this.#protocol](this.request.body);
  }
}

const mocked = new WeakSet();

export function openChat(t, protocol, options) {
  if (!mocked.has(t)) t.mock.timers.enable({ apis: ['setTimeout', 'Date'], now: Date.UTC(2027, 0, 1) });
  mocked.add(t);
  return new Chat(t, protocol, options);
}

/** A chat whose first request is out. */
export async function startChat(t, protocol, options) {
  const chat = openChat(t, protocol, options);
  await chat.send();
  return chat;
}
