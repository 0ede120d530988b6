// Tells a screen reader of the few moments that matter, once each. The thread itself is no live region.
import type { Message, Snapshot } from '../../session/snapshot.ts';
import { el, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { spokenText } from '../base/spoken-text.ts';
import { callsIn } from '../thread/prompts.ts';
import { errorTitle } from '../thread/run-status.ts';
import type { ChatContext } from './context.ts';

/** Long enough to be picked up. Left in place, the text would be met twice in browsing and in find-in-page. */
const LINGER_MS = 3000;

export function announcerView({ strings }: ChatContext, thread: HTMLElement): View<Snapshot> {
  const element = withAttributes(el('div', 'announcer'), { 'aria-live': 'polite' });
  let previous: Snapshot | undefined;

  function say(text: string): void {
    const line = element.appendChild(el('p', '', text));
    setTimeout(() => line.remove(), LINGER_MS);
  }

  function sayEnd(snapshot: Snapshot): void {
    const { status, error } = snapshot.run;
    if (status === 'interrupted') say(strings.announceStopped);
    if (status === 'error') say(`${errorTitle(snapshot, strings)}. ${error ? strings.errorDetail(error) : ''}`);
  }

  function sayAnswer({ id }: Message): void {
    const article = thread.querySelector(`.rg-assistant[data-id="${CSS.escape(id)}"]`);
    say(strings.announceAnswer(article ? spokenText(article) : ''));
  }

  const unknownCalls = ({ messages }: Snapshot) =>
    callsIn(messages.at(-1)?.parts).filter((call) => call.outcomeUnknown);

  function sayChanges(before: Snapshot, now: Snapshot): void {
    const { run } = now;
    const last = before.messages.at(-1);
    // A queued message can start the next turn in the very frame in which this one ends.
    const overtaken = before.run.working && last?.role === 'assistant' && now.messages.length > before.messages.length;
    const hasEnded = !run.working && (run.status !== before.run.status || run.id !== before.run.id);
    const answer = overtaken
      ? now.messages[before.messages.length - 1]
      : hasEnded && run.status === 'done' && now.messages.at(-1);
    if (answer && answer.role === 'assistant' && answer.status === 'done') sayAnswer(answer);
    if (run.working && (overtaken || (!before.run.working && !before.run.blocker))) say(strings.announceStart);
    if (run.blocker && run.blocker.toolCallId !== before.run.blocker?.toolCallId) {
      say((run.blocker.type === 'approval' ? strings.announceApproval : strings.announceInput)(run.blocker.name));
    }
    if (hasEnded) sayEnd(now);
    if (run.working) return;
    const known = new Set(unknownCalls(before).map((call) => call.key));
    for (const call of unknownCalls(now)) if (!known.has(call.key)) say(strings.announceUnknown(call.name));
  }

  return {
    element,
    update(snapshot) {
      if (previous) sayChanges(previous, snapshot);
      previous = snapshot;
    },
  };
}
