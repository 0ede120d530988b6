// A whole entry takes the place of those before it, which a device may not have read yet. This keeps what such a device
// needs of them.
import { type Passing, type Step, type StoredNotes, stepOf } from './entries.ts';

const STEPS_MAX = 8;
const STEPS_LENGTH_MAX = 8192;
/** The steps are stored with the whole entry, and are worth only a small share of its length. */
const STEPS_SHARE_MAX = 1 / 8;
const PASSING_FOR_MS = 60_000;
const PASSING_LENGTH_MAX = 65_536;

/** The longest end of a list whose JSON fits. */
function lastOf<Item>(items: Item[], lengthMax: number): Item[] {
  let room = lengthMax;
  const tooMuch = items.findLastIndex((item) => {
    room -= JSON.stringify(item).length;
    return room < 0;
  });
  return items.slice(tooMuch + 1);
}

export class ReplacedEntries {
  #latest: [revision: number, notes: StoredNotes, core: string][] = [];
  #passing: [at: number, Passing][] = [];

  /** Takes each entry that is not whole. */
  add(revision: number, notes: StoredNotes, core: string): void {
    // Another server has written in between, or a file would be stored with the steps.
    if (this.#latest.at(-1)?.[0] !== revision - 1) this.#latest = [];
    if (core.includes('"url":"data:')) this.#latest = [];
    else if (this.#latest.push([revision, notes, core]) > STEPS_MAX) this.#latest.shift();
    const { data, diagnostics } = notes;
    if (!data && !diagnostics) return;
    while (this.#passing[0] && this.#passing[0][0] < Date.now() - PASSING_FOR_MS) this.#passing.shift();
    this.#passing.push([Date.now(), [revision, { data, diagnostics }]]);
  }

  /** For the whole entry that takes the place of the one that was added last. */
  notesFor(revision: number, length: number): Pick<StoredNotes, 'steps' | 'passing'> {
    const latest = this.#latest.at(-1)?.[0] === revision ? this.#latest : [];
    const all = latest.map((entry): Step => stepOf(...entry));
    const steps = lastOf(all, Math.min(STEPS_LENGTH_MAX, length * STEPS_SHARE_MAX));
    const recent = this.#passing.filter(([at, [when]]) => at >= Date.now() - PASSING_FOR_MS && when < revision);
    const passing = lastOf(
      recent.map(([, said]) => said),
      PASSING_LENGTH_MAX,
    );
    return { ...(steps.length > 0 && { steps }), ...(passing.length > 0 && { passing }) };
  }
}
