// The inputs of each thread's reducer on this server. A page's console replays them, so it needs no tab to have been open.
import type { FeedEntry, News } from '../../web/pages/acp/contract.ts';
import type { Input } from '../../web/session/options.ts';

const BYTES_MAX = 64 * 2 ** 20;

interface Log {
  entries: { number: number; json: string }[];
  bytes: number;
}

export class Feed {
  /** By thread, the least recently loaded first. */
  readonly #logs = new Map<string, Log>();
  /** It counts from the clock, so that a page's cursor from before a restart lies before all that is here. */
  #number = Date.now() * 1000;
  #bytes = 0;

  add(threadId: string, input: Input): void {
    if ('options' in input) {
      this.drop(threadId);
      this.#logs.set(threadId, { entries: [], bytes: 0 });
    }
    const log = this.#logs.get(threadId);
    if (!log) return;
    const bytes = 'bytes' in input ? Buffer.from(input.bytes).toString('base64') : undefined;
    const json = JSON.stringify({ threadId, ...input, bytes });
    log.entries.push({ number: ++this.#number, json });
    log.bytes += json.length;
    this.#bytes += json.length;
    for (const oldest of this.#logs.keys()) if (this.#bytes > BYTES_MAX) this.drop(oldest);
  }

  drop(threadId: string): void {
    this.#bytes -= this.#logs.get(threadId)?.bytes ?? 0;
    this.#logs.delete(threadId);
  }

  after(cursor: number): Pick<News, 'cursor' | 'entries' | 'threadIds'> {
    const unseen = [...this.#logs.values()].flatMap(({ entries }) =>
      entries.slice(entries.findLastIndex(({ number }) => number <= cursor) + 1),
    );
    const entries = unseen.map(({ json }): FeedEntry => JSON.parse(json));
    return { cursor: this.#number, entries, threadIds: [...this.#logs.keys()] };
  }
}
