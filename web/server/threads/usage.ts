// How much each owner stores. A log for each owner has a record whenever one of their threads has changed much in size,
// so a store needs to know nothing of it, and a server reads only the records that are new to it.
import type { Logs, Store } from '../store.ts';

/** Each thread counts as at least this, which also bounds their number. */
const THREAD_BYTES_MIN = 16 * 1024;
const UNCOUNTED_BYTES_MAX = 2 ** 20;
const REMEMBERED_OWNERS_MAX = 1024;
const DELETED = 0;

interface Account {
  sizes: Map<string, number>;
  total: number;
  cursor: number;
  turn: Promise<unknown>;
}

export class Usage {
  readonly #logs: Logs;
  readonly #bytesMax: number;
  /** The least recently used first. */
  readonly #accounts = new Map<string, Account>();

  constructor(store: Store, bytesMax: number) {
    this.#logs = store.open('usage', { keepMs: Infinity });
    this.#bytesMax = bytesMax;
  }

  /** Why the owner may not add so many bytes, or an empty text. */
  refusal(owner: string, bytes: number): Promise<string> {
    return this.#inTurn(owner, async (account) => {
      await this.#refresh(owner, account);
      if (account.total + bytes <= this.#bytesMax) return '';
      const limit = `${Number((this.#bytesMax / 2 ** 20).toPrecision(4))} MiB`;
      return `Your conversations have reached the limit of ${limit}. Delete some to make room.`;
    });
  }

  note(owner: string, id: string, bytes: number): Promise<void> {
    const size = Math.max(bytes, THREAD_BYTES_MIN);
    return this.#inTurn(owner, async ({ sizes }) => {
      const counted = sizes.get(id) ?? 0;
      if (Math.abs(size - counted) > Math.min(counted / 8, UNCOUNTED_BYTES_MAX)) await this.#record(owner, id, size);
    });
  }

  free(owner: string, id: string): Promise<void> {
    return this.#record(owner, id, DELETED);
  }

  #record(owner: string, id: string, size: number): Promise<void> {
    return this.#logs.append(JSON.stringify(owner), [JSON.stringify([id, size])]);
  }

  async #refresh(owner: string, account: Account): Promise<void> {
    const { records, cursor } = await this.#logs.read(JSON.stringify(owner), account.cursor);
    account.cursor = cursor;
    for (const record of records) {
      const [id, size]: [string, number] = JSON.parse(record);
      const before = account.sizes.get(id);
      // A leader's last word on a thread may come after its deletion.
      if (before === DELETED) continue;
      account.total += size - (before ?? 0);
      account.sizes.set(id, size);
    }
  }

  #inTurn<Result>(owner: string, task: (account: Account) => Promise<Result>): Promise<Result> {
    const account = this.#accounts.get(owner) ?? { sizes: new Map(), total: 0, cursor: 0, turn: Promise.resolve() };
    this.#accounts.delete(owner);
    this.#accounts.set(owner, account);
    if (this.#accounts.size > REMEMBERED_OWNERS_MAX)
      this.#accounts.delete(this.#accounts.keys().next().value as string);
    const done = account.turn.then(() => task(account));
    account.turn = done.catch(() => {});
    return done;
  }
}
