import type { Input, SessionOptions } from '../../session/options.ts';
import { createSession } from '../../session/session.ts';
import type { Session } from '../../session/types.ts';
import { fallBackToInlinedCore } from '../../wasm/inlined.ts';
import { copyOf, type Log } from './log.ts';

/** `onEntry` is called once the session has handled each input. */
export function recordSession(options: SessionOptions, onEntry: () => void): { session: Session; log: Log } {
  fallBackToInlinedCore();
  const log: Log = { options: {}, entries: [] };
  function onInput(input: Input): void {
    options.onInput?.(input);
    if ('options' in input) {
      log.options = copyOf(input).options;
      return;
    }
    log.entries.push(copyOf(input));
    queueMicrotask(onEntry);
  }
  return { session: createSession({ ...options, onInput }), log };
}
