// A run's events. An event's number is its place in the log, from 1, and the log closes with `END`.
import type { Dialect } from './dialects/dialect.ts';
import type { Json } from './http.ts';
import type { Page } from './store.ts';
import { Notifier } from './waiting.ts';

export const END = 'null';

/** Where a response reads a run's events: in this process's memory, or in the store. */
export interface EventSource {
  read(cursor: number): Promise<Page>;
  watch(listener: () => void): Promise<() => void>;
  /** Whether more can come. */
  isAlive(): Promise<boolean>;
}

/** What a run has stored, kept at hand so that its own response need not read the store back. */
export class StoredEvents implements EventSource {
  readonly #records: string[] = [];
  #listener: (() => void) | undefined;
  #broken = false;

  add(records: string[]): void {
    this.#records.push(...records);
    this.#listener?.();
  }

  /** No more events will come, and no `END` either. Readers then report the run as lost. */
  break(): void {
    this.#broken = true;
    this.#listener?.();
  }

  async read(cursor: number): Promise<Page> {
    return { records: this.#records.slice(cursor), cursor: this.#records.length };
  }

  async watch(listener: () => void): Promise<() => void> {
    this.#listener = listener;
    return () => {};
  }

  async isAlive(): Promise<boolean> {
    return !this.#broken;
  }

  /** For a reader that takes the events in batches, each when `pace` says. The end does not wait. */
  paced(pace: (read: () => void) => void): EventSource {
    const isOver = () => this.#broken || this.#records.at(-1) === END;
    return {
      read: (cursor) => this.read(cursor),
      watch: (listener) => this.watch(() => (isOver() ? listener() : pace(listener))),
      isAlive: () => this.isAlive(),
    };
  }
}

/** How one response follows a log. */
export interface Following {
  dialect: Dialect;
  /** The number of the last event that the reader has. */
  after: number;
  tickMs: number;
  /** The request's signal. Some hosts report a disconnect only by this, and do not cancel the response's stream. */
  signal: AbortSignal;
  /** The reader has gone before the end. */
  onLeave?(): void;
}

function frame(dialect: Dialect, record: string): string {
  if (!dialect.fields) return `data: ${record}\n\n`;
  const { event, data } = dialect.fields(JSON.parse(record) as Json);
  return `event: ${String(event).replace(/[\r\n]/g, ' ')}\ndata: ${JSON.stringify(data ?? null)}\n\n`;
}

async function* frames(
  source: EventSource,
  { dialect, after, tickMs }: Following,
  notifier: Notifier,
  left: AbortSignal,
): AsyncGenerator<string, void, void> {
  let cursor = 0;
  let number = 0;
  let alive = true;
  while (!left.aborted) {
    const page = await source.read(cursor);
    cursor = page.cursor;
    const ended = page.records.at(-1) === END;
    const text = page.records
      .map((record) => (record !== END && ++number > after ? `id: ${number}\n${frame(dialect, record)}` : ''))
      .join('');
    if (text) yield text;
    if (ended) return yield dialect.trailer ?? '';
    if (!alive) {
      const lost = dialect.failed('server_lost', 'The server lost this run before it finished.');
      return yield frame(dialect, JSON.stringify(lost));
    }
    // If the run's server has died, the loop reads once more, for what it wrote just before that.
    if (page.records.length === 0) alive = await source.isAlive();
    if (alive && !(await notifier.wait(tickMs))) yield ': keep-alive\n\n';
  }
}

/** The log as an SSE response, which follows it to its end. */
export async function follow(source: EventSource, following: Following): Promise<Response> {
  const notifier = new Notifier();
  const unwatch = await source.watch(notifier.notify);
  const left = new AbortController();
  let isAtEnd = false;
  const leave = () => left.abort();
  left.signal.addEventListener('abort', () => {
    following.signal.removeEventListener('abort', leave);
    unwatch();
    notifier.notify();
    if (!isAtEnd) following.onLeave?.();
  });
  following.signal.addEventListener('abort', leave);
  if (following.signal.aborted) leave();

  const texts = frames(source, following, notifier, left.signal);
  const encoder = new TextEncoder();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      try {
        const { done, value } = await texts.next();
        if (!done) return controller.enqueue(encoder.encode(value));
        isAtEnd = true;
        leave();
        controller.close();
      } catch (error) {
        leave();
        throw error;
      }
    },
    cancel: leave,
  });
  return new Response(body, {
    headers: {
      'content-type': 'text/event-stream',
      'cache-control': 'no-store, no-transform',
      'x-accel-buffering': 'no',
      ...following.dialect.headers,
    },
  });
}
