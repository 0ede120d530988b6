// Says what a Stop came to. The core has decided that; this only finds the words.
import type { Part, StopOutcome, ToolPart } from '../../../session/snapshot.ts';
import { spelledText, startOf } from '../base/spelled.ts';
import { callsIn, hintFor, toolTitle } from './labels.ts';
import type { ThreadStrings } from './strings.ts';

const HINT_CHARACTERS = 40;

export function stopText(outcome: StopOutcome | undefined, parts: readonly Part[], strings: ThreadStrings): string {
  if (!outcome) return strings.interrupted;
  const { verdict, wentThrough = [], neverRan = [], inDoubt = [] } = outcome;
  const listed = [...wentThrough, ...neverRan, ...inDoubt];
  const calls = callsIn(parts);
  if (!calls.some((call) => listed.includes(call.key))) {
    if (verdict !== 'nothing_happened') return strings.interrupted;
    return parts.length > 0 ? strings.interrupted : strings.stopNothingHappened;
  }

  const hintOf = (call: ToolPart) => spelledText(startOf(hintFor(call, strings), HINT_CHARACTERS));

  /** Tells the call from those of its tool that ended differently: by its hint or, if that is the same, by its place. */
  function nameOf(call: ToolPart, alike: readonly number[]): string {
    const [title, hint] = [toolTitle(call), hintOf(call)];
    const twins = calls.filter((other) => toolTitle(other) === title);
    const unlike = twins.filter((other) => !alike.includes(other.key));
    if (unlike.length === 0) return title;
    if (hint && !unlike.map(hintOf).includes(hint)) return `${title}: ${hint}`;
    return strings.nthCall(title, twins.indexOf(call) + 1, twins.length);
  }

  function sentence(keys: readonly number[], say: (actions: string[]) => string) {
    const names = calls.filter((call) => keys.includes(call.key)).map((call) => nameOf(call, keys));
    return names.length > 0 ? [say([...new Set(names)])] : [];
  }

  return [
    verdict === 'nothing_happened' ? strings.stopNothingHappened : strings.stopped,
    ...sentence(wentThrough, strings.stopWentThrough),
    ...sentence(inDoubt, verdict === 'unknown' ? strings.stopUnknown : strings.stopChecking),
    ...sentence(neverRan, strings.stopNeverRan),
  ].join(' ');
}
