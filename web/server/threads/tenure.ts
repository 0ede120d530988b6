// One server's hold on one thread in the store: the head that it last saw, and its lease while it is at work.
import type { PostedAction } from '../../features/threads/remote/contract.ts';
import { HttpError, isObject } from '../http.ts';
import type { ThreadsHost } from './host.ts';
import { type Lease, takeLease } from './lease.ts';
import type { ThreadChange, ThreadEntry, ThreadHead } from './table.ts';

export const deletedThread = () => new HttpError(410, 'deleted', 'This conversation has been deleted.');

interface Tenant {
  /** Another server has passed on a device's action. */
  take(posted: PostedAction): void;
  /** Called at each renewal of the lease. */
  tick(): Promise<unknown>;
  /** The thread has been deleted, or another server has taken it. */
  lost(): void;
}

export class Tenure {
  readonly #host: ThreadsHost;
  readonly #owner: string;
  readonly #id: string;
  readonly #tenant: Tenant;
  readonly #deleted = new AbortController();
  #lease: Lease | undefined;
  #isOver = false;
  /** The length of the thread's entries, with their files. */
  #size = 0;
  head: ThreadHead | undefined;

  constructor(host: ThreadsHost, owner: string, id: string, tenant: Tenant) {
    this.#host = host;
    this.#owner = owner;
    this.#id = id;
    this.#tenant = tenant;
  }

  get isAtWork(): boolean {
    return this.#lease !== undefined;
  }

  get revision(): number {
    return this.head?.revision ?? 0;
  }

  /** Aborts once this server has heard that the thread is deleted. */
  get deleted(): AbortSignal {
    return this.#deleted.signal;
  }

  async read(after: number): Promise<ThreadEntry[]> {
    const { head, entries = [] } = (await this.#host.files.read(this.#owner, this.#id, after)) ?? {};
    if (head?.deleted) throw deletedThread();
    this.head = head;
    for (const entry of entries) this.#count(entry);
    return entries;
  }

  /** The lease that the head names, unless it has lapsed. */
  async liveLease(): Promise<string | undefined> {
    const lease = this.head?.leader;
    return lease && (await this.#host.logs.leases.read(lease, 0)).records.length > 0 ? lease : undefined;
  }

  /** Holds the thread for as long as it `isBusy`. False if the store has refused the entry. */
  async write(change: Omit<ThreadChange, 'leader'>, isBusy: boolean): Promise<boolean> {
    const { files, hooks, usage } = this.#host;
    const held = this.#lease;
    const lease = isBusy ? (held ?? (await this.#takeLease())) : undefined;
    // From here on another server may take the thread, so an action must look first.
    if (!isBusy) this.#lease = undefined;
    let isWritten = false;
    try {
      isWritten = await files.write(this.#owner, { ...change, leader: lease?.id });
    } finally {
      if (isWritten && !this.#isOver) this.#lease = lease;
      for (const each of new Set([held, lease])) if (each !== this.#lease) each?.release();
    }
    if (!isWritten) {
      this.#hear(await this.#readHead());
      return false;
    }
    this.head = { ...change.row, revision: change.entry.revision, leader: lease?.id };
    this.#count(change.entry);
    if (change.flush) hooks.waitUntil(usage.note(this.#owner, this.#id, this.#size).catch(hooks.describe));
    return true;
  }

  /** A run that has outlasted its thread's deletion has stored more since. */
  async eraseIfDeleted(): Promise<void> {
    if ((await this.#readHead())?.deleted) await this.#host.erase(this.#owner, this.#id);
  }

  end(): void {
    this.#isOver = true;
    this.#lease?.release();
    this.#lease = undefined;
  }

  #count({ whole, text }: ThreadEntry): void {
    this.#size = (whole ? 0 : this.#size) + text.length;
  }

  #takeLease(): Promise<Lease> {
    let atTick = this.revision;
    return takeLease(this.#host, this.#owner, {
      take: (posted) => void (isObject(posted) && this.#tenant.take(posted)),
      hear: (head) => this.#hear(head),
      tick: async () => {
        // A leader that writes finds out by that whether it still leads.
        if (atTick === this.revision) this.#hear(await this.#readHead());
        atTick = this.revision;
        await this.#tenant.tick();
      },
    });
  }

  async #readHead(): Promise<ThreadHead | undefined> {
    return (await this.#host.table.read(this.#owner, this.#id, Number.MAX_SAFE_INTEGER))?.head;
  }

  #hear(head: ThreadHead | undefined): void {
    if (head?.id !== this.#id) return;
    const isOvertaken = this.#lease && head.leader !== this.#lease.id && head.revision > this.revision;
    if (head.deleted) this.#deleted.abort();
    if (head.deleted || isOvertaken) this.#tenant.lost();
  }
}
