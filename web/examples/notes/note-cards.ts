// The notes that a call found, as cards that open.
import type { ToolPart } from 'runglass';
import { mountMarkdown, type Slot } from 'runglass/dom';
import type { Note } from './contract.ts';
import { markdown, textOf } from './note-text.ts';
import { byId, create } from './page.ts';

function openNote(note: Note): void {
  const dialog = byId<HTMLDialogElement>('note');
  const text = create('div', '');
  byId('note-title').textContent = note.title;
  byId('note-body').replaceChildren(text);
  const view = mountMarkdown(text, markdown);
  view.end(textOf(note));
  dialog.onclose = () => view.dispose();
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
