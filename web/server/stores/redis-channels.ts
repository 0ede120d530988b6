// How a server hears of the others' writes. It subscribes on a second connection, and asks at short intervals for as
// long as that is down or its user may not use channels.
import { sleep } from '../waiting.ts';

/** What the store uses of a duplicate of the app's client. */
export interface RedisSubscriber {
  readonly isOpen: boolean;
  readonly isReady: boolean;
  connect(): Promise<unknown>;
  on(event: 'error' | 'ready', listener: (error?: unknown) => void): unknown;
  subscribe(channel: string, listener: (message: string) => void): Promise<unknown>;
  unsubscribe(channel: string, listener: (message: string) => void): Promise<unknown>;
  destroy(): void;
}

export interface Watcher {
  hear(message: string): void;
  /** Looks for what a subscription would have brought. With `isFirst`, it only notes where things stand. */
  poll(isFirst: boolean): unknown;
}

export interface Channels {
  watch(channel: string, watcher: Watcher): Promise<() => void>;
  close(): void;
}

interface Watch extends Watcher {
  channel: string;
  subscription: 'none' | 'asked' | 'held';
  /** Whether a message may have passed it by since its last poll. */
  isBehind: boolean;
  isPolling: boolean;
}

const POLL_MS = 100;
/** How long a new watch waits for its subscription before it polls. */
const PATIENCE_MS = 250;

const ignore = () => {};

/** `warn` hears once why there is no subscription. */
export function redisChannels(subscriber: RedisSubscriber, warn: (cause: unknown) => void): Channels {
  const watches = new Set<Watch>();
  let timer: ReturnType<typeof setInterval> | undefined;
  let hasFailed = false;
  let hasSubscribed = false;

  function fail(cause: unknown): void {
    if (!hasFailed) warn(cause);
    hasFailed = true;
  }

  async function subscribe(watch: Watch): Promise<void> {
    if (watch.subscription !== 'none' || !subscriber.isReady) return;
    watch.subscription = 'asked';
    try {
      await subscriber.subscribe(watch.channel, watch.hear);
      watch.subscription = 'held';
      hasSubscribed = true;
      if (!watches.has(watch)) unsubscribe(watch);
    } catch (error) {
      watch.subscription = 'none';
      if (subscriber.isReady) fail(error);
    }
  }

  function unsubscribe({ subscription, channel, hear }: Watch): void {
    if (subscription === 'held') subscriber.unsubscribe(channel, hear).catch(ignore);
  }

  /** A fault here is the app's own client's, which reports it. The next poll tries again. */
  async function poll(watch: Watch, isFirst = false): Promise<void> {
    watch.isPolling = true;
    watch.isBehind = watch.subscription !== 'held' || !subscriber.isReady;
    try {
      await watch.poll(isFirst);
    } catch {
      watch.isBehind = true;
    }
    watch.isPolling = false;
  }

  function pollThoseBehind(): void {
    for (const watch of watches) if (watch.isBehind && !watch.isPolling) void poll(watch);
  }

  function forget(watch: Watch): void {
    if (watches.delete(watch)) unsubscribe(watch);
    if (watches.size > 0) return;
    clearInterval(timer);
    timer = undefined;
  }

  subscriber.on('error', (error) => {
    // The app's own client reports an outage, but not that a second connection is refused.
    if (!hasSubscribed) fail(error);
    for (const watch of watches) watch.isBehind = true;
  });
  subscriber.on('ready', () => {
    for (const watch of watches) void subscribe(watch);
  });
  const connected = subscriber.connect().catch(ignore);

  return {
    async watch(channel, { hear, poll: ask }) {
      // The client tells listeners apart by identity.
      const own = (message: string) => hear(message);
      const watch: Watch = { channel, hear: own, poll: ask, subscription: 'none', isBehind: false, isPolling: false };
      const done = new AbortController();
      const subscribed = (hasFailed ? Promise.resolve() : connected).then(() => subscribe(watch));
      watches.add(watch);
      await Promise.race([subscribed, sleep(PATIENCE_MS, done.signal)]);
      done.abort();
      if (watch.subscription !== 'held' || !subscriber.isReady) await poll(watch, true);
      if (watches.has(watch)) timer ??= setInterval(pollThoseBehind, POLL_MS);
      return () => forget(watch);
    },
    close() {
      for (const watch of watches) forget(watch);
      if (subscriber.isOpen) subscriber.destroy();
    },
  };
}
