// Only the rows in sight are projected and drawn, so a long log costs what a short one does.
import { button, type Child, el, withAttributes } from '../../../views/dom/base/elements.ts';
import { createList, type View } from '../../../views/dom/base/list.ts';
import type { ConsoleStrings } from '../strings.ts';
import type { RowDetails, RunSummary, TimelineRow, WatchedRun } from '../types.ts';
import { badge, facts, panel, payload, redrawn, scopeOf, scrollable } from './parts.ts';

/** As in console.css. */
const ROW_HEIGHT = 32;
const SPARE_ROWS = 6;
const USUAL_HEIGHT = 400;

function cellsOf(row: TimelineRow, strings: ConsoleStrings): Child[] {
  const { approval, repeats, replaces, replacedBy } = row;
  const remarks = [
    repeats && strings.repeats(repeats),
    replaces && strings.retries(replaces),
    replacedBy && strings.retriedBy(replacedBy),
    approval?.decision && strings.states[approval.decision],
    approval?.scope.join(', '),
    row.detail,
  ];
  const ms = row.durationMs || row.reportedMs;
  return [
    el('span', 'op-aside', `#${row.id}`),
    el('span', 'op-aside op-time', row.at !== undefined && strings.time(row.at)),
    el('span', 'op-aside op-kind', strings.kinds[row.kind]),
    el('span', 'op-title', row.name, row.name && ' ', el('span', 'op-aside', remarks.filter(Boolean).join(' · '))),
    row.status ? badge(strings, row.status) : el('span'),
    el('span', 'op-aside op-time', ms ? strings.duration(ms) : ''),
  ];
}

function detailsOf(row: RowDetails, strings: ConsoleStrings): Child[] {
  const { approval, reportedMs } = row;
  const changes = row.changes?.map(({ status, at }) =>
    [strings.states[status], at !== undefined && strings.time(at)].filter(Boolean).join(' '),
  );
  const subject = [row.name, row.detail].filter(Boolean).join(': ');
  return [
    facts(
      [`#${row.id} ${strings.kinds[row.kind]}`, subject, row.status && badge(strings, row.status)],
      [strings.changes, changes?.join(' → ')],
      [strings.scope, ...scopeOf(approval?.scope ?? [])],
      [strings.decision, approval?.decision && badge(strings, approval.decision), approval?.reason],
      [strings.reported, reportedMs !== undefined && strings.duration(reportedMs)],
      [strings.input, payload(row.input, strings.input)],
      [strings.output, payload(row.output, strings.output)],
    ),
  ];
}

export function timelineView(run: WatchedRun, strings: ConsoleStrings): View<RunSummary> {
  const rows = el('ol', 'op-rows');
  const extent = el('div', 'op-extent', rows);
  const scroller = scrollable(el('div', 'op-scroller', extent), strings.timeline);
  const all = withAttributes(el('input'), { type: 'checkbox' });
  const details = el('div', 'op-details');
  const drawDetails = redrawn(details, (row: RowDetails | undefined) => (row ? detailsOf(row, strings) : []));
  let [top, height, total, following] = [0, USUAL_HEIGHT, 0, true];
  let opened = 0;

  const list = createList<{ key: number; place: number; row: TimelineRow }>(rows, ({ key }) => {
    const toggle = button('op-row', '', () => {
      opened = opened === key ? 0 : key;
      following = false;
      draw();
    });
    const drawCells = redrawn(toggle, (row: TimelineRow) => cellsOf(row, strings));
    const element = el('li', '', toggle);
    return {
      element,
      update({ place, row }) {
        withAttributes(element, { 'aria-posinset': place + 1, 'aria-setsize': total });
        withAttributes(toggle, { 'aria-pressed': opened === key });
        drawCells(row);
      },
    };
  });

  function draw(): void {
    const before = total;
    total = run.timeline({ count: 0, all: all.checked }).total;
    const lowest = Math.max(total * ROW_HEIGHT - height, 0);
    top = following ? lowest : Math.min(top, lowest);
    const from = Math.max(Math.floor(top / ROW_HEIGHT) - SPARE_ROWS, 0);
    const count = Math.ceil(height / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const shown = run.timeline({ from, count, all: all.checked }).rows;
    list.update(shown.map((row, index) => ({ key: row.id, place: from + index, row })));
    extent.style.height = `${total * ROW_HEIGHT}px`;
    rows.style.top = `${from * ROW_HEIGHT}px`;
    drawDetails(run.details(opened));
    // Scrolling forces a layout, so it waits until this view is in the document and the others have drawn.
    if (following && total !== before) queueMicrotask(() => (scroller.scrollTop = total * ROW_HEIGHT));
  }

  scroller.onscroll = () => {
    const movedUp = scroller.scrollTop < top - 1;
    [top, height] = [scroller.scrollTop, scroller.clientHeight];
    following = top + height >= total * ROW_HEIGHT - 2 || (following && !movedUp);
    draw();
  };
  all.onchange = draw;

  const filter = el('label', 'op-corner op-aside', all, strings.allTransitions);
  return { element: panel('timeline', strings.timeline, filter, scroller, details), update: draw };
}
