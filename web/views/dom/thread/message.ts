import type { Message } from '../../../session/snapshot.ts';
import { el, fill, whenChanged, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { slotViews } from '../base/slot.ts';
import type { Context } from './context.ts';
import { actionsView } from './message-actions.ts';
import { partsView } from './parts.ts';
import type { ThreadStrings } from './strings.ts';

/** Each way in which a message is less than whole. */
export function marksOf({ status, incomplete, finishReason }: Message, strings: ThreadStrings): string[] {
  return [
    status === 'interrupted' && strings.interrupted,
    status === 'error' && strings.cutOff,
    incomplete && strings.incomplete,
    finishReason === 'length' && strings.truncated,
    finishReason === 'content-filter' && strings.filtered,
  ].filter((text) => typeof text === 'string');
}

export function messageView({ role }: Message, context: Context): View<Message> {
  const { strings, options } = context;
  // Instructions to the model are no part of the conversation that a reader sees.
  if (role === 'system') return { element: withAttributes(el('div'), { hidden: '' }), update() {} };

  const isAnswer = role === 'assistant';
  const answer = isAnswer ? options.plugins?.find((plugin) => plugin.answer)?.answer?.(context) : undefined;
  const parts = partsView(context, isAnswer, answer);
  const marks = el('div', 'marks');
  const footers = slotViews(options.plugins?.map((plugin) => plugin.messageFooter) ?? [], context);
  const element = el(
    'article',
    `message ${role}`,
    isAnswer && el('div', 'author', strings.assistant, ' ', el('span', 'badge', strings.aiMark)),
    answer?.header,
    parts.element,
    answer?.element,
    marks,
    ...footers.elements,
  );
  withAttributes(element, { 'data-role': role, 'aria-label': isAnswer ? strings.assistant : strings.you });
  let actions: View<Message> | undefined;

  const drawStatus = whenChanged((id: string, status: string, ...texts: string[]) => {
    withAttributes(element, { 'data-id': id, 'data-status': status });
    fill(marks, ...texts.map((text) => el('span', 'mark', text)));
  });

  return {
    element,
    update(message) {
      parts.update(message.parts);
      answer?.update(message);
      drawStatus(message.id, message.status, ...marksOf(message, strings));
      footers.update(message);
      if (message.status === 'streaming') {
        actions?.dispose?.();
        actions?.element.remove();
        actions = undefined;
        return;
      }
      if (!actions) {
        actions = actionsView(message, context, parts.element);
        element.append(actions.element);
      }
      actions.update(message);
    },
    dispose() {
      parts.dispose?.();
      answer?.dispose?.();
      footers.dispose();
      actions?.dispose?.();
    },
  };
}
