// A reducer with its storage calls in reach.
import { openReducer } from '../../web/session/reducer.ts';
import { fallBackToInlinedCore } from '../../web/wasm/inlined.ts';

export const sse = (...events) => Buffer.from(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));

/** It follows `entries` until `lead()`. `keep()` saves what is new, adds it to them and gives it. */
export function conversation(options, earlier = []) {
  fallBackToInlinedCore();
  const [reducer, , engine] = openReducer({ threadId: 't', ...options });
  const entries = [...earlier];
  const load = (entry) => reducer.dispatch({ type: 'load', entry });
  entries.forEach(load);
  function keep() {
    const entry = engine.save(false);
    if (entry) entries.push(entry);
    return entry;
  }
  return { ...reducer, engine, entries, load, keep, lead: () => reducer.dispatch({ type: 'lead' }) };
}
