// Nests a long list in boxes ("batches") that the styles let the browser skip while they are off screen. It can then
// pass over hundreds of items by looking at a few boxes.
import { el } from './elements.ts';
import type { Placement } from './list.ts';

const BATCH_SIZE = 16;
/** A span is an outer batch of any size. Each of these is the distance of a span's end from the end of the list. */
const SPAN_ENDS = [64, 8, 2];

/** A guess at a message's height, as in thread.css. */
const ITEM_PIXELS = 188;

const batchAt = (holder: Element, index: number) =>
  (holder.children[index] ?? holder.appendChild(el('div', 'batch'))) as HTMLElement;

/** Two levels of batches, after the parent's first `taken` children. */
export function inBatches(parent: Element, taken = 0): Placement {
  return (index) => {
    const inner = Math.floor(index / BATCH_SIZE);
    return [batchAt(batchAt(parent, taken + Math.floor(inner / BATCH_SIZE)), inner % BATCH_SIZE), index % BATCH_SIZE];
  };
}

/**
 * For a list that starts with `count` items and is read at its end. Each batch that the browser has seen costs every
 * frame a little, so those items go in a few spans, longer the older they are, which hide the batches within.
 */
export function inSpans(parent: Element, count: number): Placement {
  const ends = SPAN_ENDS.map((distance) => count - distance).filter((end) => end > BATCH_SIZE);
  // The top is laid out before a page scrolls to the end, so it has a short span of its own.
  if (ends.length > 0) ends.unshift(BATCH_SIZE);
  return (index) => {
    const place = ends.filter((end) => end <= index).length;
    const start = ends[place - 1] ?? 0;
    if (place === ends.length) return inBatches(parent, place)(index - start);
    const span = batchAt(parent, place);
    if (index === start)
      span.style.containIntrinsicBlockSize = `auto ${((ends[place] as number) - start) * ITEM_PIXELS}px`;
    return inBatches(span)(index - start);
  };
}

export function dropEmptyBatches(holder: Element): void {
  for (let last = holder.lastElementChild; last?.matches('.rg-batch'); last = holder.lastElementChild) {
    dropEmptyBatches(last);
    if (last.firstChild) return;
    last.remove();
  }
}
