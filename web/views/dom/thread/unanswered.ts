// A run's error shows only until the next message is sent. If it left no answer, this keeps a sign of that.
import type { Message } from '../../../session/snapshot.ts';

/** Gives a function that marks each of the user's messages which the user's next one follows directly. */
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
    messages.forEach(({ role }, index) => {
      if (role === 'user' && messages[index + 1]?.role === 'user') marked.push(elementAt(index));
    });
    for (const element of marked) element.dataset.unanswered = text;
  };
}
