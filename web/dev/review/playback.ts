// A reducer that is told a turn's recorded runs, with a stand-in for the server that answers its cancels and look-ups.
import type { Json } from '../../server/http.ts';
import type { RecordedRun } from '../../server/traces.ts';
import type { Operation } from '../../session/options.ts';
import { createReducer } from '../../session/reducer.ts';
import type { Action, Effect, Reducer } from '../../session/types.ts';
import { fallBackToInlinedCore } from '../../wasm/inlined.ts';

export class Playback {
  readonly reducer: Reducer;
  /** These are answered between runs, as a page whose stop is confirmed reads no further. */
  readonly #asked: Effect[] = [];

  /** `outcomes` has what became of the calls that a run left open. */
  constructor(
    first: RecordedRun | undefined,
    private readonly outcomes: readonly Operation[],
  ) {
    fallBackToInlinedCore();
    const { protocol, request } = first ?? {};
    const messages = request?.messages ?? request?.history;
    this.reducer = createReducer({ protocol, messages, wireFields: true, cancel: true, lookup: true });
    if (typeof request?.message === 'string') this.#dispatch({ type: 'send', text: request.message });
  }

  /** Does what the user did to bring this run about. */
  begin({ declined = [] }: RecordedRun): void {
    for (const part of this.reducer.getSnapshot().messages.at(-1)?.parts ?? []) {
      const approvalId = (part as { wire?: { approval?: { id: string } } }).wire?.approval?.id;
      if (part.type === 'tool' && declined.includes(approvalId ?? ''))
        this.#dispatch({ type: 'reject', toolCallId: part.id });
    }
    if (this.reducer.getSnapshot().run.allowed.includes('retry')) this.#dispatch({ type: 'retry' });
    this.#answer();
    if (this.reducer.getSnapshot().run.confirmation) this.#dispatch({ type: 'confirm' });
  }

  feed(events: readonly Json[]): void {
    const text = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
    this.#asked.push(...this.reducer.feed(new TextEncoder().encode(text)));
  }

  stop(): void {
    if (this.reducer.getSnapshot().run.allowed.includes('stop')) this.#dispatch({ type: 'stop' });
  }

  end(): void {
    this.#asked.push(...this.reducer.end());
    this.#answer();
  }

  #dispatch(action: Action): void {
    this.#asked.push(...this.reducer.dispatch(action));
  }

  #answer(): void {
    for (let effect = this.#asked.shift(); effect; effect = this.#asked.shift()) {
      const { id } = effect as { id: number };
      if (effect.type === 'cancel') this.#dispatch({ type: 'reply', id, value: { stopped: true, operations: [] } });
      if (effect.type !== 'lookup') continue;
      const { toolCallId } = effect;
      const known = this.outcomes.findLast((outcome) => outcome.toolCallId === toolCallId);
      this.#dispatch({ type: 'reply', id, value: known ?? { toolCallId, status: 'unknown' } });
    }
  }
}
