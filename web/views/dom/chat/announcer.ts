// Tells a screen reader of the few moments that matter, once each. The thread itself is no live region.
import type { Message, Snapshot } from '../../../session/snapshot.ts';
import type { SnapshotSource } from '../../../session/types.ts';
import { createMarkdownView } from '../../markdown/view.ts';
import { el, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { spelledText } from '../base/spelled.ts';
import { spokenText } from '../base/spoken-text.ts';
import { type Mounted, mount } from '../thread/context.ts';
import { callsIn, confirmationNotes } from '../thread/prompts.ts';
import { errorDetails, errorTitle } from '../thread/run-status.ts';
import { stopText } from '../thread/stop-outcome.ts';
import type { ThreadView } from '../thread/thread.ts';
import { type ChatContext, type ChatOptions, createChatContext } from './context.ts';

/**
 * How long an announcement stays in the page: enough for a screen reader to pick it up. If it stayed for good, browsing
 * and find-in-page would meet the text twice.
 */
const ANNOUNCEMENT_MS = 3000;
/**
 * A text in pieces of at most 1,000 characters, cut after a line, or else a sentence or a word. Screen readers lose longer
 * ones: Narrator is reported to stop at 1,000 characters of one text, and JAWS to say nothing of one past 4,000.
 */
const PIECES = /.{1,1000}$|.{1,999}\n|.{1,998}(?:[.!?]\s|。)|.{1,999}\s|.{1,1000}/gsu;

/** The index of an answer that has just finished. A queued turn may have begun below it in the same frame. */
function newlyFinished(before: Snapshot, { messages }: Snapshot): number | undefined {
  for (let index = messages.length - 1; index >= Math.max(0, before.messages.length - 1); index--) {
    const { role, status, key } = messages[index] as Message;
    const old = before.messages[index];
    if (role === 'assistant' && status === 'done' && (old?.key !== key || old.status !== 'done')) return index;
  }
  return undefined;
}

/** An answer's text as the stock view would draw it, for one that the page draws in its own way. */
function drawnAside({ parts }: Message): HTMLElement {
  const holder = el('div');
  for (const part of parts) {
    if (part.type !== 'text') continue;
    createMarkdownView(holder.appendChild(el('div', 'text'))).end(part.text);
  }
  return holder;
}

export function announcerView({ strings, options }: ChatContext, thread?: ThreadView): View<Snapshot> {
  const element = withAttributes(el('div', 'announcer'), { 'aria-live': 'polite' });
  let previous: Snapshot | undefined;

  function say(text: string): void {
    for (const piece of text.match(PIECES) ?? []) {
      const line = element.appendChild(el('p', '', piece));
      setTimeout(() => line.remove(), ANNOUNCEMENT_MS);
    }
  }

  /** All of it: a listener can silence the speech with one key, but cannot have a part that was left out. */
  function sayAnswer({ messages }: Snapshot, index: number): void {
    const shown = thread?.messageAt(index);
    const isOwn = !shown || (options.pieces?.message && !shown.querySelector('.rg-parts'));
    say(strings.announceAnswer(spokenText(isOwn ? drawnAside(messages[index] as Message) : shown)));
  }

  function sayEnd(snapshot: Snapshot): void {
    const { status, error } = snapshot.run;
    if (status === 'interrupted') say(strings.announceStopped);
    if (status === 'error') say(`${errorTitle(snapshot, strings)}. ${errorDetails(error, strings).join(' ')}`);
  }

  function sayStopOutcome(before: Snapshot, now: Snapshot): void {
    const old = before.messages.at(-1);
    const { key, stopOutcome, parts = [] } = now.messages.at(-1) ?? {};
    const isNews = old?.key === key && old?.stopOutcome?.verdict !== stopOutcome?.verdict;
    const isFinal = stopOutcome && !stopOutcome.inDoubt && (stopOutcome.wentThrough || stopOutcome.neverRan);
    if (isNews && isFinal) say(stopText(stopOutcome, parts, strings));
  }

  const unknownCalls = ({ messages }: Snapshot) =>
    callsIn(messages.at(-1)?.parts).filter((call) => call.outcomeUnknown);

  function sayChanges(before: Snapshot, now: Snapshot): void {
    const { run } = now;
    const answer = before.run.working || run.id !== before.run.id ? newlyFinished(before, now) : undefined;
    if (answer !== undefined) sayAnswer(now, answer);
    const wasAtRest = !before.run.working && !before.run.blocker;
    if (run.working && (wasAtRest || answer !== undefined)) say(strings.announceStart);
    if (run.blocker && run.blocker.toolCallId !== before.run.blocker?.toolCallId) {
      say(
        (run.blocker.type === 'approval' ? strings.announceApproval : strings.announceInput)(
          spelledText(run.blocker.title ?? run.blocker.name),
        ),
      );
    }
    if (run.working) return;
    if (run.status !== before.run.status || run.id !== before.run.id) sayEnd(now);
    if (run.confirmation && !before.run.confirmation) say(confirmationNotes(run.confirmation, strings).join(' '));
    sayStopOutcome(before, now);
    const known = new Set(unknownCalls(before).map((call) => call.key));
    for (const call of unknownCalls(now))
      if (!known.has(call.key)) say(strings.announceUnknown(spelledText(call.title ?? call.name)));
  }

  return {
    element,
    update(snapshot) {
      const before = previous;
      previous = snapshot;
      // React fills its pieces a moment after they are drawn.
      if (before) queueMicrotask(() => element.isConnected && sayChanges(before, snapshot));
    },
  };
}

/** The chat's announcements alone, for a page that draws the conversation itself. */
export function mountAnnouncer(
  parent: ParentNode,
  store: SnapshotSource,
  options: Pick<ChatOptions, 'strings'> = {},
): Mounted {
  return mount(parent, store, announcerView(createChatContext(store, options, el('div'))));
}
