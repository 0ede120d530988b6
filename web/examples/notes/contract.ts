// What the notes assistant's page and its server (tools/backend/assistant) agree on.
import { z } from 'zod';

// Zod would try eval, which the page's policy forbids.
z.config({ jitless: true });

export interface Note {
  id: string;
  title: string;
  excerpt: string;
  /** Markdown. */
  body: string;
}

export const ASSISTANT_URL = '/api/assistant';
/** Takes `{ messages }` from a script, and gives the `{ id }` of a new thread that has them. */
export const IMPORT_URL = '/api/import';
/** Gives `{ model }`, the name of the model that answers. With none, rules answer. */
export const ABOUT_URL = '/api/about';
/** Followed by a note's id, it gives that `Note`. A browser that goes there is sent on to the note's page. */
export const NOTES_URL = '/api/notes/';

export const emailSchema = z.object({
  to: z.string().meta({ title: 'To' }),
  subject: z.string().meta({ title: 'Subject' }),
  body: z.string().meta({ title: 'Body' }),
});

export const risks = {
  search_notes: { risk: 'read' },
  read_note: { risk: 'read' },
  recall_memories: { risk: 'read' },
  abstain: { risk: 'read' },
  save_draft: { risk: 'reversible' },
  send_email: { risk: 'irreversible', input: emailSchema },
} as const;
