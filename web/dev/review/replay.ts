// Plays a trace's recorded runs into a reducer, as the user's page got them.
import type { RecordedRun } from '../../server/traces.ts';
import { createReducer } from '../../session/reducer.ts';
import type { Reducer } from '../../session/types.ts';
import { fallBackToInlinedCore } from '../../wasm/inlined.ts';

function decline(reducer: Reducer, approvalIds: string[]): void {
  for (const part of reducer.getSnapshot().messages.at(-1)?.parts ?? []) {
    const approvalId = (part as { wire?: { approval?: { id: string } } }).wire?.approval?.id;
    if (part.type === 'tool' && approvalIds.includes(approvalId ?? ''))
      reducer.dispatch({ type: 'reject', toolCallId: part.id });
  }
}

export function replayTrace(runs: readonly RecordedRun[]): Reducer {
  fallBackToInlinedCore();
  const { protocol, request } = runs[0] ?? {};
  const reducer = createReducer({ protocol, messages: request?.messages ?? request?.history, wireFields: true });
  if (typeof request?.message === 'string') reducer.dispatch({ type: 'send', text: request.message });
  for (const { events, declined = [] } of runs) {
    decline(reducer, declined);
    if (reducer.getSnapshot().run.allowed.includes('retry')) reducer.dispatch({ type: 'retry' });
    reducer.feed(new TextEncoder().encode(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')));
    reducer.end();
  }
  return reducer;
}
