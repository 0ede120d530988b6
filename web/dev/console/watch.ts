// core/inspect/watch, as wasm/inspect/console_bindings.cpp exposes it. Structured values cross as JSON.

import { inspector, type Watch } from '../../wasm/inspect.ts';
import type { Entry } from '../devtools/log.ts';
import type { ConsoleOptions } from './types.ts';

export type { StringCutter, Watch } from '../../wasm/inspect.ts';

export const consoleCore = inspector;

export function settingsOf({ redact = [], retention, parkedAfterMs = 600_000, longRunMs = 30_000 }: ConsoleOptions) {
  const { payloadBytes = 16 * 1024, logBytes = 64 * 1024 * 1024, endedRuns = 500 } = retention ?? {};
  const limits = { payloadBytes, logBytes, endedRuns, parkedAfterMs, longRunMs };
  for (const [name, value] of Object.entries(limits)) {
    if (typeof value !== 'number' || !(value >= 0))
      throw new TypeError(`Runglass: \`${name}\` must be a number from 0.`);
  }
  // Ids are shortened like any other string. Below this size they would be cut, and would no longer match.
  const bounded = Math.min(Math.max(payloadBytes, 256), 2 ** 30);
  return { ...limits, payloadBytes: bounded, redact, paths: redact.map((path) => path.split('.')) };
}

export type Settings = ReturnType<typeof settingsOf> & { tail?: { colours: boolean } };

export function openWatch(options: Record<string, unknown>, settings: Settings): Watch {
  const watch = new (consoleCore().Watch)(JSON.stringify(options), JSON.stringify(settings));
  const fault = watch.fault();
  if (!fault) return watch;
  watch.delete();
  throw new TypeError(`Runglass: ${fault}`);
}

export function tell(watch: Watch, entry: Entry): void {
  if ('bytes' in entry) watch.feed(entry.request, entry.bytes, entry.now);
  else watch.dispatch(JSON.stringify(entry.action), entry.now);
}
