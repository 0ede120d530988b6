// What became of a call, for libraries that have no state for a cancelled or unknown one and show it as an error.
import type { ToolPart } from '../../session/snapshot.ts';
import { SENTENCES } from '../../wasm/generated/vocabulary.ts';

/** The answer to a call's approval. What became of the call outranks a denial that came too late. */
export function wasApproved({ status, approval }: ToolPart): boolean | undefined {
  if (status === 'rejected') return false;
  if (approval?.decision !== 'rejected') return approval?.decision && true;
  return status === 'awaiting_approval' ? false : undefined;
}

/** Whether the call ended with no result of its own, and without being declined. */
export const wasCutOff = ({ status, outcomeUnknown }: ToolPart) => status === 'cancelled' || Boolean(outcomeUnknown);

/** Words for such a call. A cancelled read may have begun, for all that shows. */
export function cutOffWords({ status, risk }: ToolPart): string {
  if (status !== 'cancelled') return SENTENCES.unknown;
  return risk === 'read' ? SENTENCES.abandoned : SENTENCES.neverRan;
}
