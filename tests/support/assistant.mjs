import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serveApp } from '../../tools/examples/app.ts';

/** The emails that the notes assistant has sent, as its mailbox in that folder has them. */
export function sentEmails(folder) {
  const box = join(folder, '.runglass/mail/sent');
  return existsSync(box) ? readdirSync(box).map((name) => JSON.parse(readFileSync(join(box, name), 'utf8'))) : [];
}

/** The notes assistant's pauses, which take no time unless a test holds one. */
export function heldPauses() {
  let hold;
  return {
    /** Resolves once the assistant waits before that, having passed `skip` such pauses. A Stop or `release` lets it on. */
    hold: (before, skip = 0) => new Promise((reached) => (hold = { before, skip, reached })),
    release() {
      hold?.wake?.();
      hold = undefined;
    },
    async pause(before, signal) {
      if (before !== hold?.before || hold.skip-- !== 0) return;
      await new Promise((wake) => {
        hold.wake = wake;
        signal.addEventListener('abort', wake);
        hold.reached();
      });
    },
  };
}

/** Serves what `npm start` does, from an empty folder, until the test ends. */
export async function startAssistant(t, options) {
  const folder = mkdtempSync(join(tmpdir(), 'runglass-'));
  const pauses = heldPauses();
  const { url, close } = await serveApp({ folder, pause: pauses.pause, ...options });
  t.after(async () => {
    await close();
    rmSync(folder, { recursive: true, maxRetries: 5 });
  });
  return { url, folder, pauses, sent: () => sentEmails(folder) };
}
