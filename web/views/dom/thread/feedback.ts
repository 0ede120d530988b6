import type { Message } from '../../../session/snapshot.ts';
import { el, iconButton, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { textEntry } from '../base/text-entry.ts';
import type { Context } from './context.ts';

/** A thumb counts at once. The box for a reason then opens in `footer`, and sends the thumb again with it. */
export function feedbackView({ strings, dispatch }: Context, footer: HTMLElement): View<Message> {
  let message: Message;
  let reasonBox: HTMLElement | undefined;
  let lastReason = '';

  function thumb(value: 'up' | 'down', label: string): HTMLElement {
    const give = (reason?: string) =>
      dispatch({ type: 'giveFeedback', messageId: message.id, feedback: { type: 'thumb', value, reason } });
    const close = () => {
      reasonBox?.remove();
      element.focus();
    };
    const element = iconButton(`thumb-${value}`, label, () => {
      const hasFailed = message.feedback?.status === 'failed';
      if (message.feedback?.value !== value || hasFailed) give();
      reasonBox?.remove();
      const entry = textEntry(strings.feedbackReason, strings.submit, {
        cancel: [strings.cancel, close],
        takesBlank: () => true,
        submit(reason) {
          close();
          lastReason = reason;
          // With no reason there is nothing to add to the thumb, unless that has failed to go.
          if (reason.trim()) give(reason);
          else if (message.feedback?.status === 'failed') give();
        },
      });
      // A reason that was dropped with a refused sign-in need not be typed again.
      if (hasFailed) entry.field.value = lastReason;
      reasonBox = entry.element;
      footer.append(reasonBox);
      // After a good answer, a phone's keyboard would only be in the way.
      if (value === 'down') entry.field.focus();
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
