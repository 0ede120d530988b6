// The threads that this server has loaded. Those at rest stay for a while, so that the next turn need not load them.
import type { PostedAction, Receipt } from '../../features/threads/remote/contract.ts';
import type { Protocol } from '../../session/options.ts';
import { dialectOf } from '../dialects/index.ts';
import { badRequest, HttpError } from '../http.ts';
import { Notifier } from '../waiting.ts';
import { splitEntry } from './entries.ts';
import type { ThreadsHost } from './host.ts';
import { Leader } from './leader.ts';
import { deletedThread } from './tenure.ts';

const REST_MS = 5 * 60_000;
const RESTING_THREADS_MAX = 256;
const RESTING_BYTES_MAX = 64 * 2 ** 20;
const LOST_RACES_MAX = 20;
const ASK_AGAIN_MS = 500;

interface Loaded {
  leader: Leader;
  /** How many requests are using it. */
  users: number;
  /** Each hears when it is no longer at work. */
  waiting: (() => void)[];
  timer?: ReturnType<typeof setTimeout>;
}

type OnCreated = (owner: string, id: string, title: string, text: string) => void;

/** The protocol of a new thread. Where the kit serves several, the device says which. */
export function protocolFor({ options }: ThreadsHost, asked: Protocol = 'ai-sdk'): Protocol {
  if (typeof options.protocol !== 'function') return options.protocol ?? 'ai-sdk';
  try {
    dialectOf(asked);
    return asked;
  } catch {
    throw badRequest('The kit does not serve that protocol.');
  }
}

export class Leaders {
  readonly #host: ThreadsHost;
  readonly #onCreated: OnCreated;
  readonly #loaded = new Map<string, Loaded>();
  /** The least recently used first, with the bytes that each holds. */
  readonly #resting = new Map<Loaded, number>();

  constructor(host: ThreadsHost, onCreated: OnCreated) {
    this.#host = host;
    this.#onCreated = onCreated;
  }

  /** Has the action performed, here or by the server that leads its thread. */
  async act(owner: string, posted: PostedAction, request: Request): Promise<Receipt> {
    const { table, inboxes, limits } = this.#host;
    const deadline = Date.now() + 2 * limits.leaseMs;
    const notifier = new Notifier();
    let unwatch: (() => void) | undefined;
    let passedTo: string | undefined;
    try {
      for (let lostRaces = 0; lostRaces < LOST_RACES_MAX && Date.now() < deadline; ) {
        const outcome = await this.#offer(owner, posted, request);
        if (typeof outcome === 'object') return outcome;
        if (outcome === undefined) lostRaces++;
        else if (outcome === passedTo) await notifier.wait(ASK_AGAIN_MS);
        else {
          unwatch ??= await table.watch(owner, ({ id }) => id === posted.threadId && notifier.notify());
          passedTo = outcome;
          await inboxes.append(passedTo, [JSON.stringify(posted)]);
        }
      }
    } finally {
      unwatch?.();
    }
    throw new HttpError(503, 'busy', 'The conversation could not be reached. Send the action again.');
  }

  /** Frees a deleted thread that is at rest here. One that is at work hears of the deletion by itself. */
  forget(owner: string, id: string): void {
    const { leader } = this.#loaded.get(JSON.stringify([owner, id])) ?? {};
    if (!leader?.isAtWork) leader?.close();
  }

  async #offer(owner: string, posted: PostedAction, request: Request): ReturnType<Leader['take']> {
    const key = JSON.stringify([owner, posted.threadId]);
    const protocol = this.#loaded.has(key) ? undefined : await this.#protocolOf(owner, posted);
    const loaded = this.#loaded.get(key) ?? this.#open(key, owner, posted, request, protocol as Protocol);
    loaded.users++;
    this.#review(key, loaded);
    try {
      const outcome = await loaded.leader.take(posted, request);
      if (loaded.leader.isAtWork) this.#host.hooks.waitUntil(new Promise<void>((over) => loaded.waiting.push(over)));
      return outcome;
    } finally {
      loaded.users--;
      this.#review(key, loaded);
    }
  }

  async #protocolOf(owner: string, { threadId, setup }: PostedAction): Promise<Protocol> {
    const protocol = protocolFor(this.#host, setup?.protocol);
    if (typeof this.#host.options.protocol !== 'function') return protocol;
    const { head, entries: [first] = [] } = (await this.#host.table.read(owner, threadId, 0)) ?? {};
    if (head?.deleted) throw deletedThread();
    return (first && splitEntry(first.text)[0].protocol) ?? protocol;
  }

  #open(key: string, owner: string, posted: PostedAction, request: Request, protocol: Protocol): Loaded {
    const caller = { request, setup: posted.setup ?? {} };
    const leader = new Leader(this.#host, owner, posted.threadId, protocol, caller, {
      created: (title, text) => this.#onCreated(owner, posted.threadId, title, text),
      changed: () => this.#review(key, loaded),
    });
    const loaded: Loaded = { leader, users: 0, waiting: [] };
    this.#loaded.set(key, loaded);
    return loaded;
  }

  #review(key: string, loaded: Loaded): void {
    const { leader } = loaded;
    clearTimeout(loaded.timer);
    this.#resting.delete(loaded);
    if (!leader.isAtWork) for (const over of loaded.waiting.splice(0)) over();
    if (leader.closed && this.#loaded.get(key) === loaded) this.#loaded.delete(key);
    if (leader.closed || leader.isAtWork || loaded.users > 0) return;

    loaded.timer = setTimeout(() => leader.close(), REST_MS);
    loaded.timer.unref?.();
    this.#resting.set(loaded, leader.memory());
    let bytes = [...this.#resting.values()].reduce((sum, size) => sum + size);
    for (const [oldest, size] of this.#resting) {
      if (this.#resting.size <= RESTING_THREADS_MAX && bytes <= RESTING_BYTES_MAX) break;
      bytes -= size;
      oldest.leader.close();
    }
  }
}
