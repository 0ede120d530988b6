// Other libraries have no state for these outcomes, so they show as errors. The core writes the same words in a
// request and knows them in stored history.
import type { ToolPart } from '../session/snapshot.ts';

const NEVER_RAN = 'This call was cancelled and never ran.';
const ABANDONED =
  'This call was cancelled before its result came: outcome unknown. It only reads, so it is safe to repeat.';
const UNKNOWN =
  'This call was cut off: outcome unknown, it may have happened. Do not repeat it without asking the user.';

/** The answer to a call's approval. What became of the call outranks a denial that came too late. */
export function wasApproved({ status, approval }: ToolPart): boolean | undefined {
  if (status === 'rejected') return false;
  if (approval?.decision !== 'rejected') return approval?.decision && true;
  return status === 'awaiting_approval' ? false : undefined;
}

/** Words for a call that ended with no result of its own. */
export function cutOffWords({ status, risk, outcomeUnknown }: ToolPart): string | undefined {
  if (status === 'cancelled') return risk === 'read' ? ABANDONED : NEVER_RAN;
  return outcomeUnknown ? UNKNOWN : undefined;
}
