// Keeps each feedback event until the backend has it: through failures, and in localStorage through a reload.
import type { FeedbackEvent } from './options.ts';

const RETRIES = 6;
const FIRST_RETRY_MS = 1000;
/** The event itself is at fault, so sending it again would not help. */
const REFUSALS = [400, 413, 422];

type Report = (error?: unknown) => void;

export interface Outbox {
  /** `report` hears how each try went. */
  add(event: FeedbackEvent, report: Report): void;
  /** Tries all that waits, with what earlier pages left. */
  flush(): void;
  dispose(): void;
}

/** A browser may deny storage or find it full, and a server has none. Events then wait in memory alone. */
function stored(use: (storage: Storage) => void): void {
  try {
    use(window.localStorage);
  } catch {}
}

/** Outboxes with one `name` share what is stored. Two may send the same event, which the server stores once. */
export function createOutbox(name: string, send: (event: FeedbackEvent) => Promise<unknown>): Outbox {
  // The whole event is the key, so that tabs never write over each other.
  const prefix = `runglass-feedback ${name} `;
  const waiting = new Map<string, Report | undefined>();
  const sending = new Set<string>();
  let retries = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function deliver(key: string): Promise<void> {
    const report = waiting.get(key);
    sending.add(key);
    let error: { status?: number } | undefined;
    try {
      await send(JSON.parse(key.slice(prefix.length)));
    } catch (thrown) {
      error = thrown || {};
    }
    sending.delete(key);
    if (!error || REFUSALS.includes(error.status ?? 0)) {
      waiting.delete(key);
      stored((storage) => storage.removeItem(key));
    } else if (retries < RETRIES) timer ??= setTimeout(flush, FIRST_RETRY_MS << retries++);
    report?.(error);
  }

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    stored((storage) => {
      for (const key of Object.keys(storage)) if (key.startsWith(prefix)) waiting.set(key, waiting.get(key));
    });
    for (const key of waiting.keys()) if (!sending.has(key)) void deliver(key);
  }

  return {
    add(event, report) {
      const key = prefix + JSON.stringify(event);
      waiting.set(key, report);
      stored((storage) => storage.setItem(key, ''));
      retries = 0;
      flush();
    },
    flush,
    dispose() {
      retries = RETRIES;
      clearTimeout(timer);
    },
  };
}
