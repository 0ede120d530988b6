// What a call would change, side by side. Every changed line shows; unchanged ones only near a change.
import { el, withAttributes } from '../../views/dom/base/elements.ts';
import { spelled } from '../../views/dom/base/spelled.ts';
import { diffLines } from './diff.ts';

const NEARBY_LINES = 2;

export interface Change {
  before: string;
  after: string;
}

export const diffStrings = {
  before: 'Now',
  after: 'After',
  unchanged: (lines: number) => `${lines.toLocaleString('en')} unchanged line${lines === 1 ? '' : 's'}`,
};

export type DiffStrings = typeof diffStrings;

/** Leading spaces are not spelled out, as an indent is plain to see beside the other lines. */
function spelledLine(line: string) {
  const [indent = ''] = /^ {0,40}(?=[^ ])/.exec(line) ?? [];
  return [indent, spelled(line.slice(indent.length))];
}

export function diffView(change: Change, ownStrings?: Partial<DiffStrings>): HTMLTableElement {
  const strings = { ...diffStrings, ...ownStrings };
  const rows = diffLines(change.before, change.after);
  const isChanged = rows.map(([before, after]) => before !== after);
  const body = el('tbody');
  let skipped = 0;
  function noteSkipped(): void {
    if (skipped === 0) return;
    body.append(el('tr', '', withAttributes(el('td', 'diff-gap', strings.unchanged(skipped)), { colspan: 2 })));
    skipped = 0;
  }
  const cell = (line: string | undefined, tag: 'del' | 'ins' | 'span') =>
    el('td', '', line !== undefined && el(tag, 'diff-line', ...spelledLine(line)));

  rows.forEach(([before, after], index) => {
    if (!isChanged.slice(Math.max(0, index - NEARBY_LINES), index + NEARBY_LINES + 1).includes(true)) {
      skipped++;
      return;
    }
    noteSkipped();
    const changed = isChanged[index];
    body.append(el('tr', '', cell(before, changed ? 'del' : 'span'), cell(after, changed ? 'ins' : 'span')));
  });
  noteSkipped();
  const head = el('thead', '', el('tr', '', el('th', '', strings.before), el('th', '', strings.after)));
  return el('table', 'diff', head, body);
}
