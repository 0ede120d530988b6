// How the chat looks and behaves, for a thread and for a script alike.
import type { UserAction } from 'runglass';
import type { ChatOptions } from 'runglass/dom';
import { speech } from 'runglass/speech';
import type { Note } from './contract.ts';
import { noteCards } from './note-cards.ts';
import { markdown } from './note-text.ts';
import { setUpTrust } from './trust/index.ts';

const YES =
  /^(y|yes|yep|yeah|ok(ay)?|sure|go ahead|send( it)?|please do|do it)([ ,]+(please|send it|go ahead))*[.!]*$/i;

const trust = setUpTrust();

export const chatOptions: ChatOptions = {
  markdown,
  data: trust.data,
  tools: {
    search_notes: noteCards(({ notes }: { notes: Note[] }) => notes),
    read_note: noteCards((note: Note) => [note]),
  },
  // What these two find has a card of its own.
  toolCards: { recall_memories: false, abstain: false },
  welcome: {
    can: [
      'Search and quote your notes',
      'Save drafts, and send email once you approve',
      'Use what it remembers of you',
    ],
    willNot: ['Change or delete a note', 'Look anything up on the web', 'Say that something happened without knowing'],
  },
  suggestions: [
    'Summarise my launch notes and email the team',
    'How can we make imports faster?',
    'Where do we break even?',
    'When should I send the weekly update?',
  ],
  plugins: new URLSearchParams(location.search).has('speech') ? [trust.plugin, speech()] : [trust.plugin],
};

/**
 * Any message declines an open approval, which a plain "yes" does not mean. That presses the card's own button, so that
 * what runs is what the card shows, with any edit.
 */
export function isApprovedByWord(action: UserAction, chat: ParentNode): boolean {
  const approve = chat.querySelector<HTMLElement>('.rg-approve:enabled');
  if (!approve || action.type !== 'send' || action.files?.length || !YES.test(action.text.trim())) return false;
  approve.click();
  return true;
}
