// A stand-in for a mail service. An email is a file in drafts/ or sent/, and never leaves this machine.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { ToolCancelled } from '../../../web/entries/server.ts';

export interface Email {
  to: string;
  subject: string;
  body: string;
}

/**
 * Lets the time pass that a real service would take: before each piece of text, before an email leaves, and between
 * that and its receipt. The last two give a person time to press Stop on either side of the moment that counts.
 */
export type Pause = (before: 'text' | 'leaving' | 'receipt', signal?: AbortSignal) => Promise<unknown>;

function checkRecipients({ to }: Email): void {
  if (!to.trim()) throw new Error('The email has no recipient.');
  const wrong = to.split(',').find((address) => !z.email().safeParse(address.trim()).success);
  if (wrong !== undefined) throw new Error(`“${wrong.trim()}” is not an email address.`);
}

export function sampleMailbox(folder: string, pause: Pause) {
  async function file(box: 'drafts' | 'sent', email: Email): Promise<string> {
    const id = crypto.randomUUID();
    await mkdir(join(folder, box), { recursive: true });
    await writeFile(join(folder, box, `${id}.json`), `${JSON.stringify(email, null, 2)}\n`);
    return id;
  }

  return {
    saveDraft: async (email: Email) => ({ status: 'saved', draftId: await file('drafts', email) }),
    async send(email: Email, signal?: AbortSignal) {
      checkRecipients(email);
      await pause('leaving', signal);
      // Only this error tells the kit that a stopped tool has had no effect.
      if (signal?.aborted) throw new ToolCancelled();
      const receipt = await file('sent', email);
      await pause('receipt', signal);
      return { status: 'sent', receipt };
    },
  };
}

export type Mailbox = ReturnType<typeof sampleMailbox>;
