// Drafts and sends an email, and says what became of one.
import type { Email } from '../mailbox.ts';
import type { CitableNote } from '../notes.ts';
import { abstain, lastQuery, queryOf } from './question.ts';
import { literal, summarised } from './quote.ts';
import { type Call, callsOf, type Move, resultOf, type Turn } from './transcript.ts';

const ADDRESS = /[^\s@,<>“”"]+@[^\s@,<>“”"]*[\p{L}\p{N}]/gu;
/** A contact counts only where a recipient would stand, because a subject may have the same word. */
const CONTACT =
  /(?:^|\b(?:to|e-?mail|mail|send|and) )(?:the |my |our )?(team|finance|design)\b(?: (?:team|group)\b)?/gi;
const DICTATION = /(?:\b(?:saying|to say|that says)\b:?|:)\s+(.+)$/is;
const INSTRUCTION = /\b(e-?mails?|mail|send|forward|draft|write|again|now|message|reminder|update|figures)\b/gi;
const SUBJECT_CHARACTERS = 60;

export function recipientsIn(text: string): string {
  const contacts = Array.from(text.replace(ADDRESS, '').matchAll(CONTACT), ([, name]) => `${name}@example.com`);
  return [...new Set([...(text.match(ADDRESS) ?? []), ...contacts.map((one) => one.toLowerCase())])].join(', ');
}

function outcomeOf({ input, status, error, isUsersWord }: Call): string {
  const email = `The email “${literal(String(input.subject))}”${input.to ? ` to ${literal(String(input.to))}` : ''}`;
  if (isUsersWord) return `${email} was ${status === 'completed' ? 'sent' : 'not sent'}, as you reported.`;
  const outcomes = {
    completed: `${email} was sent.`,
    failed: `${email} was not sent. ${literal(error ?? '')}`,
    declined: `${email} was not sent, because you did not approve it.`,
    cancelled: `${email} was stopped before it left, so it was not sent.`,
    unknown: `${email} was cut off, and I cannot tell whether it went. Please check before you send it again.`,
  };
  return outcomes[status];
}

export function reportEmails(turns: Turn[]): Move {
  const emails = callsOf(turns, 'send_email').filter(({ edit }) => !edit);
  if (emails.length === 0) return { text: 'No email has been sent in this conversation.' };
  return { text: emails.map(outcomeOf).join('\n\n') };
}

const propose = (text: string, input: object): Move => ({ text, call: { name: 'send_email', input } });

/** The turn has tried to send. Whatever it tries again waits for a new approval. */
export function followSend(send: Call): Move {
  if (send.edit) return propose('Here it is with your changes.', send.edit);
  if (send.status === 'cancelled') return propose(`${outcomeOf(send)} Shall I send it after all?`, send.input);
  return { text: outcomeOf(send) };
}

function sendAgain(earlier: Call, to: string): Move {
  const before = earlier.name === 'send_email' ? `${outcomeOf(earlier)} ` : '';
  const question = earlier.status === 'completed' && before ? 'Shall I send another?' : 'Shall I send it now?';
  return propose(before + question, { ...earlier.input, to: to || earlier.input.to });
}

function summaryOf(notes: CitableNote[], query: string): Omit<Email, 'to'> {
  return { subject: `Notes on ${query}`, body: notes.map(({ excerpt }) => `- ${excerpt}`).join('\n') };
}

/** `asked` is the request, which may have taken more than one message. */
export function writeEmail(turns: Turn[], turn: Turn, asked: string): Move {
  const dictated = DICTATION.exec(asked)?.[1];
  const request = asked.replace(DICTATION, '');
  const to = recipientsIn(request);
  const topic = queryOf(request.replace(ADDRESS, '').replace(CONTACT, '').replace(INSTRUCTION, ''));
  const before = turns.slice(0, -1);

  // "Send it" means the latest email or, if a search came after that, what the search found.
  const latest = before
    .flatMap(({ calls }) => calls)
    .findLast(({ name, input }) => name === 'search_notes' || input.body);
  if (!topic && !dictated && latest?.input.body) return sendAgain(latest, to);
  if (!to) return { text: 'Who should get it? Give me an address, or say the team, finance or design.' };
  const query = topic || lastQuery(before);
  if (!dictated && !query)
    return { text: 'What should it say? Name a subject of your notes, or write “saying” and the text.' };

  const found = resultOf(turn, 'search_notes');
  if (!dictated && !found) return { call: { name: 'search_notes', input: { query } } };
  if (found?.notes.length === 0)
    return abstain(turn, query, 'I have written no email. To dictate one, write “saying” and the text.');

  const draft = callsOf([turn], 'save_draft').findLast(({ status }) => status === 'completed');
  if (draft && !/\b(send|forward|(?<!an? |the )e-?mail)\b/i.test(request))
    return { text: 'The draft is saved, and nothing was sent.' };
  if (draft) return propose('The draft is saved. Shall I send it?', draft.input);

  const habits = resultOf(turn, 'recall_memories');
  if (!habits) {
    const text = found && `From your notes:\n\n${summarised(found.notes)}`;
    return { text, call: { name: 'recall_memories', input: { query: 'emails' } } };
  }
  const isCurt = habits.used.some(({ text }: { text: string }) => /\b(no|without( a)?) greeting/i.test(text));
  const { subject, body } = dictated
    ? { subject: dictated.replace(/\s+/g, ' ').slice(0, SUBJECT_CHARACTERS), body: dictated }
    : summaryOf(found?.notes, query);
  return { call: { name: 'save_draft', input: { to, subject, body: isCurt ? body : `Hello,\n\n${body}` } } };
}
