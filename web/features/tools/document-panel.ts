// The panel beside the chat in which a document is read while it arrives, and then edited.
import type { TextPart } from '../../session/snapshot.ts';
import { copyText } from '../../views/dom/base/clipboard.ts';
import { download } from '../../views/dom/base/download.ts';
import { button, el, fill, iconButton, whenChanged, withAttributes } from '../../views/dom/base/elements.ts';
import type { View } from '../../views/dom/base/list.ts';
import type { Context } from '../../views/dom/thread/context.ts';
import { markdownView } from '../../views/dom/thread/text.ts';

/** In a narrower chat the panel covers the conversation. */
const BESIDE_PIXELS = 760;

export interface ShownDocument {
  key: number;
  title: string;
  text: string;
  progress: TextPart['status'];
  /** What the reader should know of it, such as that an edit has yet to be sent. */
  note: string;
  isEditable: boolean;
}

export const hasRoomBeside = (root: HTMLElement) => root.clientWidth >= BESIDE_PIXELS;

export function documentPanel(context: Context, onEdit: (text: string) => void, close: () => void) {
  const { strings, root } = context;
  let shown: ShownDocument | undefined;
  let reader: View<TextPart> | undefined;

  const title = el('h2', 'document-title');
  const note = el('p', 'document-note');
  const page = withAttributes(el('div', 'document-page'), { tabindex: 0, role: 'group' });
  const field = withAttributes(el('textarea', 'document-field'), { dir: 'auto', hidden: '' });
  field.oninput = () => onEdit(field.value);

  function setEditing(isEditing: boolean): void {
    field.hidden = !isEditing;
    page.hidden = isEditing;
    toggle.textContent = isEditing ? strings.documentDone : strings.edit;
  }

  const toggle = button('button', strings.edit, () => {
    setEditing(Boolean(field.hidden));
    if (field.hidden) return draw(shown);
    field.value = shown?.text ?? '';
    field.setSelectionRange(0, 0);
    field.focus();
  });
  const copy = iconButton('copy', strings.copy, async () =>
    fill(note, (await copyText(shown?.text ?? '')) ? strings.copied : strings.copyFailed),
  );
  const save = iconButton('down', strings.documentDownload, () => shown && download(`${shown.title}.md`, shown.text));
  const bar = el('div', 'document-bar', el('div', 'document-heading', title, note), toggle, copy, save);
  bar.append(iconButton('remove', strings.documentClose, close));
  const element = withAttributes(el('section', 'document', bar, page, field), { tabindex: -1, hidden: '' });
  element.onkeydown = (event) => {
    if (event.key !== 'Escape' || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    if (field.hidden) close();
    else {
      toggle.click();
      toggle.focus();
    }
  };

  const place = () =>
    withAttributes(root, {
      'data-panel': shown && root.contains(element) ? (hasRoomBeside(root) ? 'beside' : 'over') : undefined,
    });
  const observer = typeof ResizeObserver === 'function' ? new ResizeObserver(place) : undefined;
  observer?.observe(root, { box: 'border-box' });

  const begin = whenChanged((key?: number) => {
    reader?.dispose?.();
    reader = key === undefined ? undefined : markdownView(context);
    fill(page, reader?.element);
    setEditing(false);
    element.hidden = !reader;
    place();
  });
  const drawBar = whenChanged((name: string, said: string, isEditable: boolean) => {
    fill(title, name);
    fill(note, said);
    for (const labelled of [element, page, field]) withAttributes(labelled, { 'aria-label': name });
    toggle.hidden = !isEditable;
  });
  const drawText = whenChanged((_reader: unknown, key: number, text: string, status: TextPart['status']) =>
    reader?.update({ key, type: 'text', text, status }),
  );

  function draw(next: ShownDocument | undefined): void {
    shown = next;
    begin(shown?.key);
    if (!shown) return;
    drawBar(shown.title, shown.note, shown.isEditable || !field.hidden);
    if (field.hidden) drawText(reader, shown.key, shown.text, shown.progress);
  }

  return {
    element,
    update: draw,
    isEditing: () => !field.hidden,
    dispose() {
      draw(undefined);
      observer?.disconnect();
      element.remove();
    },
  };
}
