// Plays a trace's recorded runs into a reducer, as the user's page got them.
import type { RecordedRun } from '../server/traces.ts';
import { createReducer } from '../session/reducer.ts';
import type { Reducer } from '../session/types.ts';
import { fallBackToInlinedCore } from '../wasm/inlined.ts';

export function replayTrace(runs: readonly RecordedRun[]): Reducer {
  fallBackToInlinedCore();
  // A request holds all that came before it, unless it is a native decision.
  const first = runs.findLastIndex(({ request }) => request.messages ?? request.message);
  const played = runs.slice(Math.max(first, 0));
  const { protocol, request } = played[0] ?? {};
  const reducer = createReducer({ protocol, messages: request?.messages ?? request?.history });
  if (typeof request?.message === 'string') reducer.dispatch({ type: 'send', text: request.message });
  const frames = played.flatMap(({ events }) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`));
  reducer.feed(new TextEncoder().encode(frames.join('')));
  reducer.end();
  return reducer;
}
