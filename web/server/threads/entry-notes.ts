// What a leader stores besides the core's entries: its notes, and the passages for a search.
import type { Notes } from '../../features/threads/remote/contract.ts';
import { Passages } from '../../features/threads/words.ts';
import type { Protocol } from '../../session/options.ts';
import { joinEntry, NOTES_VERSION, type StoredNotes, splitEntry } from './entries.ts';
import type { PageTools, Tiers } from './equipment.ts';
import { ReplacedEntries } from './replaced-entries.ts';

/** The notes that stand until they are replaced. */
type Standing = Required<Pick<StoredNotes, 'busy' | 'calls'>>;
type News = Required<Pick<Notes, 'receipts' | 'data' | 'diagnostics'>>;

const noNews = (): News => ({ receipts: [], data: [], diagnostics: [] });

export class EntryNotes {
  /** Every action that the thread has had, so that one counts once however late it comes again. */
  readonly receipts = new Map<string, string>();
  tiers: Tiers = { tools: {} };
  page: PageTools = { tools: {} };
  /** What has come since the last entry was made. */
  news = noNews();
  readonly #passages = new Passages();
  readonly #replaced = new ReplacedEntries();
  readonly #unindexed = new Set<number>();
  /** Each standing note as it was last stored, as JSON. */
  readonly #stored = new Map([
    ['busy', 'false'],
    ['calls', '[]'],
    ['tiers', JSON.stringify(this.tiers)],
    ['page', JSON.stringify(this.page)],
  ]);
  /** The same as values. Tools are replaced and never changed, so most saves need not write them out to compare. */
  #compared: Record<string, unknown> = {};
  /** The notes of the entry in hand. */
  #notes: StoredNotes = {};

  record(actionId: string, refused: string): void {
    this.receipts.set(actionId, refused);
    this.news.receipts.push([actionId, refused]);
  }

  /** Takes a stored entry, and hands the core's part of it to `take`. */
  load(text: string, take: (core: string) => void): void {
    const [notes, core] = splitEntry(text);
    if (core) take(core);
    if (core) this.#passages.take(core);
    for (const [id, refused] of [...(notes.earlier ?? []), ...(notes.receipts ?? [])]) this.receipts.set(id, refused);
    for (const [name, note] of Object.entries(notes))
      if (this.#stored.has(name)) this.#stored.set(name, JSON.stringify(note));
    this.tiers = notes.tiers ?? this.tiers;
    this.page = notes.page ?? this.page;
    this.#compared = {};
  }

  /** Begins the next entry. False if it would have no notes. */
  begin({ busy, calls }: Standing): boolean {
    const standing = { busy, calls, tiers: this.tiers, page: this.page };
    const changed = Object.entries(standing).filter(
      ([name, note]) => note !== this.#compared[name] && this.#stored.get(name) !== JSON.stringify(note),
    );
    this.#compared = standing;
    for (const [name, note] of changed) this.#stored.set(name, JSON.stringify(note));
    const news = Object.entries(this.news).filter(([, items]) => items.length > 0);
    this.news = noNews();
    this.#notes = Object.fromEntries([...changed, ...news]);
    return changed.length + news.length > 0;
  }

  /** Whether the entry in hand answers an action. */
  hasReceipts(): boolean {
    return this.#notes.receipts !== undefined;
  }

  /** The text of the entry in hand. With a `protocol` it is a whole one. */
  text(revision: number, core: string, protocol?: Protocol): string {
    for (const key of core ? this.#passages.take(core) : []) this.#unindexed.add(key);
    if (!protocol) {
      this.#replaced.add(revision, this.#notes, core);
      return joinEntry(this.#notes, core);
    }
    const standing = Object.fromEntries([...this.#stored].map(([name, json]) => [name, JSON.parse(json)]));
    const replaced = { earlier: [...this.receipts], ...this.#replaced.notesFor(revision, core.length) };
    return joinEntry({ version: NOTES_VERSION, protocol, ...standing, ...this.#notes, ...replaced }, core);
  }

  /** The server that led before has died, and may not have indexed all that it stored. */
  reindex(): void {
    for (const key of this.#passages.keys()) this.#unindexed.add(key);
  }

  unindexed(): [key: number, text: string][] {
    return [...this.#unindexed].map((key) => [key, this.#passages.get(key) ?? '']);
  }

  indexed(): void {
    this.#unindexed.clear();
  }
}
