// The assistant's tools. The rules and a real model call the same ones.
import { tool } from 'ai';
import { z } from 'zod';
import { emailSchema } from '../../../web/examples/notes/contract.ts';
import type { MemoryItem } from '../../../web/features/memory/memory.ts';
import { search } from '../search.ts';
import type { Mailbox } from './mailbox.ts';
import { notes, textOf } from './notes.ts';

const NOTES_FOUND_MAX = 3;
/** A memory is one short sentence, so a single word in common would be chance. */
const MEMORY_SHARE = 0.6;

export const assistantTools = (mailbox: Mailbox, memories: () => MemoryItem[]) => ({
  search_notes: tool({
    description:
      'Searches the notes by keywords. A broad search takes any one word, and lists all titles if none has it.',
    inputSchema: z.object({ query: z.string(), broad: z.boolean().optional() }),
    execute({ query, broad }) {
      const found = search(notes, textOf, query, { broad }).slice(0, NOTES_FOUND_MAX);
      return {
        notes: found,
        ...(broad && found.length === 0 && { all: notes.map(({ id, title }) => ({ id, title })) }),
      };
    },
  }),
  read_note: tool({
    description: 'Reads one note by its id.',
    inputSchema: z.object({ id: z.string() }),
    execute({ id }) {
      const note = notes.find((note) => note.id === id);
      if (!note) throw new Error(`No note has the id ${id}.`);
      return note;
    },
  }),
  recall_memories: tool({
    description: 'Gives what is remembered of the user now, by keywords. An empty query gives everything.',
    inputSchema: z.object({ query: z.string() }),
    execute({ query }) {
      const found = query ? search(memories(), ({ text }) => text, query, { share: MEMORY_SHARE }) : memories();
      const why = query ? `It matches “${query}”.` : 'The assistant looked at every memory.';
      return { used: found.map(({ id, text }) => ({ id, text, why })) };
    },
  }),
  abstain: tool({
    description: 'Tells the user that the notes do not answer the question, and what they can do.',
    inputSchema: z.object({ reason: z.string(), nextStep: z.string() }),
    execute: (abstention) => abstention,
  }),
  save_draft: tool({ description: 'Saves an email as a draft.', inputSchema: emailSchema, execute: mailbox.saveDraft }),
  send_email: tool({
    description: 'Sends an email. The user is asked to approve it first.',
    inputSchema: emailSchema,
    execute: (input, { abortSignal }) => mailbox.send(input, abortSignal),
  }),
});
