import type { Message } from '../../session/snapshot.ts';
import { el, iconButton, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { textEntry } from '../base/text-entry.ts';
import type { Context } from './context.ts';

/** A thumb counts at once. The box for a reason then opens in `footer`, and sends the thumb again with it. */
export function feedbackView({ strings, dispatch }: Context, footer: HTMLElement): View<Message> {
  let message: Message;
  let reasonBox: HTMLElement | undefined;

  function thumb(value: 'up' | 'down', label: string): HTMLElement {
    const give = (reason?: string) =>
      dispatch({ type: 'giveFeedback', messageId: message.id, feedback: { type: 'thumb', value, reason } });
    const close = () => {
      reasonBox?.remove();
      element.focus();
    };
    const element = iconButton(`thumb-${value}`, label, () => {
      if (message.feedback?.value !== value || message.feedback.status === 'failed') give();
      reasonBox?.remove();
      reasonBox = textEntry(strings.feedbackReason, strings.submit, {
        cancel: [strings.cancel, close],
        submit(reason) {
          close();
          give(reason);
        },
      }).element;
      footer.append(reasonBox);
    });
    return element;
  }

  const up = thumb('up', strings.thumbUp);
  const down = thumb('down', strings.thumbDown);
  const note = el('span', 'feedback-note');
  return {
    element: el('span', 'feedback', up, down, note),
    update(next) {
      message = next;
      const { value, status } = message.feedback ?? {};
      withAttributes(up, { 'aria-pressed': value === 'up' });
      withAttributes(down, { 'aria-pressed': value === 'down' });
      note.textContent = status === 'sent' ? strings.feedbackSent : status === 'failed' ? strings.feedbackFailed : '';
    },
  };
}
