import type { Input, SessionOptions } from '../session/options.ts';
import { createSession } from '../session/session.ts';
import type { Session } from '../session/types.ts';
import { fallBackToInlinedCore } from '../wasm/inlined.ts';
import type { Log } from './log.ts';

/** `onEntry` is called once the session has handled each input. */
export function recordSession(options: SessionOptions, onEntry: () => void): { session: Session; log: Log } {
  fallBackToInlinedCore();
  const log: Log = { options: {}, entries: [] };
  // Copies, as a page may reuse a buffer or change an object.
  const copy = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));
  function onInput(input: Input): void {
    options.onInput?.(input);
    if ('options' in input) {
      log.options = copy(input.options);
      return;
    }
    log.entries.push('bytes' in input ? { ...input, bytes: new Uint8Array(input.bytes) } : copy(input));
    queueMicrotask(onEntry);
  }
  return { session: createSession({ ...options, onInput }), log };
}
