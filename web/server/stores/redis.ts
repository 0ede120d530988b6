// A list for each log, and a channel of the same name that tells other servers of an append.
import type { Store } from '../store.ts';
import { type RedisSubscriber, redisChannels } from './redis-channels.ts';
import { redisThreads } from './redis-threads.ts';

/** What the store uses of a connected client from the `redis` package. */
export interface RedisClient {
  sendCommand(command: string[]): Promise<unknown>;
  duplicate(): RedisSubscriber;
}

export interface RedisStore extends Store {
  /** Closes the one connection that the store opened, for its subscriptions. The client stays open. */
  close(): void;
}

export interface RedisStoreOptions {
  prefix?: string;
  /** The server loses nothing that it has accepted: it has `appendfsync always`, and no replica can take its place. */
  durable?: boolean;
  /** Hears, once, that the store works without its subscriptions. By default `console.warn`. */
  onWarning?(warning: Error): void;
}

const NO_CHANNELS =
  'Runglass: the Redis store cannot subscribe, so it polls. Allow it a second connection, and the channels under its prefix.';

// A user with no right to the channel may still write.
const APPEND = `
for i = 3, #ARGV do redis.call('RPUSH', KEYS[1], ARGV[i]) end
if ARGV[1] ~= 'Infinity' then redis.call('PEXPIRE', KEYS[1], ARGV[1]) end
redis.pcall('PUBLISH', KEYS[1], '')`;

// The scripts take the log as KEYS[1], its `keepMs` as ARGV[1], and their own arguments from ARGV[3] on.
// A restart changes the server's run id, and a failover its replication id. Together they name an epoch, within which
// nothing is lost. KEYS[2] has the time at which each epoch was first seen, and which came first. A server that has
// come back empty learns of the one before from ARGV[2], the last that this process saw.
const EPOCH = `
local function idOf(section, name)
  local info = redis.pcall('INFO', section)
  return type(info) == 'string' and string.match(info, name .. ':(%w%w%w%w%w%w%w%w)') or ''
end
local epoch = idOf('server', 'run_id') .. idOf('replication', 'master_replid')
if epoch == '' then
  return redis.error_reply('ERR Runglass needs INFO to notice a restart. Allow it, or declare the store durable.')
end
local now = redis.call('TIME')[1]
redis.call('HSETNX', KEYS[2], epoch, now)
redis.call('HSETNX', KEYS[2], 'first', epoch)
if ARGV[2] ~= '' then redis.call('HSETNX', KEYS[2], ARGV[2], 0) end
if ARGV[1] ~= 'Infinity' then redis.call('PEXPIRE', KEYS[2], ARGV[1]) end`;

/** Each append to a ledger is led by a mark with its epoch. Entries may be missing wherever two marks differ. */
const MARK = '{"redisEpoch":"';

const APPEND_MARKED = `${EPOCH}
redis.call('RPUSH', KEYS[1], '${MARK}' .. epoch .. '"}')
${APPEND}
return epoch`;

const READ_MARKED = `${EPOCH}
local age = redis.call('HLEN', KEYS[2]) > 2 and now - redis.call('HGET', KEYS[2], epoch) or -1
return { epoch, redis.call('HGET', KEYS[2], 'first'), age, redis.call('LRANGE', KEYS[1], ARGV[3], -1) }`;

/** Takes the marks out of a list's items, and notes each record that is the last of a past epoch. */
function unmarked(items: string[], startEpoch: string, currentEpoch: string) {
  const records: string[] = [];
  const after: number[] = [];
  let epoch = startEpoch;
  for (const item of [...items, `${MARK}${currentEpoch}"}`]) {
    if (!item.startsWith(MARK)) records.push(item);
    else {
      const { redisEpoch } = JSON.parse(item);
      if (redisEpoch !== epoch && records.length > 0) after.push(records.length - 1);
      epoch = redisEpoch;
    }
  }
  return { records, after };
}

/** A store that several servers share, on Redis or Valkey. */
export function redisStore(
  client: RedisClient,
  { prefix = 'runglass', durable = false, onWarning = console.warn }: RedisStoreOptions = {},
): RedisStore {
  const channels = redisChannels(client.duplicate(), (cause) => onWarning(new Error(NO_CHANNELS, { cause })));

  return {
    threads: redisThreads((command) => client.sendCommand(command), channels, prefix),
    open(kind, { keepMs, reportsLosses }) {
      const keyOf = (id: string) => `${prefix}:${kind}:${encodeURIComponent(id)}`;
      const watchesEpochs = reportsLosses && !durable;
      let lastEpoch = '';
      const evaluate = (script: string, id: string, rest: string[]) => {
        const keys = [keyOf(id), `${prefix}:epochs:${kind}`];
        return client.sendCommand(['EVAL', script, '2', ...keys, String(Math.ceil(keepMs)), lastEpoch, ...rest]);
      };
      return {
        async append(id, records) {
          if (watchesEpochs) lastEpoch = (await evaluate(APPEND_MARKED, id, records)) as string;
          else await evaluate(APPEND, id, records);
        },
        async read(id, cursor) {
          if (!watchesEpochs) {
            const items = (await client.sendCommand(['LRANGE', keyOf(id), String(cursor), '-1'])) as string[];
            const records = reportsLosses ? items.filter((item) => !item.startsWith(MARK)) : items;
            return { records, cursor: cursor + items.length };
          }
          const reply = await evaluate(READ_MARKED, id, [String(cursor)]);
          const [epoch, first, ageSeconds, items] = reply as [string, string, number, string[]];
          lastEpoch = epoch;
          // Records with no mark are older than the marks, and count as written in the first epoch.
          const { records, after } = unmarked(items, cursor === 0 ? first : epoch, epoch);
          const recent = ageSeconds >= 0 && ageSeconds * 1000 < keepMs;
          return { records, cursor: cursor + items.length, losses: { epoch, after, recent } };
        },
        watch: (id, listener) => channels.watch(keyOf(id), { hear: listener, poll: listener }),
        delete: async (id) => void (await client.sendCommand(['DEL', keyOf(id)])),
      };
    },
    close: channels.close,
  };
}
