// Answers a question from the memories or the notes, or abstains.
import { keywordsOf, termsOf } from '../../search.ts';
import { type CitableNote, textOf } from '../notes.ts';
import { literal, quoted } from './quote.ts';
import { callsOf, type Move, resultOf, type Turn } from './transcript.ts';

const KEYWORDS_MAX = 12;

const list = (items: string[]) => items.map((item) => `- ${literal(item)}`).join('\n');

export const queryOf = (text: string): string => [...new Set(keywordsOf(text))].slice(0, KEYWORDS_MAX).join(' ');

/** Says which of the words the notes lack, so that a quote is not taken for the whole answer. */
function fromNotes(notes: CitableNote[], query: string): string {
  const found = new Set(notes.flatMap((note) => termsOf(textOf(note))));
  const missing = keywordsOf(query).filter((word) => !termsOf(word).every((term) => found.has(term)));
  const lacking = missing.map((word) => `“${word}”`).join(' or ');
  return `${lacking ? `The closest that I found, which does not mention ${lacking}:` : 'From your notes:'}\n\n${quoted(notes)}`;
}

export function abstain(turn: Turn, query: string, text: string): Move {
  if (resultOf(turn, 'abstain')) return { text };
  const input = {
    reason: `None of your notes matches “${query}”.`,
    nextStep: 'Try a broader search or other words, or ask which notes there are.',
  };
  return { call: { name: 'abstain', input } };
}

export function answerQuestion(turn: Turn, query: string): Move {
  const recalled = resultOf(turn, 'recall_memories');
  if (!recalled) return { call: { name: 'recall_memories', input: { query } } };
  if (recalled.used.length > 0) return listMemories(turn);
  const found = resultOf(turn, 'search_notes');
  if (!found) return { call: { name: 'search_notes', input: { query } } };
  return found.notes.length > 0 ? { text: fromNotes(found.notes, query) } : abstain(turn, query, 'I will not guess.');
}

export function listMemories(turn: Turn): Move {
  const recalled = resultOf(turn, 'recall_memories');
  if (!recalled) return { call: { name: 'recall_memories', input: { query: '' } } };
  const texts = recalled.used.map(({ text }: { text: string }) => text);
  return {
    text: texts.length > 0 ? `This is what I remember of you:\n\n${list(texts)}` : 'I remember nothing of you.',
  };
}

/** With an empty query, it lists the notes. */
export function searchBroadly(turn: Turn, query: string): Move {
  const found = resultOf(turn, 'search_notes');
  if (!found) return { call: { name: 'search_notes', input: { query, broad: true } } };
  if (found.notes.length > 0) return { text: fromNotes(found.notes, query) };
  const titles = list(found.all.map(({ title }: CitableNote) => title));
  return { text: `${query ? 'No note has any of those words. ' : ''}These are all your notes:\n\n${titles}` };
}

export const lastQuery = (turns: Turn[]): string => String(callsOf(turns, 'search_notes').at(-1)?.input.query ?? '');
