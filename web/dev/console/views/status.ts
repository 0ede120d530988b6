// The status view, which sums up a run for its operator, and the advice on what to do after a disconnect.

import type { UserAction } from '../../../session/types.ts';
import { choice } from '../../../views/dom/base/choice.ts';
import { type Child, el, withAttributes } from '../../../views/dom/base/elements.ts';
import { createList, type View } from '../../../views/dom/base/list.ts';
import { spelledText } from '../../../views/dom/base/spelled.ts';
import { type ConsoleStrings, isOutOfTouch, stateOf } from '../strings.ts';
import type { Recovery, RunSummary, WatchedRun } from '../types.ts';
import { approvalCard, keyed } from './approvals.ts';
import { badge, code, facts, note, panel, redrawn } from './parts.ts';

interface Offer {
  key: string;
  label: string;
  action: UserAction;
}

function offersOf({ actions, blocker }: RunSummary, strings: ConsoleStrings): Offer[] {
  const offer = (label: string, action: UserAction) => ({ key: JSON.stringify(action), label, action });
  return actions.flatMap((type) => {
    if (type === 'resume' || type === 'retry' || type === 'stop') return offer(strings.actions[type], { type });
    if (type !== 'resolveOutcome' || blocker?.type !== 'outcome') return [];
    return (['completed', 'cancelled'] as const).map((status) =>
      offer(strings.outcomes[status], { type, toolCallId: blocker.toolCallId, status }),
    );
  });
}

function callout(state: string, title: string, text?: string): HTMLElement {
  return withAttributes(el('p', 'op-callout', el('strong', '', title), text), { 'data-state': state });
}

function stopCallout(stop: NonNullable<RunSummary['stop']>, strings: ConsoleStrings): HTMLElement {
  if (stop === 'unconfirmed') return callout('stale', strings.stopUnconfirmed);
  return callout('interrupted', stop === 'confirmed' ? strings.stopConfirmed : strings.stopRequested);
}

function adviceOn({ next, stop, status, actions }: RunSummary, strings: ConsoleStrings): string {
  if (next === 'retry' && stop) return strings.afterStop;
  const wasDenied = next === 'none' && status === 'interrupted' && actions.includes('retry');
  return wasDenied ? strings.afterDenial : strings.nextSteps[next];
}

function describe(run: RunSummary, strings: ConsoleStrings): Child[] {
  const { blocker, acceptance, failure, repetition } = run;
  const blockedBy = blocker && strings.blockers[blocker.type]('name' in blocker ? spelledText(blocker.name) : '');
  const checks =
    acceptance.state === 'none'
      ? [strings.notReported]
      : [badge(strings, acceptance.state), strings.milestones(acceptance)];
  const steps = run.steps.map(({ name, status }) => el('li', '', el('span', '', name), badge(strings, status)));
  return [
    facts(
      [strings.phase, run.phase ?? strings.notReported, run.activity && el('span', 'op-line', run.activity)],
      [strings.blocker, blockedBy ?? strings.nothing],
      [strings.lastArtifact, run.lastArtifact ? code(run.lastArtifact) : strings.notReported],
      [strings.acceptance, ...checks],
    ),
    steps.length > 0 && withAttributes(el('ol', 'op-steps', ...steps), { 'aria-label': strings.steps }),
    failure &&
      (failure.recoverable
        ? callout('stale', strings.recoverable, failure.message)
        : callout('error', strings.terminal, failure.message)),
    repetition && callout('stale', strings.repetition(repetition.name, repetition.count), repetition.error),
    run.stop && stopCallout(run.stop, strings),
    run.logCut && note(strings.logCut),
  ];
}

export function statusView(run: WatchedRun, strings: ConsoleStrings): View<RunSummary> {
  const state = withAttributes(el('div', 'op-corner'), { role: 'status' });
  const [body, approvals, next, buttons] = [el('div', 'op-stack'), el('div'), el('p'), el('div', 'op-actions')];
  const element = panel('status', strings.status, state, body, approvals, el('div', 'op-next', next, buttons));
  const drawState = redrawn(state, (shown: string) => [badge(strings, shown)]);
  const drawBody = redrawn(body, (summary: RunSummary) => describe(summary, strings));
  const drawNext = redrawn(next, (advice: string) =>
    run.recorded ? [strings.recording] : [el('strong', '', strings.next), advice],
  );
  const cards = createList<ReturnType<typeof keyed>>(approvals, (item) => approvalCard(run, item.toolCallId, strings));
  const offers = createList<Offer>(buttons, ({ label, action }) => ({
    element: choice(label, () => run.dispatch(action)),
    update() {},
  }));
  return {
    element,
    update(summary) {
      element.toggleAttribute('data-stale', isOutOfTouch(summary));
      drawState(stateOf(summary));
      drawBody(summary);
      drawNext(adviceOn(summary, strings));
      cards.update(run.approvals().map(keyed));
      offers.update(run.interactive ? offersOf(summary, strings) : []);
    },
  };
}

export function recoveryView(run: WatchedRun, strings: ConsoleStrings): View<RunSummary> {
  const body = el('div', 'op-stack');
  const draw = redrawn(body, (recovery: Recovery) => {
    const { connection, gap, lastArtifact, lastHeardAt, actions } = recovery;
    const permitted = actions.map((action) => strings.actions[action]).join(', ');
    return [
      el('div', 'op-corner', badge(strings, run.recorded && !isOutOfTouch(recovery) ? 'recorded' : connection)),
      facts(
        [strings.lastAccepted, strings.accepted(recovery)],
        [strings.gap, gap ? strings.missingEvents(gap) : strings.noGap],
        [strings.lastArtifact, lastArtifact && code(lastArtifact)],
        [strings.lastHeard, lastHeardAt !== undefined && strings.time(lastHeardAt)],
        [strings.permitted, (!run.recorded && permitted) || strings.nothing],
      ),
      isOutOfTouch(recovery) && callout('stale', strings.staleNote),
    ];
  });
  return { element: panel('recovery', strings.recovery, body), update: () => draw(run.recovery()) };
}
