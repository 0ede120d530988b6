// Changes a user's message: its text, and which of its files it keeps.
import type { Message } from '../../../session/snapshot.ts';
import { el, iconButton, withIcon } from '../base/elements.ts';
import { textEntry } from '../base/text-entry.ts';
import type { Context } from './context.ts';

/** The Markdown source, with nothing that was added for display. */
export function messageText({ parts }: Message): string {
  return parts.flatMap((part) => (part.type === 'text' && !('context' in part) ? part.text : [])).join('\n\n');
}

export function messageEditor(message: Message, { strings, dispatch }: Context, close: () => void) {
  const names = message.parts.flatMap((part) =>
    part.type === 'file' && !('context' in part) ? (part.filename ?? strings.file) : [],
  );
  const removeFiles: number[] = [];
  const editor = textEntry(strings.editMessage, strings.send, {
    cancel: [strings.cancel, close],
    takesBlank: () => removeFiles.length < names.length,
    submit(text) {
      close();
      dispatch({ type: 'edit', messageId: message.id, text, ...(removeFiles.length > 0 && { removeFiles }) });
    },
  });

  const chips = names.map((name, place) => {
    const remove = iconButton('remove', strings.remove(name), () => {
      removeFiles.push(place);
      chip.remove();
      editor.field.focus();
    });
    const chip = el('li', 'chip', withIcon('file', el('span')), el('span', 'chip-label', name), remove);
    return chip;
  });
  editor.element.prepend(el('ul', 'entry-files', ...chips));
  editor.field.value = messageText(message);
  return editor;
}
