// Traces, signals and tasks as the reviewer lists them. All that a user wrote goes in as text.
import { el, withAttributes } from '../../views/dom/base/elements.ts';
import type { Signal, Task, TraceRow } from './types.ts';

const timeOf = (at: number) => new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function nameOf({ type, value }: Signal): string {
  if (type === 'edit') return `edited ${Math.round(Number(value) * 100)}%`;
  return value === 'true' ? type : `${type} ${value}`;
}

const tag = (text: string, tone?: string) => withAttributes(el('span', 'badge', text), { 'data-tone': tone });
const signalTag = (signal: Signal) => tag(nameOf(signal), signal.negative ? 'negative' : undefined);

const titleOf = ({ traceId, prompt, recorded }: TraceRow) =>
  prompt ?? (recorded ? 'A message with no text' : `Trace ${traceId}`);

export function traceSummary(row: TraceRow) {
  const { recorded, task, label, signals, at } = row;
  const distinct = new Map(signals.map((signal) => [nameOf(signal), signal]));
  return [
    el('span', 'review-prompt', titleOf(row)),
    el(
      'span',
      'review-facts',
      label && tag(label.verdict, label.verdict),
      ...[...distinct.values()].map(signalTag),
      task && tag(task),
      !recorded && tag('no trace'),
      el('span', 'review-time', timeOf(at)),
    ),
  ];
}

export function signalList(row: TraceRow): HTMLElement {
  // A thumb is sent at once, and again with its reason.
  const signals = row.signals.filter((signal, index) => {
    const later = row.signals[index - 1];
    return signal.reason || !later?.reason || nameOf(later) !== nameOf(signal);
  });
  const items = signals.map((signal) =>
    el(
      'li',
      '',
      signalTag(signal),
      el('bdi', 'review-reason', signal.reason),
      el('span', 'review-time', timeOf(signal.at)),
    ),
  );
  return el(
    'div',
    'review-signals',
    el('h2', 'review-prompt', titleOf(row)),
    row.recorded && el('p', 'review-time', `Trace ${row.traceId}`),
    el('ul', '', ...items),
  );
}

export function taskTable(tasks: Task[]): HTMLElement {
  const line = (cell: 'th' | 'td', ...texts: string[]) => el('tr', '', ...texts.map((text) => el(cell, '', text)));
  const rows = tasks.map(({ task, attempts, completed, failed, medianMs }) =>
    line(
      'td',
      task,
      `${completed} of ${attempts}`,
      `${attempts - completed - failed}`,
      medianMs === undefined ? '–' : `${(medianMs / 1000).toFixed(1)} s`,
    ),
  );
  const head = el('thead', '', line('th', 'Task', 'Completed', 'Unjudged', 'Median'));
  return el('table', 'review-tasks', head, el('tbody', '', ...rows));
}
