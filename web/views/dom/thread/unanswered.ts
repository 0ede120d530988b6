// A run's error shows only until the next message is sent. If it left no answer, this keeps a sign of that.
import type { Message } from '../../../session/snapshot.ts';

/** Whether this is a message of the user's which their next one follows directly. */
export const isUnanswered = (messages: readonly Message[], index: number): boolean =>
  messages[index]?.role === 'user' && messages[index + 1]?.role === 'user';

/** Gives a function that marks each such message. */
export function unansweredMarker(elementAt: (index: number) => HTMLElement, text: string) {
  let marked: HTMLElement[] = [];
  let count = 0;
  let lastKey: number | undefined;
  return (messages: readonly Message[]): void => {
    if (messages.length === count && messages.at(-1)?.key === lastKey) return;
    count = messages.length;
    lastKey = messages.at(-1)?.key;
    for (const element of marked) delete element.dataset.unanswered;
    marked = [];
    messages.forEach((_, index) => {
      if (isUnanswered(messages, index)) marked.push(elementAt(index));
    });
    for (const element of marked) element.dataset.unanswered = text;
  };
}
