import type { Message } from '../../../session/snapshot.ts';
import { el, fill, whenChanged, withAttributes, withIcon } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { slotViews } from '../base/slot.ts';
import type { Context } from './context.ts';
import { actionsView } from './message-actions.ts';
import { partsView } from './parts.ts';
import { emptyView, pieceView } from './pieces.ts';
import { stopText } from './stop-outcome.ts';
import type { ThreadStrings } from './strings.ts';

/** Each way in which a message is less than whole. */
export function marksOf(
  { status, stopOutcome, parts, incomplete, finishReason }: Message,
  strings: ThreadStrings,
): string[] {
  return [
    status === 'interrupted' && stopText(stopOutcome, parts, strings),
    stopOutcome?.verdict === 'nothing_happened' && !stopOutcome.neverRan && strings.stopNoAction,
    status === 'error' && strings.cutOff,
    incomplete && strings.incomplete,
    parts.some((part) => (part.type === 'text' || part.type === 'tool') && part.notSent) && strings.leftOut,
    finishReason === 'length' && strings.truncated,
    finishReason === 'content-filter' && strings.filtered,
  ].filter((text) => typeof text === 'string');
}

function avatarView(context: Context): View<Message> {
  const { strings, options } = context;
  const whole = () => {
    const element = el(
      'div',
      'author',
      withIcon('spark', el('span', 'avatar')),
      strings.assistant,
      ' ',
      el('span', 'badge', strings.aiMark),
    );
    return { element, update() {} };
  };
  return pieceView(options.pieces?.avatar, context, { whole });
}

/** Draws the parts into `element`, with what plugins add to them and the marks of a message that is less than whole. */
function contentView(element: HTMLElement, isAnswer: boolean, context: Context): View<Message> {
  const { strings, options } = context;
  const answer = isAnswer ? options.plugins?.find((plugin) => plugin.answer)?.answer?.(context) : undefined;
  const parts = partsView(context, isAnswer, answer);
  const marks = el('div', 'marks');
  const footers = slotViews(options.plugins?.map((plugin) => plugin.messageFooter) ?? [], context);
  const children = [answer?.header, parts.element, answer?.element, marks, ...footers.elements];
  element.append(...children.filter((child) => child !== undefined));
  const drawMarks = whenChanged((verdict: string | undefined, ...texts: string[]) =>
    fill(
      marks,
      ...texts.map((text, index) =>
        withAttributes(el('p', 'mark', text), {
          'data-stop': index === 0 || text === strings.stopNoAction ? verdict : undefined,
        }),
      ),
    ),
  );
  return {
    element,
    update(message) {
      parts.update(message.parts, message.status === 'streaming');
      answer?.update(message);
      drawMarks(message.stopOutcome?.verdict, ...marksOf(message, strings));
      footers.update(message);
    },
    dispose() {
      parts.dispose?.();
      answer?.dispose?.();
      footers.dispose();
    },
  };
}

/** A message has its actions once it has ended. */
function footerView(context: Context, article: HTMLElement): View<Message> {
  const element = el('div', 'footer');
  let actions: View<Message> | undefined;
  return {
    element,
    update(message) {
      if (message.status !== 'streaming') {
        actions ??= actionsView(message, context, element, article);
        actions.update(message);
      } else if (actions) {
        actions.dispose?.();
        actions = undefined;
        fill(element);
      }
    },
    dispose: () => actions?.dispose?.(),
  };
}

export function messageView({ role }: Message, context: Context): View<Message> {
  const { strings, options } = context;
  const { pieces } = options;
  // Instructions to the model are no part of the conversation that a reader sees.
  if (role === 'system') return emptyView();

  const isAnswer = role === 'assistant';
  const isStock = pieces?.message === undefined;
  const names = `message ${role}`;
  const article = el('article', isStock ? names : 'own-message');
  withAttributes(article, { 'data-role': role, 'aria-label': isAnswer ? strings.assistant : strings.you });

  function whole(): View<Message> {
    const element = isStock ? article : el('div', names);
    const avatar = isAnswer ? avatarView(context) : undefined;
    if (avatar) element.append(avatar.element);
    const content = contentView(element, isAnswer, context);
    const footer = footerView(context, article);
    element.append(footer.element);
    return {
      element,
      update(message) {
        avatar?.update(message);
        content.update(message);
        footer.update(message);
      },
      dispose() {
        for (const view of [avatar, content, footer]) view?.dispose?.();
      },
    };
  }

  const view = pieceView(pieces?.message, context, {
    whole,
    content: () => contentView(el('div', `content ${role}`), isAnswer, context),
    avatar: () => (isAnswer ? avatarView(context) : emptyView()),
    actions: () => footerView(context, article),
  });
  if (!isStock) article.append(view.element);
  const drawStatus = whenChanged((id: string, status: string) =>
    withAttributes(article, { 'data-id': id, 'data-status': status }),
  );
  return {
    element: article,
    update(message) {
      drawStatus(message.id, message.status);
      view.update(message);
    },
    dispose: view.dispose,
  };
}
