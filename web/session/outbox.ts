// Keeps each feedback event until the backend has it, for as long as it is sure to go as the user who gave it.
import { createBackend, headersOf } from './backend.ts';
import type { FeedbackEvent, SessionOptions } from './options.ts';
import { discard, seal, sealedSlots, unseal } from './sealed.ts';

const RETRIES = 6;
const FIRST_RETRY_MS = 1000;
/** The event or its credentials are at fault, so sending it again would not help. */
const REFUSALS = [400, 401, 403, 413, 422];

type Report = (error?: unknown) => void;

export interface Outbox {
  /** `report` hears how each try went. */
  add(event: FeedbackEvent, report: Report): void;
  /** Tries all that waits, with what earlier pages left under the same token. */
  flush(): void;
  /** The credentials were refused, and whoever signs in next may be someone else. */
  forget(): void;
  dispose(): void;
}

interface Waiting {
  event: FeedbackEvent;
  report?: Report;
  /** The address and the headers of its first try. It never goes with others. */
  sender?: string;
  /** Where it is stored. Only an event that a token ties to its user outlives the session. */
  slot?: Promise<string | undefined>;
  sending?: boolean;
}

export function createOutbox(options: SessionOptions): Outbox {
  const { feedback } = options;
  const waiting = new Set<Waiting>();
  const seenSlots = new Set<string | undefined>();
  let retries = 0;
  let disposed = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function credentials() {
    const headers = await headersOf(options);
    const sender = JSON.stringify([typeof feedback === 'string' ? feedback : options.url, ...headers]);
    // A cookie is out of the page's sight, and any other header may be the same for every user.
    return { headers, sender, hasToken: /^bearer .+/i.test(headers.get('authorization') ?? '') };
  }

  async function send(entry: Waiting): Promise<void> {
    const { headers, sender, hasToken } = await credentials();
    if (!entry.sender && hasToken) entry.slot = seal(JSON.stringify(entry.event), sender);
    entry.sender ??= sender;
    if (entry.sender !== sender) waiting.delete(entry);
    if (!waiting.has(entry)) throw new Error('The user may have changed since this feedback was given.');
    await createBackend({ ...options, headers, onUnauthorized: undefined }, forget).ask(feedback, entry.event);
  }

  async function deliver(entry: Waiting): Promise<void> {
    entry.sending = true;
    const error: { status?: number } | undefined = await send(entry).then(
      () => undefined,
      (thrown) => thrown || {},
    );
    const slot = await entry.slot;
    seenSlots.add(slot);
    entry.sending = false;
    const isOver = !error || REFUSALS.includes(error.status ?? 0);
    // With no token, a late try could carry the next user's cookie. Nobody signs in while the network is down.
    const hasLapsed = retries >= RETRIES && !slot && globalThis.navigator?.onLine !== false;
    if (isOver) void discard(slot);
    if (isOver || hasLapsed || !entry.sender) waiting.delete(entry);
    else if (retries < RETRIES && !disposed) timer ??= setTimeout(retry, FIRST_RETRY_MS << retries++);
    entry.report?.(error);
  }

  function retry(): void {
    clearTimeout(timer);
    timer = undefined;
    if (!disposed) for (const entry of waiting) if (!entry.sending) void deliver(entry);
  }

  async function takeStored(): Promise<void> {
    const slots = (await sealedSlots())?.filter((slot) => !seenSlots.has(slot));
    if (!slots?.length) return;
    const { sender } = await credentials();
    for (const slot of slots) {
      const text = await unseal(slot, sender);
      if (!text || seenSlots.has(slot) || disposed) continue;
      if ([...waiting].some(({ event }) => JSON.stringify(event) === text)) continue;
      seenSlots.add(slot);
      const entry = { event: JSON.parse(text), sender, slot: Promise.resolve(slot) };
      waiting.add(entry);
      void deliver(entry);
    }
  }

  function flush(): void {
    retry();
    // Headers that cannot be made now leave the stored events for the next time.
    takeStored().catch(() => {});
  }

  const forget = () => waiting.clear();

  return {
    add(event, report) {
      waiting.add({ event, report });
      retries = 0;
      flush();
    },
    flush,
    forget,
    dispose() {
      disposed = true;
      clearTimeout(timer);
    },
  };
}
