// The row below a message that has ended: versions, copy, edit, regenerate, thumbs, its time and usage.
import type { Message, Usage } from '../../../session/snapshot.ts';
import { copyText } from '../base/clipboard.ts';
import { el, fill, focusedNear, iconButton, whenChanged, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { slotViews } from '../base/slot.ts';
import type { Context } from './context.ts';
import { feedbackView } from './feedback.ts';
import { isBeingEdited, messageEditor, messageText } from './message-editor.ts';
import { pieceView } from './pieces.ts';
import { timeElement } from './time.ts';

const COPY_NOTICE_MS = 2000;

function copyButton({ strings, dispatch }: Context, current: () => Message): HTMLElement {
  const show = (icon: string | undefined, label: string) =>
    fill(withAttributes(element, { 'data-icon': icon, 'aria-label': label, title: label }), !icon && label);
  const element = iconButton('copy', strings.copy, async () => {
    const message = current();
    const copied = await copyText(messageText(message));
    show(copied ? 'check' : undefined, copied ? strings.copied : strings.copyFailed);
    if (copied && message.feedback)
      dispatch({ type: 'giveFeedback', messageId: message.id, feedback: { type: 'copy', value: true } });
    setTimeout(show, COPY_NOTICE_MS, 'copy', strings.copy);
  });
  return element;
}

function branchPicker(context: Context, id: string, branches: readonly string[]): (HTMLElement | string)[] {
  const index = branches.indexOf(id);
  const stepButton = (step: number, icon: string, label: string) => {
    const messageId = branches[index + step];
    const element = iconButton(icon, label, () => {
      if (!messageId) return;
      context.branchFocus = { messageId, step };
      context.dispatch({ type: 'switchBranch', messageId });
    });
    if (context.branchFocus?.messageId === id && context.branchFocus.step === step) {
      context.branchFocus = undefined;
      queueMicrotask(() => element.focus());
    }
    return withAttributes(element, { 'aria-disabled': !messageId });
  };
  return [
    stepButton(-1, 'previous', context.strings.previousBranch),
    `${index + 1}/${branches.length}`,
    stepButton(1, 'next', context.strings.nextBranch),
  ];
}

function rowView(first: Message, context: Context, footer: HTMLElement, edit: () => void): View<Message> {
  const { strings, options, interactive, dispatch } = context;
  let message = first;
  const change =
    message.role === 'user'
      ? iconButton('edit', strings.editMessage, edit)
      : iconButton('regenerate', strings.regenerate, () => dispatch({ type: 'regenerate', messageId: message.id }));
  const picker = el('span', 'branches');
  const usage = el('span', 'usage');
  const slots = slotViews(options.plugins?.map((plugin) => plugin.messageActions) ?? [], context);
  const copy = copyButton(context, () => message);
  const time = message.createdAt !== undefined && timeElement(message.createdAt, strings.locale);
  const buttons = [copy, interactive && change, ...slots.elements];
  const row = el(
    'div',
    'actions',
    ...(message.role === 'user' ? [...buttons, picker, time] : [picker, ...buttons, time, usage]),
  );
  let feedback: View<Message> | undefined;

  const drawPicker = whenChanged((id: string, branches?: readonly string[]) =>
    fill(picker, ...(branches && interactive ? branchPicker(context, id, branches) : [])),
  );
  const drawUsage = whenChanged((used?: Usage) => {
    const hasTokens = (used?.inputTokens ?? used?.outputTokens) !== undefined;
    const figures = [used && hasTokens && strings.tokens(used), used?.usd !== undefined && strings.cost(used.usd)];
    usage.textContent = figures.filter(Boolean).join(' · ');
  });

  return {
    element: row,
    update(next) {
      message = next;
      copy.hidden = !message.parts.some((part) => part.type === 'text');
      drawPicker(message.id, message.branches);
      drawUsage(options.usage ? message.usage : undefined);
      if (message.feedback && interactive && !feedback) {
        feedback = feedbackView(context, footer);
        change.after(feedback.element);
      }
      feedback?.update(message);
      slots.update(message);
    },
    dispose: slots.dispose,
  };
}

/** Draws the row into `footer`. While the message is being edited, the editor takes the place of the row and the parts. */
export function actionsView(
  first: Message,
  context: Context,
  footer: HTMLElement,
  article: HTMLElement,
): View<Message> {
  let message = first;

  let editor: ReturnType<typeof messageEditor> | undefined;

  function showEditor(shown: typeof editor): void {
    editor?.element.remove();
    editor = shown;
    article.toggleAttribute('data-editing', Boolean(editor));
    row.element.hidden = Boolean(editor);
    if (editor) footer.append(editor.element);
  }

  function openEditor(opener?: Element | null): void {
    showEditor(
      messageEditor(message, context, () => {
        showEditor(undefined);
        if (opener instanceof HTMLElement) opener.focus();
        else context.refocus();
      }),
    );
  }

  function edit(): void {
    if (!editor) openEditor(footer.contains(focusedNear(footer)) ? focusedNear(footer) : undefined);
    editor?.field.focus();
  }

  const row = pieceView(
    context.options.pieces?.actions,
    { ...context, edit: first.role === 'user' ? edit : undefined },
    { whole: () => rowView(first, context, footer, edit) },
  );
  footer.append(row.element);
  if (context.interactive && isBeingEdited(first, context)) openEditor();
  return {
    element: footer,
    dispose() {
      editor?.dispose();
      row.dispose?.();
    },
    update(next) {
      message = next;
      row.update(message);
    },
  };
}
