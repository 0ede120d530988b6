// An approval's card, and the inbox of all that wait.
import { button, el } from '../../dom/base/elements.ts';
import { createList, type View } from '../../dom/base/list.ts';
import type { ConsoleStrings } from '../strings.ts';
import type { ConsoleSnapshot, InboxItem, OperatorConsole, WatchedRun } from '../types.ts';
import { badge, facts, note, payload, redrawn, scopeOf } from './parts.ts';

export const keyed = (item: InboxItem) => ({ ...item, key: JSON.stringify([item.runId, item.toolCallId]) });

export function approvalCard(run: WatchedRun, toolCallId: string, strings: ConsoleStrings): View<InboxItem> {
  const request = el('div');
  const decide = (type: 'approve' | 'reject') =>
    button(type === 'approve' ? 'button op-primary' : 'button', strings.actions[type], (event) => {
      // The second click of two would land on the card that took this one's place.
      if (event.detail < 2) run.dispatch({ type, toolCallId });
    });
  const buttons = el('div', 'op-actions', decide('approve'), decide('reject'));
  const draw = redrawn(request, ({ name, prompt, scope, input, expiresAt, state }: InboxItem) => [
    el('p', 'op-request', prompt ?? name),
    facts([strings.scope, ...scopeOf(scope)], [strings.input, payload(input, strings.input)]),
    state === 'expired'
      ? note(strings.expiredNote)
      : expiresAt !== undefined && note(strings.expires(strings.time(expiresAt))),
  ]);
  return {
    element: el('div', 'op-approval', request, buttons),
    update(item) {
      const expired = item.state === 'expired';
      draw({ ...item, waitedMs: undefined, state: expired ? 'expired' : 'seen' });
      buttons.hidden = expired || !run.interactive;
    },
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
      draw([item.name, item.state, item.waitedMs === undefined ? '' : strings.waited(item.waitedMs)]);
      card.update(item);
    },
  };
}

export function inboxView(runs: OperatorConsole, strings: ConsoleStrings): View<ConsoleSnapshot> {
  const entries = el('ul', 'op-list');
  const empty = note(strings.emptyInbox);
  const list = createList<ReturnType<typeof keyed>>(entries, ({ runId, toolCallId }) =>
    inboxEntry(runs.run(runId) as WatchedRun, toolCallId, strings),
  );
  let shown: ConsoleSnapshot['inbox'] | undefined;
  return {
    element: el('div', 'op-inbox', el('h2', 'op-heading', strings.inbox), entries, empty),
    update({ inbox }) {
      if (inbox === shown) return;
      shown = inbox;
      list.update(inbox.map(keyed));
      empty.hidden = inbox.length > 0;
    },
  };
}
