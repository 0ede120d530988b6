// Owners, ids and titles are stored as JSON, since a text column cannot hold every string.
import { wordsOf } from '../../../features/threads/words.ts';
import { Watchers } from '../../store.ts';
import { rowOf, type ThreadEntry, type ThreadHead, type ThreadTable } from '../../threads/table.ts';
import { poller, type Query } from './database.ts';

/** A tsvector holds at most a megabyte. */
const WORDS_IN_PIECE = 4000;
const TITLE_KEY = 0;
const INTEGER_MAX = 2 ** 31 - 1;
/** A poll looks this far back, since a write shows only once it has committed. */
const RECENT_MS = 5000;

interface HeadRow extends Pick<ThreadHead, 'id' | 'title' | 'status' | 'working' | 'revision' | 'deleted'> {
  owner: string;
  updated_at: number;
  leader: string | null;
  /** How often the row has been written. */
  changes: number;
}

const headOf = ({ id, title, updated_at, status, working, revision, leader, deleted }: HeadRow): ThreadHead => ({
  ...{ id: JSON.parse(id), title: JSON.parse(title), updatedAt: updated_at, status, working, revision },
  ...(leader && { leader }),
  ...(deleted && { deleted }),
});

/** The words are split here and not by Postgres, so that every store and every locale finds the same. */
function piecesOf(passages: [number, string][]): string {
  const pieces = passages.flatMap(([key, text]) => {
    const words = wordsOf(text);
    return Array.from({ length: Math.max(1, Math.ceil(words.length / WORDS_IN_PIECE)) }, (_, piece) => ({
      key,
      piece,
      words: words.slice(piece * WORDS_IN_PIECE, (piece + 1) * WORDS_IN_PIECE),
    }));
  });
  return JSON.stringify(pieces);
}

const CHANGED = 'changes = changes + 1, changed_at = DEFAULT';

/** Follows a `head`, and takes the pieces as $3. */
const INDEX = `
  given AS (SELECT * FROM json_to_recordset($3) AS given (key integer, piece integer, words text[])),
  unindexed AS (
    DELETE FROM $_passages WHERE thread = (SELECT thread FROM head) AND key = ANY (ARRAY (SELECT key FROM given))
    AND (key, piece) NOT IN (SELECT key, piece FROM given)
  ),
  indexed AS (
    INSERT INTO $_passages SELECT thread, key, piece, array_to_tsvector(words) FROM head, given
    ON CONFLICT (thread, key, piece) DO UPDATE SET words = excluded.words
  )`;

const writing = (head: string) => `
  WITH head AS (${head} RETURNING *), ${INDEX},
  replaced AS (DELETE FROM $_entries WHERE $9 AND thread = (SELECT thread FROM head)),
  added AS (INSERT INTO $_entries SELECT thread, revision, $9, $10 FROM head)
  SELECT * FROM head`;

const CREATE = writing(`
  INSERT INTO $_threads (owner, id, updated_at, status, working, leader, revision, title)
  VALUES ($1, $2, $4, $5, $6, $7, $8, $11) ON CONFLICT DO NOTHING`);

const UPDATE = writing(`
  UPDATE $_threads SET updated_at = $4, status = $5, working = $6, leader = $7, revision = $8, ${CHANGED}
  WHERE owner = $1 AND id = $2 AND revision = $8::integer - 1 AND NOT deleted`);

/** For most of a run's entries, which replace nothing and index nothing. It is far quicker to plan. */
const ADD = `
  WITH head AS (
    UPDATE $_threads SET updated_at = $3, status = $4, working = $5, leader = $6, revision = $7, ${CHANGED}
    WHERE owner = $1 AND id = $2 AND revision = $7::integer - 1 AND NOT deleted RETURNING *
  ), added AS (INSERT INTO $_entries SELECT thread, revision, false, $8 FROM head)
  SELECT * FROM head`;

const RENAME = `
  WITH head AS (
    UPDATE $_threads SET title = $4, ${CHANGED}
    WHERE owner = $1 AND id = $2 AND NOT deleted AND title = coalesce($5, title) RETURNING *
  ), ${INDEX}
  SELECT * FROM head`;

