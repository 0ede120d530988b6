// The text of a stored entry: the leader's notes as JSON, a tab, and the core's own entry if it has news.
import type { Notes } from '../../features/threads/remote/contract.ts';
import type { Entry } from '../../features/threads/types.ts';
import { membersOf, objectOf } from '../../session/json-text.ts';
import type { Protocol } from '../../session/options.ts';
import type { PageTools, Tiers } from './equipment.ts';

export const NOTES_VERSION = 1;

/** What a device gets of one entry. */
export type Step = [revision: number, notes: Notes, core: string];
/** What is no part of any message. */
export type Passing = [revision: number, notes: Pick<Notes, 'data' | 'diagnostics'>];

/** These stay on the server. A whole entry has them all. */
export interface StoredNotes extends Notes {
  version?: number;
  protocol?: Protocol;
  tiers?: Tiers;
  page?: PageTools;
  /** The receipts of the entries that a whole one replaces. */
  earlier?: Notes['receipts'];
  /** The last of those entries. They lead to the same state, so a device that is nearly there needs no more. */
  steps?: Step[];
  /** What the latest of them said in passing, for a device that has yet to read them. */
  passing?: Passing[];
}

export const joinEntry = (notes: StoredNotes, core: string): string => `${JSON.stringify(notes)}\t${core}`;

export function splitEntry(text: string): [notes: StoredNotes, core: string] {
  const tab = text.indexOf('\t');
  const notes: StoredNotes = JSON.parse(text.slice(0, tab));
  if ((notes.version ?? 0) > NOTES_VERSION) throw new Error('The thread was stored by a newer version of Runglass.');
  return [notes, text.slice(tab + 1)];
}

/** A device has no use for the raw stream, which is most of the bytes, and it numbers the entries itself. */
export function stepOf(revision: number, stored: StoredNotes, core: string): Step {
  const { version, protocol, tiers, page, earlier, steps, passing, ...notes } = stored;
  const shown = membersOf(core).filter(([name]) => name !== 'stream' && name !== 'entry');
  return [revision, notes, shown.length > 0 ? objectOf(shown) : ''];
}

/** Each follower of a thread asks for the same. */
const known = /* @__PURE__ */ new WeakMap<Entry, { notes: StoredNotes; core: string; step?: Step }>();

/** What takes a device from the revision `after` to that of the entry. */
export function stepsFor(entry: Entry, after: number): Step[] {
  let read = known.get(entry);
  if (!read) {
    const [notes, core] = splitEntry(entry.text);
    read = { notes, core };
    known.set(entry, read);
  }
  const { steps = [], passing = [] } = read.notes;
  const next = steps.findIndex(([revision]) => revision === after + 1);
  if (next >= 0) return steps.slice(next);
  read.step ??= stepOf(entry.revision, read.notes, read.core);
  const [revision, notes, core] = read.step;
  const missed = passing.flatMap(([when, said]) => (when > after ? said : []));
  if (missed.length === 0) return [read.step];
  const data = [...missed, notes].flatMap((said) => said.data ?? []);
  const diagnostics = [...missed, notes].flatMap((said) => said.diagnostics ?? []);
  return [[revision, { ...notes, data, diagnostics }, core]];
}
