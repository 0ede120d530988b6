// The `edit` feedback event.

import type { Message } from '../../session/snapshot.ts';
import type { SlotContext } from '../../views/dom/base/slot.ts';
import { trustCore } from './bindings.ts';

/** The words that were added, removed or replaced, over the original's words. */
export function editRatio(original: string, edited: string): number {
  if (typeof original !== 'string' || typeof edited !== 'string') {
    throw new TypeError('Runglass: editRatio() takes two strings.');
  }
  const ratio = trustCore().editRatio(original, edited);
  if (ratio < 0) throw new RangeError('Runglass: editRatio() takes drafts that differ over 100,000 words at most.');
  return ratio;
}

/** A call's draft is its longest text argument. */
function draftIn(input: unknown): [field: string, text: string] | undefined {
  const texts = Object.entries(Object(input)).filter(
    (entry): entry is [string, string] => typeof entry[1] === 'string',
  );
  return texts.sort(([, a], [, b]) => b.length - a.length)[0];
}

/** Reports each draft that the user changed in its approval card. */
export function watchEdits({ dispatch }: SlotContext): (message: Message) => void {
  const proposed = new Map<number, unknown>();
  return ({ id, parts, feedback }) => {
    for (const part of parts) {
      if (part.type !== 'tool' || !part.approval) continue;
      if (part.status === 'awaiting_approval' && !part.approval.decision) proposed.set(part.key, part.input);
      else if (proposed.has(part.key)) {
        const [field = '', original] = draftIn(proposed.get(part.key)) ?? [];
        const edited = Object(part.approval.requestedInput ?? part.input)[field];
        proposed.delete(part.key);
        if (!feedback || original === undefined || typeof edited !== 'string' || edited === original) continue;
        // This runs while a frame is being drawn, so the action waits until the drawing is done.
        queueMicrotask(() =>
          dispatch({
            type: 'giveFeedback',
            messageId: id,
            feedback: { type: 'edit', value: editRatio(original, edited) },
          }),
        );
      }
    }
  };
}
