// The notes that a call found, as cards that open.
import type { ToolPart } from 'runglass';
import { mountMarkdown, type Slot } from 'runglass/dom';
import type { Note } from './contract.ts';
import { byId, create } from './page.ts';

type MarkdownOptions = Parameters<typeof mountMarkdown>[1];

function openNote({ title, body }: Note, options: MarkdownOptions): void {
  const dialog = byId<HTMLDialogElement>('note');
  const text = create('div', '');
  byId('note-title').textContent = title;
  byId('note-body').replaceChildren(text);
  const markdown = mountMarkdown(text, options);
  markdown.end(body);
  dialog.onclose = () => markdown.dispose();
  dialog.showModal();
}

function noteCard(note: Note, markdown: MarkdownOptions): HTMLElement {
  const card = create('button', 'note-card', create('strong', '', note.title), create('span', '', note.excerpt));
  card.onclick = () => openNote(note, markdown);
  return card;
}

export function noteCards<Output>(notesIn: (output: Output) => Note[], markdown: MarkdownOptions): Slot<ToolPart> {
  return (host) => {
    host.classList.add('note-cards');
    return {
      update: ({ output }) =>
        host.replaceChildren(...(output ? notesIn(output as Output) : []).map((note) => noteCard(note, markdown))),
    };
  };
}
