// Says what a Stop came to. The core has decided that; this only finds the words.
import type { Part, StopOutcome } from '../../../session/snapshot.ts';
import { spelledText, startOf } from '../base/spelled.ts';
import { callsIn, hintFor, toolTitle } from './labels.ts';
import type { ThreadStrings } from './strings.ts';

const HINT_CHARACTERS = 40;

export function stopText(outcome: StopOutcome | undefined, parts: readonly Part[], strings: ThreadStrings): string {
  if (!outcome) return strings.interrupted;
  const { verdict, wentThrough = [], neverRan = [], inDoubt = [] } = outcome;
  const listed = new Set([...wentThrough, ...neverRan, ...inDoubt]);
  const calls = callsIn(parts).filter((call) => listed.has(call.key));
  if (calls.length === 0) {
    if (verdict !== 'nothing_happened') return strings.interrupted;
    return parts.length > 0 ? strings.interrupted : strings.stopNothingHappened;
  }

  function sentence(keys: readonly number[], say: (actions: string[]) => string) {
    const names = calls
      .filter((call) => keys.includes(call.key))
      .map((call) => {
        // Two calls of one tool may have ended differently.
        const hasTwin = calls.some((other) => other.name === call.name && !keys.includes(other.key));
        const hint = hasTwin && spelledText(startOf(hintFor(call, strings), HINT_CHARACTERS));
        return hint ? `${toolTitle(call)}: ${hint}` : toolTitle(call);
      });
    return names.length > 0 ? [say([...new Set(names)])] : [];
  }

  return [
    verdict === 'nothing_happened' ? strings.stopNothingHappened : strings.stopped,
    ...sentence(wentThrough, strings.stopWentThrough),
    ...sentence(inDoubt, verdict === 'unknown' ? strings.stopUnknown : strings.stopChecking),
    ...sentence(neverRan, strings.stopNeverRan),
  ].join(' ');
}
