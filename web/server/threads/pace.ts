// Devices see only what is stored, and a write for each token would be more than a store or a process can do. So a
// leader reads its run's events in batches, and the leaders of a server take turns. Under load the batches grow, and
// actions such as Stop, which take no turn, still find the process and the store free.
import { sleep } from '../waiting.ts';

/** While the server keeps up, text is stored this often. */
export const STREAMING_SAVE_MS = 50;
/** The next event usually brings the batch about, which spares the process a timer's wake. This is for when none comes. */
const HELD_MS_MAX = 50;
/** With no more than one batch in this time, a server is not busy enough for turns to be worth their cost. */
const QUIET_MS = 2;
/** This many chunks at the start of a response are each stored at once, so that the first token does not wait. */
const EAGER_SAVES = 8;
/** Fewer than the ten connections that a `pg` pool has by default. */
const TURNS_AT_ONCE = 8;
/** A write that hangs keeps its place no longer than this. */
const TURN_MS_MAX = 250;

export class Turns {
  readonly #waiting = new Set<() => Promise<unknown>>();
  #atWork = 0;
  #askedAt = 0;

  /** Whether a batch may go without a turn. */
  isQuiet(): boolean {
    const before = this.#askedAt;
    this.#askedAt = Date.now();
    return this.#atWork === 0 && this.#askedAt - before >= QUIET_MS;
  }

  add(task: () => Promise<unknown>): void {
    this.#waiting.add(task);
    if (this.#atWork < TURNS_AT_ONCE) void this.#work();
  }

  async #work(): Promise<void> {
    this.#atWork++;
    for (const task of this.#waiting) {
      this.#waiting.delete(task);
      let timer: ReturnType<typeof setTimeout> | undefined;
      await new Promise((end) => {
        timer = setTimeout(end, TURN_MS_MAX);
        task().then(end, end);
      });
      clearTimeout(timer);
    }
    this.#atWork--;
  }
}

/** When one leader reads and saves. */
export class Pace {
  readonly #turns: Turns;
  readonly #save: () => Promise<unknown>;
  /** Each lets a response go on. */
  readonly #held = new Set<() => void>();
  #eagerSaves = 0;
  #savedAt = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(turns: Turns, save: () => Promise<unknown>) {
    this.#turns = turns;
    this.#save = save;
  }

  /** Calls `read` once it is this thread's turn. */
  readonly hold = (read: () => void): void => {
    if (this.#eagerSaves > 0) {
      read();
      return;
    }
    this.#held.add(read);
    if (Date.now() - this.#savedAt >= STREAMING_SAVE_MS) this.#askForTurn();
    else this.#timer ??= setTimeout(this.#askForTurn, HELD_MS_MAX);
  };

  /** Whether the change that the core has just had is to be stored at once. */
  isDue(isAction: boolean): boolean {
    if (isAction) this.#eagerSaves = EAGER_SAVES;
    return this.#eagerSaves-- > 0 || Date.now() - this.#savedAt >= STREAMING_SAVE_MS;
  }

  saved(): void {
    this.#savedAt = Date.now();
  }

  #release(): void {
    this.#savedAt = 0;
    for (const read of this.#held) read();
    this.#held.clear();
  }

  readonly #askForTurn = (): void => {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#turns.isQuiet()) this.#release();
    else this.#turns.add(this.#takeTurn);
  };

  readonly #takeTurn = async (): Promise<void> => {
    this.#release();
    // The events reach the core meanwhile, and the process gets to its sockets.
    await sleep(0);
    await this.#save();
  };
}
