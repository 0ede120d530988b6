import { copyText } from '../dom/base/clipboard.ts';
import { download } from '../dom/base/download.ts';
import { addGroup, make, makeButton, stringOf } from './elements.ts';
import { tableText } from './table-export.ts';
import type { MarkdownStrings, MarkdownViewOptions } from './view-options.ts';

const NOTICE_MS = 1500;
const ROWS_IN_GROUP = 16;
const ROWS_BEFORE_FIXING = 16;
const UNBROKEN_CHARACTERS_MAX = 16;
/** Width to allow for a cell's padding, and for letters that are wider than a digit. */
const SPARE_CHARACTERS = 4;

function makeBar(scroller: Element, options: MarkdownViewOptions): Element {
  // The styles show the label, so that it is no part of a selection or of the answer's text.
  const named = (button: Element, name: keyof MarkdownStrings) => {
    button.setAttribute('aria-label', stringOf(options, name));
    return button;
  };
  const copy = makeButton(scroller, 'rg-table-action', async () => {
    named(copy, (await copyText(tableText(scroller, '\t'))) ? 'copied' : 'copyFailed');
    setTimeout(named, NOTICE_MS, copy, 'copyTable');
  });
  // Excel reads a file as UTF-8 only if it begins with a byte order mark.
  const save = makeButton(scroller, 'rg-table-action', () =>
    download('table.csv', `\ufeff${tableText(scroller, ',')}\r\n`),
  );
  return make(scroller, 'div', 'rg-table-bar', named(copy, 'copyTable'), named(save, 'downloadCsv'));
}

/** Makes the element in which a wide table scrolls, by keyboard too, and the buttons below it. */
export function makeScroller(table: Element, options: MarkdownViewOptions): Element {
  const scroller = make(table, 'div', 'rg-table', table);
  scroller.tabIndex = 0;
  scroller.setAttribute('role', 'group');
  scroller.setAttribute('aria-label', stringOf(options, 'table'));
  return make(table, 'div', 'rg-table-frame', scroller, makeBar(scroller, options));
}

/**
 * Places the rows of a table's body.
 *
 * A browser sizes a table's columns from all of its rows, again for each frame. So a long table's columns are sized
 * from the lengths of its texts, and its later rows go into further sections that are laid out one by one.
 */
export class TableRows {
  readonly #table: HTMLElement;
  readonly #shares: number[] = [];
  readonly #least: number[] = [];
  #section: Element;
  #rowsLeft = ROWS_BEFORE_FIXING;

  constructor(body: Element) {
    this.#table = body.parentElement as HTMLElement;
    this.#section = body;
  }

  sectionForNext(): Element {
    if (this.#rowsLeft-- > 0) return this.#section;
    const isFirst = this.#least.length === 0;
    this.#fit(isFirst ? this.#table : this.#section, isFirst);
    this.#rowsLeft = ROWS_IN_GROUP - 1;
    this.#section = addGroup(this.#table, make(this.#table, 'tbody'));
    return this.#section;
  }

  /** The first rows decide how spare room is shared. Later ones only widen a column in which a word would break. */
  #fit(rows: Element, isFirst: boolean): void {
    const before = this.#least.join();
    for (const row of rows.querySelectorAll('tr')) {
      for (let cell = row.firstChild, column = 0; cell; cell = cell.nextSibling, column++) {
        if (!isFirst && this.#least[column] === UNBROKEN_CHARACTERS_MAX) continue;
        const width = displayWidth(cell.textContent as string);
        if (isFirst) this.#shares[column] = Math.max(this.#shares[column] ?? 1, width);
        this.#least[column] = Math.max(this.#least[column] ?? 1, Math.min(width, UNBROKEN_CHARACTERS_MAX));
      }
    }
    if (this.#least.join() === before) return;
    const least = this.#least.map((width) => width + SPARE_CHARACTERS);
    const columns = least.map((width, column) => `minmax(${width}ch,${this.#shares[column]}fr)`);
    this.#table.style.setProperty('--rg-columns', columns.join(' '));
    this.#table.style.minInlineSize = `${least.reduce((sum, width) => sum + width)}ch`;
    this.#table.className = 'rg-long';
  }
}

/** East Asian characters are twice as wide as others. */
function displayWidth(text: string): number {
  return text.replace(/[\u2e80-\ud7ff]/g, '__').length;
}
