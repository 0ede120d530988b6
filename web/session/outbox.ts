// Holds each feedback event until the backend has it, for as long as it is sure to go as the user who gave it.
//
// An event is also stored, encrypted, so that it outlives a reload. The secret is something that only its user has:
// the bearer token if there is one, and otherwise the ids of the answer, which a page learns by opening that
// conversation. A cookie cannot serve, as a page cannot read it.
import { createBackend, headersOf } from './backend.ts';
import type { FeedbackEvent, SessionOptions } from './options.ts';
import { discard, seal, sealedSlots, unseal } from './sealed.ts';
import type { Message } from './snapshot.ts';

const RETRIES = 6;
const FIRST_RETRY_MS = 1000;
/** The event or its credentials are at fault, so sending it again would not help. */
const REFUSALS = [400, 401, 403, 413, 422];

type Report = (error?: unknown) => void;

export interface Outbox {
  /** `report` hears how each try went. */
  add(event: FeedbackEvent, report: Report): void;
  /** Tries every waiting event now, with those that earlier pages stored under the same token. */
  flush(): void;
  /** Call once a conversation's history has loaded. Delivers what earlier pages stored about its answers. */
  opened(history: () => readonly Message[]): void;
  /** The credentials were refused, and whoever signs in next may be someone else. */
  forget(): void;
  dispose(): void;
}

interface Sender {
  /** The address and the headers, as one text. */
  id: string;
  headers: Headers;
  hasToken: boolean;
}

interface Waiting {
  event: FeedbackEvent;
  report?: Report;
  /** Who made the first try. The event never goes with another address or other headers. */
  sender?: Sender;
  /** Where it is stored, if the browser lets it be. */
  slot?: Promise<string | undefined>;
  sending?: boolean;
}

/** A message's id may be unique only within its thread or trace, so the id of one of those is its `scope`. */
const secretOf = (sender: Sender, scope: string, messageId: string) =>
  sender.hasToken ? sender.id : JSON.stringify([sender.id, scope, messageId]);

export function createOutbox(options: SessionOptions): Outbox {
  const { feedback, threadId } = options;
  const waiting = new Set<Waiting>();
  const seenSlots = new Set<string | undefined>();
  let retries = 0;
  let disposed = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function currentSender(): Promise<Sender> {
    const headers = await headersOf(options);
    const id = JSON.stringify([typeof feedback === 'string' ? feedback : options.url, ...headers]);
    // Any header but a token may be the same for every user.
    return { id, headers, hasToken: /^bearer .+/i.test(headers.get('authorization') ?? '') };
  }

  async function send(entry: Waiting): Promise<void> {
    const { event } = entry;
    const sender = await currentSender();
    if (!entry.sender && waiting.has(entry)) {
      // History does not always carry trace ids, so a thread's id is the better scope where the page has one.
      entry.slot = seal(JSON.stringify(event), secretOf(sender, threadId ?? event.trace_id, event.message_id));
      entry.sender = sender;
    }
    if (entry.sender?.id !== sender.id) waiting.delete(entry);
    if (!waiting.has(entry)) throw new Error('The user may have changed since this feedback was given.');
    const { headers } = sender;
    await createBackend({ ...options, headers, onUnauthorized: undefined }, forget).ask(feedback, event);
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
    const hasLapsed = retries >= RETRIES && !entry.sender?.hasToken && globalThis.navigator?.onLine !== false;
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

  /** The secrets under which an earlier page may have stored events about this answer or its other versions. */
  function secretsFor(sender: Sender, { id, traceId, branches = [id] }: Message): string[] {
    const byThread = threadId === undefined ? [] : branches.map((version) => secretOf(sender, threadId, version));
    return traceId ? [...byThread, secretOf(sender, traceId, id)] : byThread;
  }

  async function takeStored(history: () => readonly Message[]): Promise<void> {
    const slots = (await sealedSlots())?.filter((slot) => !seenSlots.has(slot));
    if (!slots?.length) return;
    const answers = history().filter(({ role }) => role === 'assistant');
    const sender = await currentSender();
    const secrets = sender.hasToken ? [sender.id] : answers.flatMap((answer) => secretsFor(sender, answer));
    for (const secret of secrets) {
      for await (const { slot, text } of unseal(slots, secret)) {
        const event: FeedbackEvent = JSON.parse(text);
        const isWaiting = [...waiting].some((entry) => JSON.stringify(entry.event) === text);
        // Two users' conversations can have the same ids for thread and message, but not for the trace.
        const shownTrace = answers.find(({ id }) => id === event.message_id)?.traceId ?? event.trace_id;
        const isAnothers = !sender.hasToken && shownTrace !== event.trace_id;
        if (isWaiting || isAnothers || seenSlots.has(slot) || disposed) continue;
        seenSlots.add(slot);
        const entry = { event, sender, slot: Promise.resolve(slot) };
        waiting.add(entry);
        void deliver(entry);
      }
    }
  }

  // If the headers cannot be made now, the stored events stay for the next time.
  const opened: Outbox['opened'] = (history) => void takeStored(history).catch(() => {});

  function flush(): void {
    retry();
    opened(() => []);
  }

  function forget(): void {
    // What is sealed with a token stays, since only its own user can come back with that token.
    for (const { sender, slot } of waiting) if (!sender?.hasToken) void slot?.then(discard);
    waiting.clear();
  }

  return {
    add(event, report) {
      waiting.add({ event, report });
      retries = 0;
      flush();
    },
    flush,
    opened,
    forget,
    dispose() {
      disposed = true;
      clearTimeout(timer);
    },
  };
}
