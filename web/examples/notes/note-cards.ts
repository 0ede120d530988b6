// The notes that a call found, as cards that open.
import type { ToolPart } from 'runglass';
import { mountMarkdown, type Slot } from 'runglass/dom';
import { byId, create } from './page.ts';

export interface Note {
  id: string;
  title: string;
  excerpt: string;
  body: string;
}

function openNote({ title, body }: Note): void {
  const dialog = byId<HTMLDialogElement>('note');
  const text = create('div', '');
  byId('note-title').textContent = title;
  byId('note-body').replaceChildren(text);
  const markdown = mountMarkdown(text);
  markdown.end(body);
  dialog.onclose = () => markdown.dispose();
  dialog.showModal();
}

function noteCard(note: Note): HTMLElement {
  const card = create('button', 'note-card', create('strong', '', note.title), create('span', '', note.excerpt));
  card.onclick = () => openNote(note);
  return card;
}

export function noteCards<Output>(notesIn: (output: Output) => Note[]): Slot<ToolPart> {
  return (host) => {
    host.classList.add('note-cards');
    return {
      update: ({ output }) => host.replaceChildren(...(output ? notesIn(output as Output) : []).map(noteCard)),
    };
  };
}
