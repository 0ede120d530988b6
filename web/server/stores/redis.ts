// A list for each log, and a channel of the same name that tells other servers of an append.
import type { Store } from '../store.ts';

/** What the store uses of a connected client from the `redis` package. */
export interface RedisClient {
  sendCommand(command: string[]): Promise<unknown>;
  duplicate(): RedisSubscriber;
}

interface RedisSubscriber {
  connect(): Promise<unknown>;
  on(event: 'error', listener: () => void): unknown;
  subscribe(channel: string, listener: () => void): Promise<unknown>;
  unsubscribe(channel: string, listener: () => void): Promise<unknown>;
  destroy(): void;
}

export interface RedisStore extends Store {
  /** Closes the one connection that the store opened, for its subscriptions. The client stays open. */
  close(): void;
}

const APPEND = `
for i = 2, #ARGV do redis.call('RPUSH', KEYS[1], ARGV[i]) end
if ARGV[1] ~= 'Infinity' then redis.call('PEXPIRE', KEYS[1], ARGV[1]) end
redis.call('PUBLISH', KEYS[1], '')`;

/** A store that several servers share, on Redis or Valkey. */
export function redisStore(client: RedisClient, { prefix = 'runglass' } = {}): RedisStore {
  // The app's client reports an outage, and readers poll through it, so a subscription's faults need no handling.
  const ignore = () => {};
  const subscriber = client.duplicate();
  subscriber.on('error', ignore);
  const connected = subscriber.connect().catch(ignore);

  return {
    open(kind, { keepMs }) {
      const keyOf = (id: string) => `${prefix}:${kind}:${encodeURIComponent(id)}`;
      return {
        async append(id, records) {
          await client.sendCommand(['EVAL', APPEND, '1', keyOf(id), String(Math.ceil(keepMs)), ...records]);
        },
        async read(id, cursor) {
          const records = (await client.sendCommand(['LRANGE', keyOf(id), String(cursor), '-1'])) as string[];
          return { records, cursor: cursor + records.length };
        },
        async watch(id, listener) {
          await connected;
          await subscriber.subscribe(keyOf(id), listener);
          return () => void subscriber.unsubscribe(keyOf(id), listener).catch(ignore);
        },
      };
    },
    close: () => subscriber.destroy(),
  };
}
