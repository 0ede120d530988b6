// The whole console: the inbox and the runs, beside all the views of one run.

import type { Check } from '../../../session/snapshot.ts';
import { choice } from '../../../views/dom/base/choice.ts';
import { download } from '../../../views/dom/base/download.ts';
import { button, el, withAttributes } from '../../../views/dom/base/elements.ts';
import { createList, type View } from '../../../views/dom/base/list.ts';
import { spelledText } from '../../../views/dom/base/spelled.ts';
import { type Mounted, mount } from '../../../views/dom/thread/context.ts';
import { type ConsoleStrings, stateOf } from '../strings.ts';
import type { ConsoleSnapshot, OperatorConsole, RunSummary, WatchedRun } from '../types.ts';
import { inboxView } from './approvals.ts';
import { evidenceView } from './evidence.ts';
import { latencyView } from './latency.ts';
import { badge, note, redrawn } from './parts.ts';
import { recoveryView, statusView } from './status.ts';
import { timelineView } from './timeline.ts';

export interface Board extends View<ConsoleSnapshot> {
  show(run: WatchedRun): void;
}

function runView(run: WatchedRun, strings: ConsoleStrings): View<RunSummary> {
  const viewsOf = (...makers: (typeof statusView)[]) => makers.map((make) => make(run, strings));
  const columns = [viewsOf(statusView, evidenceView, timelineView), viewsOf(recoveryView, latencyView)];
  const save = button('button', strings.exportLog, () => download(`${run.id}.jsonl`, run.exportLog()));
  const buttons = el('div', 'op-actions', save, run.recorded && choice(strings.removeLog, run.remove));
  const element = el(
    'div',
    'op-run',
    el('div', 'op-run-head', el('h2', '', run.getSnapshot().title), buttons),
    ...columns.map((views) => el('div', 'op-stack', ...views.map((view) => view.element))),
  );
  return {
    element,
    update(summary) {
      for (const view of columns.flat()) view.update(summary);
    },
    dispose() {
      for (const view of columns.flat()) view.dispose?.();
    },
  };
}

/** A check that has failed in this turn is named, even once it has passed. */
function checksRemark({ acceptance, checkRuns }: RunSummary, strings: ConsoleStrings): string | false {
  const failedOf = (checks: readonly Check[]) => [
    ...new Set(checks.flatMap(({ name, outcome }) => (outcome === 'failed' ? name : []))),
  ];
  const [now, ever] = [failedOf(acceptance.checks), failedOf(checkRuns)];
  if (now.length > 0) return strings.failedChecks(now);
  if (ever.length > 0) return strings.failedEarlier(ever);
  return acceptance.total > 0 && strings.milestones(acceptance);
}

function remarkOn(summary: RunSummary, strings: ConsoleStrings): string {
  const { blocker, repetition, failure, phase } = summary;
  if (blocker?.type === 'outcome') return strings.blockers.outcome(spelledText(blocker.name));
  if (failure) return failure.message;
  if (repetition) return strings.repetition(repetition.name, repetition.count);
  return [phase, checksRemark(summary, strings)].filter(Boolean).join(' · ');
}

export function boardView(runs: OperatorConsole, strings: ConsoleStrings): Board {
  const inbox = inboxView(runs, strings);
  const entries = el('ul', 'op-list');
  const empty = note(strings.noRuns);
  const stage = el('div', 'op-stage');
  const side = el('div', 'op-side', inbox.element, el('h2', 'op-heading', strings.runs), entries, empty);
  let selected: { run: WatchedRun; mounted: Mounted } | undefined;

  function select(run: WatchedRun | undefined): void {
    selected?.mounted.dispose();
    selected = run && { run, mounted: mount(stage, run, runView(run, strings)) };
  }

  function show(run: WatchedRun): void {
    if (run !== selected?.run) select(run);
    for (const { toolCallId } of run.approvals()) run.markSeen(toolCallId);
    update(runs.getSnapshot());
    // On a narrow screen the run shows below the list, perhaps out of sight.
    stage.querySelector('h2')?.scrollIntoView({ block: side.offsetTop < stage.offsetTop ? 'start' : 'nearest' });
  }

  const list = createList<{ key: WatchedRun; summary: RunSummary }>(entries, ({ key: run, summary }) => {
    const [state, remark] = [el('span'), el('span', 'op-line')];
    const title = withAttributes(el('span', 'op-title', summary.title), { title: summary.title });
    const entry = button('op-entry', title, () => show(run));
    entry.append(state, remark);
    const drawState = redrawn(state, (shown: string) => [badge(strings, shown)]);
    const drawRemark = redrawn(remark, (text: string) => [run.recorded && badge(strings, 'recorded'), text]);
    let [drawn, wasSelected]: [RunSummary | undefined, boolean] = [undefined, false];
    return {
      element: el('li', '', entry),
      update({ summary }) {
        const isSelected = run === selected?.run;
        if (isSelected !== wasSelected) withAttributes(entry, { 'aria-current': isSelected || undefined });
        if (summary !== drawn) {
          drawState(stateOf(summary));
          drawRemark(remarkOn(summary, strings));
        }
        [drawn, wasSelected] = [summary, isSelected];
      },
    };
  });

  function update(snapshot: ConsoleSnapshot): void {
    const items = snapshot.runs.map((summary) => ({ key: runs.run(summary.id) as WatchedRun, summary }));
    if (!items.some(({ key }) => key === selected?.run)) select(items[0]?.key);
    inbox.update(snapshot);
    list.update(items);
    empty.hidden = items.length > 0;
  }

  return { element: el('div', 'op-board', side, stage), update, show, dispose: () => select(undefined) };
}
