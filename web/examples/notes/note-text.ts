// How a note is read and drawn, in a citation's dialog, in a card's and on its own page.
import { highlight } from 'runglass/highlight';
import { math } from 'runglass/math';
import type { Note } from './contract.ts';

export const markdown = { extras: [highlight(), math()] };

/** An answer may quote the excerpt as well as the body. */
export const textOf = ({ excerpt, body }: Note): string => `${body}\n\nSummary: ${excerpt}`;

export async function readNote(url: string): Promise<Note> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return response.json();
}
