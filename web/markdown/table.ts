import { addGroup, make } from './elements.ts';

const ROWS_IN_GROUP = 12;
const ROWS_BEFORE_FIXING = 24;
const UNBROKEN_CHARACTERS_MAX = 16;

/**
 * Gives the section that takes a table's next row.
 *
 * A browser sizes a table's columns from all of its rows, again for each frame. So a long table's columns are fixed
 * from the text of its first rows, and the rest go into further sections that are laid out one by one.
 */
export function sectionForRow(body: Element): Element {
  const table = body.parentElement as HTMLElement;
  const last = table.lastElementChild as Element;
  if (last.childElementCount < (last === body ? ROWS_BEFORE_FIXING : ROWS_IN_GROUP)) return last;
  if (last === body) fixColumns(table);
  return addGroup(table, make(table, 'tbody'));
}

function fixColumns(table: HTMLElement): void {
  const widths: number[] = [];
  for (const row of table.querySelectorAll('tr')) {
    [...row.children].forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, displayWidth(cell.textContent ?? ''));
    });
  }
  // Two characters are spare for longer values in later rows, and three for the padding.
  const least = widths.map((width) => Math.min(width, UNBROKEN_CHARACTERS_MAX) + 5);
  const columns = widths.map((width, column) => `minmax(${least[column]}ch,${width + 5}fr)`);
  table.style.setProperty('--rg-columns', columns.join(' '));
  table.style.minInlineSize = `${least.reduce((sum, width) => sum + width)}ch`;
  table.classList.add('rg-long');
}

/** East Asian characters are twice as wide as others. */
function displayWidth(text: string): number {
  return text.replace(/[\u2e80-\ud7ff]/g, '__').length;
}
