// For each thread a hash with its head, a list of its entries and a hash of its passages. For each owner a sorted set of
// their threads, and a channel of the same name that carries each new head. A second sorted set numbers the owner's
// latest changes, for a server that cannot subscribe.
import { matches } from '../../features/threads/words.ts';
import { rowOf, type ThreadHead, type ThreadRow, type ThreadTable, tombstone } from '../threads/table.ts';
import type { Channels } from './redis-channels.ts';

const SEARCHED_AT_ONCE = 100;
const CHANGES_KEPT = 100;

// Each script takes those five as its keys, and the thread's name in the set as ARGV[1]. Every field of a head is JSON.
const HEAD = `
local function head()
  local fields = redis.call('HGETALL', KEYS[1])
  local members = {}
  for i = 1, #fields, 2 do table.insert(members, '"' .. fields[i] .. '":' .. fields[i + 1]) end
  return '{' .. table.concat(members, ',') .. '}'
end
local function changed()
  local latest = redis.call('ZREVRANGE', KEYS[5], 0, 0, 'WITHSCORES')[2]
  redis.call('ZADD', KEYS[5], (latest or 0) + 1, ARGV[1])
  redis.call('ZREMRANGEBYRANK', KEYS[5], 0, -${CHANGES_KEPT + 1})
  redis.pcall('PUBLISH', KEYS[4], head())
  return 1
end
local revision = tonumber(redis.call('HGET', KEYS[1], 'revision') or 0)
local deleted = redis.call('HEXISTS', KEYS[1], 'deleted') == 1`;

const READ = `${HEAD}
local count = revision - tonumber(ARGV[2])
return { head(), count > 0 and redis.call('LRANGE', KEYS[2], -count, -1) or {} }`;

const WRITE = `${HEAD}
if deleted or tonumber(ARGV[2]) ~= revision + 1 then return 0 end
if revision == 0 then redis.call('HSET', KEYS[1], 'id', ARGV[3], 'title', ARGV[4]) end
redis.call('HSET', KEYS[1], 'revision', ARGV[2], 'updatedAt', ARGV[5], 'status', ARGV[6], 'working', ARGV[7], 'leader', ARGV[8])
if string.sub(ARGV[9], 1, 1) == 'W' then redis.call('DEL', KEYS[2]) end
redis.call('RPUSH', KEYS[2], ARGV[9])
for i = 10, #ARGV, 2 do redis.call('HSET', KEYS[3], ARGV[i], ARGV[i + 1]) end
redis.call('ZADD', KEYS[4], ARGV[5], ARGV[1])
return changed()`;

const RENAME = `${HEAD}
if revision == 0 or (ARGV[3] and ARGV[3] ~= redis.call('HGET', KEYS[1], 'title')) then return 0 end
redis.call('HSET', KEYS[1], 'title', ARGV[2])
return changed()`;

const DELETE = `${HEAD}
redis.call('DEL', KEYS[1], KEYS[2], KEYS[3])
redis.call('ZREM', KEYS[4], ARGV[1])
redis.call('HSET', KEYS[1], 'id', ARGV[2], 'deleted', 'true')
return changed()`;

const CHANGES = `return redis.call('ZRANGEBYSCORE', KEYS[5], '(' .. ARGV[2], '+inf', 'WITHSCORES')`;

function headIn(json: string): ThreadHead | undefined {
  const { leader, ...head } = JSON.parse(json);
  if (head.id === undefined) return;
  return head.deleted ? tombstone(head.id) : { ...head, ...(leader && { leader }) };
}

type Send = (command: string[]) => Promise<unknown>;

export function redisThreads(send: Send, channels: Channels, prefix: string): ThreadTable {
  const json = JSON.stringify;
  const nameOf = (text: string) => encodeURIComponent(json(text));
  const listOf = (owner: string) => `${prefix}:threads:${nameOf(owner)}`;
  const keyOf = (owner: string, name: string, part: string) => `${listOf(owner)}:${name}:${part}`;

  function evaluate(script: string, owner: string, name: string, rest: string[]): Promise<unknown> {
    const keys = ['head', 'entries', 'passages'].map((part) => keyOf(owner, name, part));
    return send(['EVAL', script, '5', ...keys, listOf(owner), `${listOf(owner)}:changes`, name, ...rest]);
  }

  async function read(owner: string, name: string, after: number): ReturnType<ThreadTable['read']> {
    const [text, items] = (await evaluate(READ, owner, name, [String(after)])) as [string, string[]];
    const head = headIn(text);
    const first = (head?.revision ?? 0) - items.length + 1;
    const entries = items.map((item, index) => ({
      revision: first + index,
      whole: item[0] === 'W',
      text: item.slice(1),
    }));
    return head && { head, entries };
  }

  const list: ThreadTable['list'] = async (owner, limit, after) => {
    const range = (...bounds: string[]) => send(['ZREVRANGEBYSCORE', listOf(owner), ...bounds]) as Promise<string[]>;
    const time = String(after?.updatedAt);
    const ties = after ? (await range(time, time)).filter((name) => name < nameOf(after.id)) : [];
    const names = [...ties, ...(await range(after ? `(${time}` : '+inf', '-inf', 'LIMIT', '0', String(limit)))];
    const threads = await Promise.all(names.slice(0, limit).map((name) => read(owner, name, Number.MAX_SAFE_INTEGER)));
    return threads.flatMap((thread) => (thread && !thread.head.deleted ? rowOf(thread.head) : []));
  };

  return {
    read: (owner, id, after) => read(owner, nameOf(id), after),
    async write(owner, { row, leader = null, entry, passages }) {
      const fields = [entry.revision, row.id, row.title, row.updatedAt, row.status, row.working, leader];
      const rest = [...fields.map((field) => json(field)), `${entry.whole ? 'W' : 'P'}${entry.text}`];
      return (await evaluate(WRITE, owner, nameOf(row.id), [...rest, ...passages.flat().map(String)])) === 1;
    },
    rename: async (owner, id, title, from) =>
      (await evaluate(RENAME, owner, nameOf(id), from === undefined ? [json(title)] : [json(title), json(from)])) === 1,
    delete: async (owner, id) => void (await evaluate(DELETE, owner, nameOf(id), [json(id)])),
    list,
    async search(owner, words, limit) {
      const found: ThreadRow[] = [];
      const textsOf = ({ id }: ThreadRow) => send(['HVALS', keyOf(owner, nameOf(id), 'passages')]) as Promise<string[]>;
      let rows = await list(owner, SEARCHED_AT_ONCE);
      for (; rows.length > 0 && found.length < limit; rows = await list(owner, SEARCHED_AT_ONCE, rows.at(-1))) {
        const texts = await Promise.all(rows.map(textsOf));
        found.push(...rows.filter(({ title }, index) => matches(words, [title, ...(texts[index] ?? [])])));
      }
      return found.slice(0, limit);
    },
    watch(owner, listener) {
      let seen = '0';
      return channels.watch(listOf(owner), {
        hear: (message) => listener(headIn(message) as ThreadHead),
        async poll(isFirst) {
          const namesAndNumbers = (await evaluate(CHANGES, owner, '', [seen])) as string[];
          for (const name of isFirst ? [] : namesAndNumbers.filter((_, index) => index % 2 === 0)) {
            const thread = await read(owner, name, Number.MAX_SAFE_INTEGER);
            if (thread) listener(thread.head);
          }
          seen = namesAndNumbers.at(-1) ?? seen;
        },
      });
    },
  };
}
