// One of the notes assistant's notes as a page of its own, where its citations and notifications lead.
import 'runglass/styles.css';
import './note.css';
import { mountMarkdown } from 'runglass/dom';
import { NOTES_URL } from '../notes/contract.ts';
import { markdown, readNote, textOf } from '../notes/note-text.ts';
import { byId } from '../notes/page.ts';
import { applyTheme } from '../notes/theme.ts';

applyTheme();
try {
  const note = await readNote(NOTES_URL + encodeURIComponent(new URLSearchParams(location.search).get('id') ?? ''));
  document.title = byId('title').textContent = note.title;
  mountMarkdown(byId('text'), markdown).end(textOf(note));
} catch {
  byId('text').textContent = 'This note could not be found.';
}
