import { createReducer, createSession } from 'runglass';
import { PATIENCE_MS } from '../../support/waiting.mjs';

const encoder = new TextEncoder();

/** Frames each event, named by its `type` where it has one. A string is sent as it is. */
export function sse(events) {
  const frame = (event) =>
    typeof event === 'string'
      ? `data: ${event}\n\n`
      : `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
  return events.map(frame).join('');
}

export const streamResponse = (body) => new Response(body, { headers: { 'content-type': 'text/event-stream' } });

/** Feeds the body to a new reducer, in pieces whose sizes the seed decides. */
export function replay(protocol, body, { seed = 1, ...options } = {}) {
  const reducer = createReducer({ protocol, ...options });
  const bytes = encoder.encode(body);
  for (let start = 0, state = seed; start < bytes.length; ) {
    state = (state * 48271) % 2147483647;
    const end = start + 1 + (state % (state & 64 ? 7 : 900));
    reducer.feed(bytes.subarray(start, end));
    start = end;
  }
  reducer.end();
  const snapshot = reducer.getSnapshot();
  reducer.dispose();
  return snapshot;
}

/** A session whose requests get these answers in turn: lists of events, or responses. */
export function converse(t, protocol, answers, options = {}) {
  const requests = [];
  async function fetch(url, { body, headers, signal }) {
    requests.push({ url, headers, signal, body: body && JSON.parse(body) });
    const answer = answers.shift() ?? [];
    return Array.isArray(answer) ? streamResponse(sse(answer)) : answer;
  }
  const session = createSession({ protocol, url: 'http://localhost/api', fetch, ...options });
  t.after(() => session.dispose());
  return { session, requests };
}

/** A response that stays open, for the test to write to. */
export function openStream(...events) {
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  // The session may have hung up.
  const write = (...more) => void writer.write(encoder.encode(sse(more))).catch(() => {});
  write(...events);
  return { response: streamResponse(readable), write, close: () => void writer.close().catch(() => {}) };
}

export function until(store, holds) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`Still: ${JSON.stringify(store.getSnapshot())}`)), PATIENCE_MS);
    function check() {
      if (!holds(store.getSnapshot())) return;
      clearTimeout(timer);
      unsubscribe();
      resolve(store.getSnapshot());
    }
    const unsubscribe = store.subscribe(check);
    check();
  });
}

export const reaches = (store, status) => until(store, ({ run }) => run.status === status);

export const partsOf = ({ messages }, type) =>
  messages.flatMap(({ role, parts }) => (role === 'assistant' ? parts.filter((part) => part.type === type) : []));

export const textOf = (snapshot, type = 'text') =>
  partsOf(snapshot, type)
    .map(({ text }) => text)
    .join('');