const READ = `
  SELECT head.*, entry.revision AS entry, whole, text FROM $_threads AS head
  LEFT JOIN $_entries AS entry ON entry.thread = head.thread AND entry.revision > $3
  WHERE owner = $1 AND id = $2 ORDER BY entry.revision`;

const listing = (condition: string) => `
  SELECT * FROM $_threads WHERE owner = $1 AND NOT deleted ${condition} ORDER BY updated_at DESC, id DESC LIMIT $2`;

const RECENT = `SELECT * FROM $_threads WHERE owner = ANY ($1) AND changed_at > now() - interval '${RECENT_MS} ms'`;

export function postgresThreads(query: Query, pollMs: number): ThreadTable {
  const watchers = new Watchers<[ThreadHead, ThreadEntry?]>();
  /** By owner and id, the last change that the watchers heard of. The oldest comes first. */
  const told = new Map<string, { changes: number; at: number }>();
  const json = JSON.stringify;

  function tell(row: HeadRow | undefined, entry?: ThreadEntry): boolean {
    const key = `${row?.owner}${row?.id}`;
    if (row && row.changes > (told.get(key)?.changes ?? 0)) {
      told.delete(key);
      told.set(key, { changes: row.changes, at: Date.now() });
      watchers.notify(row.owner, headOf(row), entry);
    }
    for (const [old, { at }] of told) {
      if (at > Date.now() - 2 * RECENT_MS) break;
      told.delete(old);
    }
    return row !== undefined;
  }

  async function poll(): Promise<void> {
    for (const row of await query<HeadRow>(RECENT, [watchers.ids()])) tell(row);
  }
  const startPolling = poller(pollMs, poll, () => watchers.ids().length > 0);

  const list = async (condition: string, values: unknown[]) =>
    (await query<HeadRow>(listing(condition), values)).map(headOf).map(rowOf);

  return {
    async read(owner, id, after) {
      type Row = HeadRow & { entry: number | null; whole: boolean; text: string };
      const rows = await query<Row>(READ, [json(owner), json(id), Math.min(after, INTEGER_MAX)]);
      const entries = rows.flatMap(({ entry, whole, text }) => (entry ? { revision: entry, whole, text } : []));
      return rows[0] && { head: headOf(rows[0]), entries };
    },
    async write(owner, { row, leader, entry, passages }) {
      const isNew = entry.revision === 1;
      const fields = [row.updatedAt, row.status, row.working, leader ?? null, entry.revision];
      if (!isNew && !entry.whole && passages.length === 0) {
        return tell((await query<HeadRow>(ADD, [json(owner), json(row.id), ...fields, entry.text]))[0], entry);
      }
      const values = [
        ...[json(owner), json(row.id), piecesOf(isNew ? [[TITLE_KEY, row.title], ...passages] : passages)],
        ...[...fields, entry.whole, entry.text],
      ];
      const [head] = await (isNew
        ? query<HeadRow>(CREATE, [...values, json(row.title)])
        : query<HeadRow>(UPDATE, values));
      return tell(head, entry);
    },
    async rename(owner, id, title, from) {
      const values = [json(owner), json(id), piecesOf([[TITLE_KEY, title]]), json(title), json(from) ?? null];
      return tell((await query<HeadRow>(RENAME, values))[0]);
    },
    async delete(owner, id) {
      tell((await query<HeadRow>('SELECT * FROM $_delete_thread($1, $2)', [json(owner), json(id)]))[0]);
    },
    list: (owner, limit, after) =>
      after
        ? list('AND (updated_at, id) < ($3, $4)', [json(owner), limit, after.updatedAt, json(after.id)])
        : list('', [json(owner), limit]),
    search(owner, words, limit) {
      const has = (_: string, index: number) =>
        `AND thread IN (SELECT thread FROM $_passages WHERE words @@ $${index + 3}::tsquery)`;
      const prefixes = words.map((word) => `'${word.replace(/['\\]/g, '$&$&')}':*`);
      return list(words.map(has).join(' '), [json(owner), limit, ...prefixes]);
    },
    watch: (owner, listener) => watchers.watch(json(owner), listener).finally(startPolling),
  };
}
