// The page of `runglass review`.

import { trust } from '../../features/trust/trust.ts';
import { button, el, fill, group, withAttributes } from '../../views/dom/base/elements.ts';
import { mountThread } from '../../views/dom/thread/thread.ts';
import { type Attempt, call } from './api.ts';
import { linkToApp } from './app-links.ts';
import { labelForm } from './label-form.ts';
import { replayTrace } from './replay.ts';
import { signalList, taskTable, traceSummary } from './rows.ts';
import type { Filter, Summary, Trace, TraceRow } from './types.ts';

const PAGE_SIZE = 100;
const FILTERS: [Filter, string][] = [
  ['negative', 'Negative'],
  ['task', 'Tasks'],
  ['labelled', 'Labelled'],
  ['all', 'All'],
];

const INEXACT = 'This answer was cut off. The replay has what the server sent, and the user may have seen less.';

const remark = (text: string) => el('p', 'review-remark', text);

export function mountReviewer(parent: ParentNode): void {
  let filter: Filter = 'negative';
  let opened: TraceRow | undefined;
  let app: string | undefined;
  let closeReplay = () => {};
  /** By trace, since a filter or Reload replaces the row of the one that is open. */
  const redraws = new Map<string, () => void>();
  const status = withAttributes(el('p', 'review-status'), { role: 'status' });
  const totals = el('p', 'review-totals');
  const problems = el('div', 'review-problems');
  const tasks = el('div');
  const list = el('ul', 'review-list');
  const detail = el('main', 'review-detail', remark('Choose a trace to replay it.'));

  linkToApp(detail, () => app);

  const attempt: Attempt = async (step) => {
    try {
      const said = await step();
      fill(withAttributes(status, { 'data-tone': undefined }), said);
    } catch (error) {
      fill(withAttributes(status, { 'data-tone': 'negative' }), (error as Error).message);
    }
  };

  async function open(row: TraceRow): Promise<undefined> {
    opened = row;
    const trace = await call<Trace>('trace', { traceId: row.traceId });
    const { runs } = trace;
    if (opened !== row) return;
    closeReplay();
    const replay = withAttributes(el('section', 'review-replay'), { 'aria-label': 'Replay', tabindex: 0 });
    const form = labelForm(row, attempt, () => {
      redraws.get(row.traceId)?.();
      return showSummary();
    });
    fill(detail, signalList(row), replay, runs.length > 0 && form);
    if (runs.length === 0)
      return void fill(
        replay,
        remark('This trace is not in the logs. It has expired, or its conversation was deleted.'),
      );
    const { reducer, isExact } = replayTrace(trace);
    const thread = mountThread(replay, reducer, { plugins: [trust({ levels: true })] });
    if (!isExact) replay.append(remark(INEXACT));
    replay.scrollTop = replay.scrollHeight;
    closeReplay = () => {
      thread.dispose();
      reducer.dispose();
    };
  }

  function item(listed: TraceRow): HTMLElement {
    const row = opened?.traceId === listed.traceId ? Object.assign(opened, listed) : listed;
    const redraw = () => fill(opener, ...traceSummary(row));
    const opener = button('review-trace', '', () => {
      list.querySelector('[aria-current]')?.removeAttribute('aria-current');
      opener.ariaCurrent = 'true';
      void attempt(() => open(row));
    });
    if (row === opened) opener.ariaCurrent = 'true';
    redraws.set(row.traceId, redraw);
    redraw();
    return el('li', '', opener);
  }

  async function showRows(offset: number): Promise<undefined> {
    const asked = filter;
    const rows = await call<TraceRow[]>('list', { filter, offset, limit: PAGE_SIZE });
    if (asked !== filter) return;
    if (offset === 0) fill(list, rows.length === 0 && el('li', '', remark('There is no such trace.')));
    if (offset === 0 || offset === list.childElementCount) list.append(...rows.map(item));
    more.hidden = rows.length < PAGE_SIZE;
  }

  async function showSummary(reload = false): Promise<void> {
    const summary = await call<Summary>('summary', { reload });
    const { counts, events, unmatched } = summary;
    app = summary.app;
    for (const { value, name, element } of filters) {
      fill(withAttributes(element, { 'aria-pressed': value === filter }), `${name} ${counts[value]}`);
    }
    const matching = unmatched > 0 ? `${unmatched} with no trace` : 'each with its trace';
    fill(totals, events > 0 ? `Feedback events: ${events}, ${matching}` : 'No feedback yet');
    fill(problems, ...summary.problems.map((problem) => el('p', '', problem)));
    fill(tasks, filter === 'task' && summary.tasks.length > 0 && taskTable(summary.tasks));
  }

  const show = (reload: boolean, said?: string) =>
    attempt(async () => {
      await showSummary(reload);
      await showRows(0);
      return said;
    });
  const more = button('button', 'Show more', () => attempt(() => showRows(list.childElementCount)));
  const filters = FILTERS.map(([value, name]) => {
    const element = button('button', name, () => {
      filter = value;
      void show(false);
    });
    return { value, name, element };
  });
  const exportAll = button('button', 'Export dataset', () =>
    attempt(async () => {
      const { file, written, expired } = await call<{ file: string; written: number; expired: number }>('export');
      const left = expired > 0 ? ` Left out, with no trace in the logs: ${expired}.` : '';
      return `Exported ${written} ${written === 1 ? 'case' : 'cases'} to ${file}.${left}`;
    }),
  );

  const reload = button('button', 'Reload', () => show(true, 'The logs have been read again.'));
  const header = el('header', 'review-header', el('h1', '', 'Runglass review'), totals, status, reload, exportAll);
  const choices = group('review-row', 'Filter', ...filters.map(({ element }) => element));
  const side = withAttributes(el('nav', 'review-side', choices, problems, tasks, list, more), {
    'aria-label': 'Traces',
  });
  parent.append(el('div', 'root review', header, side, detail));
  void show(true);
}
