// The text of a stored entry: the leader's notes as JSON, a tab, and the core's own entry if it has news.
import type { Notes } from '../../features/threads/remote/contract.ts';
import type { Entry } from '../../features/threads/types.ts';
import { membersOf, objectOf } from '../../session/json-text.ts';
import type { Protocol } from '../../session/options.ts';

export const NOTES_VERSION = 1;

/** By name, what the agent's `guard` has said of each tool, and whether reversible ones wait for approval. */
export interface Tiers {
  tools: Record<string, { risk?: string; executes?: boolean }>;
  asks?: boolean;
}

/** These stay on the server. A whole entry has them all. */
export interface StoredNotes extends Notes {
  version?: number;
  protocol?: Protocol;
  tiers?: Tiers;
  /** The receipts of the entries that a whole one replaces. */
  earlier?: Notes['receipts'];
}

export const joinEntry = (notes: StoredNotes, core: string): string => `${JSON.stringify(notes)}\t${core}`;

export function splitEntry(text: string): [notes: StoredNotes, core: string] {
  const tab = text.indexOf('\t');
  const notes: StoredNotes = JSON.parse(text.slice(0, tab));
  if ((notes.version ?? 0) > NOTES_VERSION) throw new Error('The thread was stored by a newer version of Runglass.');
  return [notes, text.slice(tab + 1)];
}

const forDevices = /* @__PURE__ */ new WeakMap<Entry, [Notes | undefined, string]>();

/** What a device gets of an entry. It has no use for the raw stream, which is most of the bytes. */
export function forDevice(entry: Entry): [notes: Notes | undefined, core: string] {
  const known = forDevices.get(entry);
  if (known) return known;
  const [{ version, protocol, tiers, earlier, ...notes }, core] = splitEntry(entry.text);
  const shown = core && objectOf(membersOf(core).filter(([name]) => name !== 'stream'));
  forDevices.set(entry, [Object.keys(notes).length > 0 ? notes : undefined, shown]);
  return forDevice(entry);
}
