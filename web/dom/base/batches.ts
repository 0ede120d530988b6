// Nests a long list in two levels of batches, so that the browser skips most of it in a few steps.
import { el } from './elements.ts';
import type { Placement } from './list.ts';

const BATCH_SIZE = 16;

const batchAt = (holder: Element, index: number) => holder.children[index] ?? holder.appendChild(el('div', 'batch'));

export function inBatches(parent: Element): Placement {
  return (index) => {
    const inner = Math.floor(index / BATCH_SIZE);
    return [batchAt(batchAt(parent, Math.floor(inner / BATCH_SIZE)), inner % BATCH_SIZE), index % BATCH_SIZE];
  };
}

export function dropEmptyBatches(holder: Element): void {
  for (let last = holder.lastElementChild; last?.matches('.rg-batch'); last = holder.lastElementChild) {
    dropEmptyBatches(last);
    if (last.firstChild) return;
    last.remove();
  }
}
