// Messages that the server does not have yet: how they show, and how they outlive a reload.
import type { Diagnostic, Message, Snapshot } from '../../../session/snapshot.ts';
import type { UserAction } from '../../../session/types.ts';
import { asTitle } from '../title.ts';
import type { Trouble } from './link.ts';
import { withDecisions } from './own-decisions.ts';
import type { Letter } from './postbox.ts';
import { cutAt } from './stop-point.ts';

type Unsent = Letter & { action: Extract<UserAction, { type: 'send' | 'edit' }> };

/** Whether it holds a message that the user typed. */
export const isTyped = (letter: Letter): letter is Unsent => ['send', 'edit'].includes(letter.action.type);

const filesOf = ({ action }: Unsent) => (action.type === 'send' && Array.isArray(action.files) ? action.files : []);

export const hasContent = (letter: Unsent): boolean => /\S/.test(letter.action.text) || filesOf(letter).length > 0;

/** Its keys are below 0, where the core has none. */
function asMessage(letter: Unsent): Message {
  const { text } = letter.action;
  const files = filesOf(letter).map((file, index) => ({
    ...{ type: 'file' as const, key: -3 - index },
    ...{ mediaType: String(file?.mediaType), filename: file?.filename },
  }));
  const parts = [...(text ? [{ type: 'text' as const, key: -2, text, status: 'done' as const }] : []), ...files];
  return { key: -1, id: letter.id, role: 'user', status: 'done', parts };
}

export interface OwnChanges {
  /** Those whose outcome the thread does not show yet, and messages that the server has refused. */
  letters: readonly Letter[];
  /** What keeps this device from the server, if anything does. */
  cutOffBy?: Trouble['code'];
  diagnostics: readonly Diagnostic[];
}

/** The server's snapshot, with what only this device knows. */
export function withOwnChanges(snapshot: Snapshot, { letters, cutOffBy, diagnostics }: OwnChanges): Snapshot {
  const isCutOff = cutOffBy !== undefined;
  if (letters.length + diagnostics.length === 0 && !isCutOff) return snapshot;
  let { run, messages, queue } = snapshot;
  messages = withDecisions(messages, letters);
  if (isCutOff && letters.some(({ action }) => action.type === 'confirm')) run = { ...run, confirmation: undefined };
  const stop = letters.find(({ action }) => action.type === 'stop')?.action;
  if (stop?.type === 'stop' && stop.shown) messages = cutAt(stop.shown, messages);
  for (const letter of letters.filter(isTyped)) {
    const held = letter.receipt?.refused !== undefined;
    const isWaiting = held || isCutOff;
    if (letter.action.type === 'edit' && !isWaiting) continue;
    if (isWaiting || run.working) {
      queue = [...queue, { id: letter.id, text: letter.action.text, files: filesOf(letter).length, held }];
    } else {
      messages = [...messages, asMessage(letter)];
      run = { status: 'waiting', working: true, allowed: ['send', 'stop'] };
    }
  }
  if (run.working && !isCutOff && stop) run = { ...run, stop: 'requested' };
  const reason = cutOffBy === 'signed_out' && { signedOut: true };
  const connection = isCutOff ? { status: 'reconnecting' as const, ...reason } : snapshot.connection;
  return {
    ...snapshot,
    run,
    messages,
    queue,
    connection,
    diagnostics: diagnostics.length > 0 ? diagnostics : snapshot.diagnostics,
  };
}

const shelfKey = (url: string, threadId = '') => `runglass:unsent:${url}:${threadId}`;

/** Where sessionStorage is full, forbidden or missing, they last as long as the page. */
export function shelfOf(url: string, threadId: string) {
  const key = shelfKey(url, threadId);
  return {
    read(): Unsent[] {
      try {
        return JSON.parse(sessionStorage.getItem(key) ?? '[]').filter(isTyped);
      } catch {
        return [];
      }
    },
    write(letters: readonly Letter[]): void {
      try {
        sessionStorage.removeItem(key);
        if (letters.some(isTyped)) sessionStorage.setItem(key, JSON.stringify(letters.filter(isTyped)));
      } catch {}
    },
  };
}

/** The threads whose first message is on a shelf. The server may not have them, and so cannot list them. */
export function unsentThreads(url: string, owner: string): { id: string; title: string }[] {
  try {
    const keys = Object.keys(sessionStorage).filter((key) => key.startsWith(shelfKey(url)));
    return keys.flatMap((key) => {
      const id = key.slice(shelfKey(url).length);
      const letters = shelfOf(url, id).read();
      const first = letters.find(({ seen, account = owner }) => seen === undefined && account === owner);
      return first ? { id, title: asTitle(first.action.text) } : [];
    });
  } catch {
    return [];
  }
}
