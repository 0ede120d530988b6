// Plays a trace's recorded runs into a reducer, as the user's page got them.
import type { RecordedRun } from '../../server/traces.ts';
import { createReducer } from '../../session/reducer.ts';
import type { Reducer } from '../../session/types.ts';
import { fallBackToInlinedCore } from '../../wasm/inlined.ts';

export function replayTrace(runs: readonly RecordedRun[]): Reducer {
  fallBackToInlinedCore();
  const { protocol, request } = runs[0] ?? {};
  const reducer = createReducer({ protocol, messages: request?.messages ?? request?.history });
  if (typeof request?.message === 'string') reducer.dispatch({ type: 'send', text: request.message });
  for (const { events } of runs) {
    if (reducer.getSnapshot().run.allowed.includes('retry')) reducer.dispatch({ type: 'retry' });
    reducer.feed(new TextEncoder().encode(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')));
    reducer.end();
  }
  return reducer;
}
