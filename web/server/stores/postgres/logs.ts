// A row for each log, and one for each record. An append locks the log's row, so records show in order and with no gap.
import { type Store, Watchers } from '../../store.ts';
import { poller, type Query } from './database.ts';

const SWEEP_EVERY_MS = 60_000;
const SWEPT_AT_ONCE = 1000;

/** An id may be longer than an index takes. */
const hashed = (name: string) => `sha256(convert_to(${name}, 'UTF8'))`;

// The records of a log that has expired stay hidden until it is swept, even if it is appended to again.
const APPEND = `
  WITH head AS (
    INSERT INTO $_logs AS old (name, length, expires_at)
    VALUES (${hashed('$1')}, cardinality($2::text[]), coalesce(clock_timestamp() + $3 * interval '1 ms', 'infinity'))
    ON CONFLICT (name) DO UPDATE SET
      length = old.length + excluded.length,
      expired = CASE WHEN old.expires_at < clock_timestamp() THEN old.length ELSE old.expired END,
      expires_at = excluded.expires_at
    RETURNING log, length
  )
  INSERT INTO $_records
  SELECT log, length - cardinality($2::text[]) + number, record
  FROM head, unnest($2::text[]) WITH ORDINALITY AS given (record, number)`;

const READ = `
  SELECT number, record FROM $_logs JOIN $_records USING (log)
  WHERE name = ${hashed('$1')} AND expires_at > now() AND number > $2 AND number > expired ORDER BY number`;

const LENGTHS = `
  SELECT watched, length FROM unnest($1::text[]) AS watched JOIN $_logs ON name = ${hashed('watched')}`;

const SWEEP = `
  WITH swept AS (
    DELETE FROM $_logs WHERE log IN (
      SELECT log FROM $_logs WHERE expires_at < now() LIMIT ${SWEPT_AT_ONCE} FOR UPDATE SKIP LOCKED)
    RETURNING log
  )
  SELECT FROM swept`;

export function postgresLogs(query: Query, pollMs: number): Store['open'] {
  const watchers = new Watchers();
  let lengths = new Map<string, number>();
  let nextSweep = 0;

  async function poll(): Promise<void> {
    const rows = await query<{ watched: string; length: number }>(LENGTHS, [watchers.ids()]);
    const before = lengths;
    lengths = new Map(rows.map(({ watched, length }) => [watched, length]));
    for (const [name, length] of lengths) if (length !== before.get(name)) watchers.notify(name);
  }
  const startPolling = poller(pollMs, poll, () => watchers.ids().length > 0);

  async function sweep(): Promise<void> {
    nextSweep = Date.now() + SWEEP_EVERY_MS;
    while ((await query(SWEEP)).length === SWEPT_AT_ONCE);
  }

  return (kind, { keepMs }) => {
    const nameOf = (id: string) => JSON.stringify([kind, id]);
    return {
      async append(id, records) {
        await query(APPEND, [nameOf(id), records, keepMs === Infinity ? null : keepMs]);
        watchers.notify(nameOf(id));
        if (Date.now() >= nextSweep)
          sweep().catch((error) => console.error('Runglass cannot remove expired logs.', error));
      },
      async read(id, cursor) {
        const rows = await query<{ number: number; record: string }>(READ, [nameOf(id), cursor]);
        return { records: rows.map(({ record }) => record), cursor: rows.at(-1)?.number ?? cursor };
      },
      watch: (id, listener) => watchers.watch(nameOf(id), listener).finally(startPolling),
      delete: async (id) => void (await query(`DELETE FROM $_logs WHERE name = ${hashed('$1')}`, [nameOf(id)])),
    };
  };
}
