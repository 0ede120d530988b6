import { addGroup, make } from './elements.ts';

const ITEMS_BEFORE_GROUPING = 64;
const ITEMS_IN_GROUP = 16;

/** Appends an item. The items of a very long list go into groups, which screen readers ignore. */
export function appendItem(list: Element, item: Element, index: number): void {
  const grouped = index - ITEMS_BEFORE_GROUPING;
  if (grouped >= 0 && grouped % ITEMS_IN_GROUP === 0) {
    addGroup(list, make(list, 'div')).setAttribute('role', 'none');
    // Containment would start the numbers again in each group.
    if (list.localName === 'ol') item.setAttribute('value', String(Number(list.getAttribute('start') ?? 1) + index));
  }
  (grouped < 0 ? list : (list.lastElementChild as Element)).append(item);
}
