// An approval's card, and the inbox of all that wait.
import { choice } from '../../../views/dom/base/choice.ts';
import { el, whenChanged } from '../../../views/dom/base/elements.ts';
import { createList, type View } from '../../../views/dom/base/list.ts';
import { spelled, spelledText } from '../../../views/dom/base/spelled.ts';
import { argumentBox, argumentList, isJson } from '../../../views/dom/thread/arguments.ts';
import { type ConsoleStrings, needsOperator } from '../strings.ts';
import type { ConsoleSnapshot, InboxItem, OperatorConsole, WatchedRun } from '../types.ts';
import { badge, facts, note, redrawn, scopeOf } from './parts.ts';

export const keyed = (item: InboxItem) => ({ ...item, key: JSON.stringify([item.runId, item.toolCallId]) });

export function approvalCard(run: WatchedRun, toolCallId: string, strings: ConsoleStrings): View<InboxItem> {
  const request = el('div');
  const decide = (type: 'approve' | 'reject') =>
    choice(
      strings.actions[type],
      () => run.dispatch({ type, toolCallId }),
      type === 'approve' ? 'button op-primary' : 'button',
    );
  const approve = decide('approve');
  const buttons = el('div', 'op-actions', approve, decide('reject'));
  const details = argumentBox(strings.input, strings.outOfView);
  const drawInput = whenChanged((input?: string) => {
    // What was cut off the end could be the argument that matters.
    approve.disabled = input !== undefined && !isJson(input);
    details.show(input && argumentList(approve.disabled ? JSON.stringify(input) : input, strings.input));
  });
  const draw = redrawn(request, ({ name, prompt, scope, input, expiresAt, state }: InboxItem) => [
    el('p', 'op-request', spelled(prompt ?? name, prompt === undefined)),
    facts(
      [strings.tool, prompt !== undefined && el('code', 'op-code', spelled(name))],
      [strings.scope, ...scopeOf(scope)],
    ),
    input && details.element,
    approve.disabled && note(strings.cutNote),
    state === 'expired'
      ? note(strings.expiredNote)
      : expiresAt !== undefined && note(strings.expires(strings.time(expiresAt))),
  ]);
  return {
    element: el('div', 'op-approval', request, buttons),
    update(item) {
      const expired = item.state === 'expired';
      drawInput(item.input);
      draw({ ...item, waitedMs: undefined, state: expired ? 'expired' : 'seen' });
      buttons.hidden = expired || !run.interactive;
    },
    dispose: details.dispose,
  };
}

function inboxEntry(run: WatchedRun, toolCallId: string, strings: ConsoleStrings): View<InboxItem> {
  const summary = el('summary', 'op-entry');
  const card = approvalCard(run, toolCallId, strings);
  const details = el('details', '', summary, card.element);
  details.ontoggle = () => run.markSeen(toolCallId);
  const draw = redrawn(summary, ([name, state, waited]: string[]) => [
    el('span', 'op-title', name),
    badge(strings, state as string),
    el('span', 'op-line', run.getSnapshot().title),
    el('span', 'op-aside', waited),
  ]);
  return {
    element: el('li', '', details),
    update(item) {
      draw([spelledText(item.name), item.state, item.waitedMs === undefined ? '' : strings.waited(item.waitedMs)]);
      card.update(item);
    },
    dispose: card.dispose,
  };
}

export function inboxView(runs: OperatorConsole, strings: ConsoleStrings): View<ConsoleSnapshot> {
  const entries = el('ul', 'op-list');
  const empty = note('');
  const drawEmpty = redrawn(empty, (stuck: number) => [stuck > 0 ? strings.otherWaits(stuck) : strings.emptyInbox]);
  const list = createList<ReturnType<typeof keyed>>(entries, ({ runId, toolCallId }) =>
    inboxEntry(runs.run(runId) as WatchedRun, toolCallId, strings),
  );
  let shown: ConsoleSnapshot['inbox'] | undefined;
  return {
    element: el('div', 'op-inbox', el('h2', 'op-heading', strings.inbox), entries, empty),
    update({ inbox, runs: summaries }) {
      drawEmpty(summaries.filter((run) => needsOperator(run) && !runs.run(run.id)?.recorded).length);
      if (inbox === shown) return;
      shown = inbox;
      list.update(inbox.map(keyed));
      empty.hidden = inbox.length > 0;
    },
  };
}
