// Shows the files that will go with the next message, and takes new ones: picked, pasted or dropped.
import { el, fill, iconButton, whenChanged, withAttributes, withIcon } from '../base/elements.ts';
import { createList, type View } from '../base/list.ts';
import { isAttaching } from './attachments.ts';
import type { ComposerActions } from './composer-actions.ts';
import type { ChatContext } from './context.ts';
import type { DraftFile, DraftState } from './draft.ts';

export function pastedFiles({ files, types }: DataTransfer): File[] {
  // Text copied from a spreadsheet or a document comes with a picture of itself.
  return types.includes('text/html') && types.includes('text/plain') ? [] : [...files];
}

export function listenForFiles(root: HTMLElement, add: (files: Iterable<File>) => void): void {
  root.onpaste = (event) => {
    const files = pastedFiles(event.clipboardData as DataTransfer);
    if (files.length === 0) return;
    event.preventDefault();
    add(files);
  };
  const onDrag = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    root.toggleAttribute('data-dropping', event.type === 'dragover');
    if (event.type === 'drop') add(event.dataTransfer.files);
  };
  root.ondragover = root.ondragleave = root.ondrop = onDrag;
}

export function filePicker({ attachments }: ComposerActions, { strings }: ChatContext): HTMLElement {
  const input = withAttributes(el('input'), { type: 'file', multiple: '', accept: attachments.accept, hidden: '' });
  input.onchange = () => {
    attachments.add(input.files ?? []);
    input.value = '';
  };
  const pick = iconButton('attach', strings.attach, () => input.click());
  return el('span', 'picker', pick, input);
}

function chipView({ key, name }: DraftFile, { attachments }: ComposerActions, context: ChatContext): View<DraftFile> {
  const icon = withIcon('file', el('span'));
  const progress = el('span', 'host', context.strings.uploading);
  const remove = iconButton('remove', context.strings.remove(name), () => {
    attachments.remove(key);
    context.refocus();
  });
  // The icon stays if the image cannot be decoded.
  const drawPreview = whenChanged((file?: File) => {
    if (!file?.type.startsWith('image/')) return;
    const preview = withAttributes(el('img', 'thumbnail'), { alt: '', src: URL.createObjectURL(file) });
    preview.onload = preview.onerror = () => {
      URL.revokeObjectURL(preview.src);
      if (preview.naturalWidth > 0) icon.replaceWith(preview);
    };
  });
  return {
    element: el('li', 'chip attachment', icon, el('span', 'chip-label', name), progress, remove),
    update(entry) {
      drawPreview(entry.file);
      progress.hidden = !isAttaching(entry);
    },
  };
}

export function trayView(actions: ComposerActions, context: ChatContext): View<DraftState> {
  const list = el('ul', 'attachments');
  const chips = createList(list, (entry: DraftFile) => chipView(entry, actions, context));
  const problems = withAttributes(el('div', 'problems'), { role: 'alert' });
  const drawProblems = whenChanged((text: string) => fill(problems, text));
  return {
    element: el('div', 'tray', list, problems),
    update(state) {
      chips.update(state.files);
      drawProblems(state.problems.join('\n'));
    },
  };
}
