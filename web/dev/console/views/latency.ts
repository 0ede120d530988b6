import { type Child, el, withAttributes } from '../../../views/dom/base/elements.ts';
import type { View } from '../../../views/dom/base/list.ts';
import type { ConsoleStrings } from '../strings.ts';
import type { Latency, RunSummary, WatchedRun } from '../types.ts';
import { facts, note, panel, redrawn, scrollable } from './parts.ts';

/** The totals take a pass over all spans, which is too much for every frame of a long run. */
const REFRESH_MS = 500;
const ORDER = ['queue', 'model', 'tools', 'person', 'validation', 'unobserved'] as const;

function describe(latency: Latency, strings: ConsoleStrings): Child[] {
  const { clock, elapsedMs, firstTokenMs, totals, spans } = latency;
  if (!clock) return [note(strings.untimed)];
  const swatch = (kind: string) => withAttributes(el('span', 'op-bar'), { 'data-kind': kind });
  function bar(kind: string, durationMs: number, startMs = 0): HTMLElement {
    const element = swatch(kind);
    element.style.width = `${(100 * durationMs) / elapsedMs}%`;
    element.style.marginInlineStart = `${(100 * startMs) / elapsedMs}%`;
    return element;
  }
  const time = (ms: number) => el('span', 'op-aside', ms > 0 ? strings.duration(ms) : '–');
  const lanes = spans.map(({ kind, name, startMs, durationMs }) => {
    const label = kind === 'tools' && name ? name : strings.spans[kind];
    return el(
      'li',
      'op-lane',
      el('span', 'op-title', label),
      el('span', 'op-track', bar(kind, durationMs, startMs)),
      time(durationMs),
    );
  });
  return [
    facts(
      [strings.elapsed, strings.duration(elapsedMs)],
      [strings.firstToken, firstTokenMs !== undefined && strings.duration(firstTokenMs)],
    ),
    el('div', 'op-shares', ...ORDER.map((kind) => totals[kind] > 0 && bar(kind, totals[kind]))),
    el('ul', 'op-totals', ...ORDER.map((kind) => el('li', '', swatch(kind), strings.spans[kind], time(totals[kind])))),
    lanes.length > 0 && scrollable(el('div', 'op-waterfall', el('ol', '', ...lanes)), strings.waterfall),
    note(strings.clockNote(latency)),
  ];
}

export function latencyView(run: WatchedRun, strings: ConsoleStrings): View<RunSummary> {
  const body = el('div', 'op-stack');
  const draw = redrawn(body, (latency: Latency) => describe(latency, strings));
  let timer: ReturnType<typeof setTimeout> | undefined;
  let outdated = false;

  function update(): void {
    outdated = timer !== undefined;
    if (outdated) return;
    draw(run.latency());
    timer = setTimeout(() => {
      timer = undefined;
      if (outdated) update();
    }, REFRESH_MS);
  }

  return { element: panel('latency', strings.latency, body), update, dispose: () => clearTimeout(timer) };
}
