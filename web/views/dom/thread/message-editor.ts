// Changes a user's message: its text, and which of its files it keeps. It stays open until the thread shows the new
// version, so an edit that is refused, or whose confirmation is cancelled, is still there.
import type { Message } from '../../../session/snapshot.ts';
import { el, focusedNear, iconButton, withIcon } from '../base/elements.ts';
import { textEntry } from '../base/text-entry.ts';
import type { Context } from './context.ts';

interface Draft {
  text: string;
  removeFiles: number[];
}

/** The Markdown source, with nothing that was added for display. */
export function messageText({ parts }: Message): string {
  return parts.flatMap((part) => (part.type === 'text' && !('context' in part) ? part.text : [])).join('\n\n');
}

const editName = ({ id }: Message) => `message ${id}`;

export const isBeingEdited = (message: Message, { edits }: Context) => edits.get(editName(message)) !== undefined;

export function messageEditor(message: Message, context: Context, close: () => void) {
  const { strings, dispatch, edits, getSnapshot } = context;
  const names = message.parts.flatMap((part) =>
    part.type === 'file' && !('context' in part) ? (part.filename ?? strings.file) : [],
  );
  const { text = messageText(message), removeFiles = [] } = edits.get<Draft>(editName(message)) ?? {};
  const keep = () => edits.set(editName(message), { text: editor.field.value, removeFiles });

  /** A question that is still open is about the edit as it was. */
  function withdraw(): void {
    const { confirmation } = getSnapshot().run;
    if (confirmation?.action === 'edit' && confirmation.messageId === message.id) dispatch({ type: 'dismiss' });
  }

  function cancel(): void {
    withdraw();
    edits.set(editName(message));
    close();
  }

  const editor = textEntry(strings.editMessage, strings.send, {
    cancel: [strings.cancel, cancel],
    takesBlank: () => removeFiles.length < names.length,
    submit(text) {
      if (getSnapshot().run.working) return editor.field.focus();
      context.returnToEditor = () => editor.field.focus();
      dispatch({ type: 'edit', messageId: message.id, text, ...(removeFiles.length > 0 && { removeFiles }) });
    },
  });

  function changed(): void {
    withdraw();
    keep();
  }

  const chips = names.map((name, place) => {
    const remove = iconButton('remove', strings.remove(name), () => {
      removeFiles.push(place);
      chip.remove();
      editor.field.focus();
      changed();
    });
    const chip = el('li', 'chip', withIcon('file', el('span')), el('span', 'chip-label', name), remove);
    return chip;
  });
  editor.element.prepend(el('ul', 'entry-files', ...chips.filter((_, place) => !removeFiles.includes(place))));
  // The styles show it only while the agent works.
  editor.field.after(el('p', 'edit-waits', strings.editWaits));
  editor.field.value = text;
  editor.field.addEventListener('input', changed);

  return {
    ...editor,
    dispose() {
      const isNewVersion = (other: Message) =>
        other.id !== message.id && other.branches?.includes(message.id) && messageText(other) === editor.field.value;
      if (!getSnapshot().messages.some(isNewVersion)) return;
      edits.set(editName(message));
      if (editor.element.contains(focusedNear(editor.element))) context.refocus();
    },
  };
}
