// How a text part grew. Slicing the text would tell the same, but copies all of it on every frame.
import type { TextPart } from './snapshot.ts';

interface Growth {
  /** The pieces appended so far, shared by all versions of the part. This version has the first `count`. */
  pieces: string[];
  count: number;
}

const growths = new WeakMap<object, Growth>();

/** Notes that `next` is `previous` with `added` at its end. */
export function recordGrowth(previous: object, next: object, added: string): void {
  const growth = growths.get(previous) ?? { pieces: [], count: 0 };
  growths.set(previous, growth);
  growths.set(next, { pieces: growth.pieces, count: growth.pieces.push(added) });
}

/** The text that `next` adds to `previous`, or undefined if it was rewritten. */
export function addedText(previous: TextPart, next: TextPart): string | undefined {
  const from = growths.get(previous);
  const to = growths.get(next);
  if (from && to && from.pieces === to.pieces && from.count <= to.count) {
    return to.pieces.slice(from.count, to.count).join('');
  }
  return next.text.startsWith(previous.text) ? next.text.slice(previous.text.length) : undefined;
}
