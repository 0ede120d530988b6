import { createReducer, createSession } from 'runglass';
import { Speaker } from '../../support/speaker.mjs';
import { PATIENCE_MS } from '../../support/waiting.mjs';
import { bytesOf } from '../../support/wire.mjs';

/** Recorded events, framed as their protocol frames them. */
export function framed(protocol, events) {
  const { frame } = new Speaker(protocol);
  return events.map((event) => frame(event)).join('');
}

export const streamResponse = (body) => new Response(body, { headers: { 'content-type': 'text/event-stream' } });

/** Feeds the body to a new reducer, in pieces whose sizes the seed decides. */
export function replay(protocol, body, { seed = 1, ...options } = {}) {
  const reducer = createReducer({ protocol, ...options });
  const bytes = bytesOf(body);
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

/** A session whose requests get these lists of events in turn. */
export function converse(t, protocol, answers, options = {}) {
  const requests = [];
  async function fetch(url, { body, headers, signal }) {
    requests.push({ url, headers, signal, body: body && JSON.parse(body) });
    return streamResponse(framed(protocol, answers.shift() ?? []));
  }
  const session = createSession({ protocol, url: 'http://localhost/api', fetch, ...options });
  t.after(() => session.dispose());
  return { session, requests };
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
