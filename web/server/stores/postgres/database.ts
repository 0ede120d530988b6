// The tables, and the way to them. Each query is one statement that needs nothing of its connection, so that a
// transaction pooler may hand it to any.

/** What the store uses of a `Pool` from the `pg` package. */
export interface PostgresPool {
  query(text: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
}

/** In a statement, `$_` stands for the tables' prefix. */
export type Query = <Row>(statement: string, values?: unknown[]) => Promise<Row[]>;

/** Each takes the tables from one version to the next. A released one never changes. */
const MIGRATIONS = [
  `CREATE TABLE $_logs (
     log bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
     name bytea NOT NULL UNIQUE,
     length integer NOT NULL,
     expired integer NOT NULL DEFAULT 0,
     expires_at timestamptz NOT NULL
   );
   CREATE INDEX ON $_logs (expires_at);
   CREATE TABLE $_records (
     log bigint REFERENCES $_logs ON DELETE CASCADE,
     number integer,
     record text NOT NULL,
     PRIMARY KEY (log, number)
   );
   CREATE TABLE $_threads (
     thread bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
     owner text COLLATE "C" NOT NULL,
     id text COLLATE "C" NOT NULL,
     title text NOT NULL DEFAULT '""',
     updated_at double precision NOT NULL DEFAULT 0,
     status text NOT NULL DEFAULT 'idle',
     working boolean NOT NULL DEFAULT false,
     revision integer NOT NULL DEFAULT 0,
     leader text,
     deleted boolean NOT NULL DEFAULT false,
     changes integer NOT NULL DEFAULT 1,
     changed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
     UNIQUE (owner, id)
   );
   CREATE INDEX ON $_threads (owner, updated_at DESC, id DESC) WHERE NOT deleted;
   CREATE INDEX ON $_threads (owner, changed_at);
   CREATE TABLE $_entries (
     thread bigint REFERENCES $_threads ON DELETE CASCADE,
     revision integer,
     whole boolean NOT NULL,
     text text NOT NULL,
     PRIMARY KEY (thread, revision)
   );
   CREATE TABLE $_passages (
     thread bigint REFERENCES $_threads ON DELETE CASCADE,
     key integer,
     piece integer,
     words tsvector NOT NULL,
     PRIMARY KEY (thread, key, piece)
   );
   CREATE INDEX ON $_passages USING gin (words);
   -- As one statement, this would miss the entry of a write that it had waited for.
   CREATE FUNCTION $_delete_thread(text, text) RETURNS $_threads LANGUAGE plpgsql AS $body$
   DECLARE head $_threads;
   BEGIN
     INSERT INTO $_threads AS old (owner, id, deleted) VALUES ($1, $2, true)
     ON CONFLICT (owner, id) DO UPDATE SET
       title = DEFAULT, updated_at = DEFAULT, status = DEFAULT, working = DEFAULT, revision = DEFAULT, leader = NULL,
       deleted = true, changes = old.changes + 1, changed_at = DEFAULT
     RETURNING * INTO head;
     DELETE FROM $_entries WHERE thread = head.thread;
     DELETE FROM $_passages WHERE thread = head.thread;
     RETURN head;
   END $body$;`,
];

const UNDEFINED_TABLE = '42P01';

/** Servers that start together take turns, by a lock that ends with the transaction. */
const migration = (statements: string, version: number) => `
  DO $migration$ BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('$_migrations'));
    CREATE TABLE IF NOT EXISTS $_migrations (version integer PRIMARY KEY);
    IF NOT EXISTS (SELECT FROM $_migrations WHERE version = ${version}) THEN
      ${statements}
      INSERT INTO $_migrations VALUES (${version});
    END IF;
  END $migration$`;

export function openDatabase(pool: PostgresPool, prefix: string): { query: Query; migrate(): Promise<void> } {
  if (typeof pool?.query !== 'function') throw new TypeError('postgresStore() needs a Pool from the `pg` package.');
  if (!/^[a-z][a-z0-9_]{0,31}$/.test(prefix)) throw new TypeError('`prefix` must be a short name in lower case.');
  const send: Query = async <Row>(statement: string, values?: unknown[]) =>
    (await pool.query(statement.replaceAll('$_', `${prefix}_`), values)).rows as Row[];

  /** Where the tables are up to date, it needs no right to change them. */
  async function upgrade(): Promise<void> {
    const applied = await send('SELECT FROM $_migrations').catch((error) => {
      if (error?.code !== UNDEFINED_TABLE) throw error;
      return [];
    });
    if (applied.length > MIGRATIONS.length) throw new Error('The tables were made by a newer version of Runglass.');
    for (const [index, statements] of MIGRATIONS.entries()) {
      if (index >= applied.length) await send(migration(statements, index + 1));
    }
  }

  let upgrading: Promise<void> | undefined;
  function migrate(): Promise<void> {
    upgrading ??= upgrade().catch((error) => {
      upgrading = undefined;
      throw error;
    });
    return upgrading;
  }

  return { migrate, query: (statement, values) => migrate().then(() => send(statement, values)) };
}

/**
 * Gives a function that starts polling, which goes on while it is wanted. A transaction pooler breaks LISTEN
 * without a word, so this is how a server hears of the others' writes.
 */
export function poller(everyMs: number, poll: () => Promise<void>, isWanted: () => boolean): () => void {
  let isPolling = false;
  function next(delay = everyMs): void {
    isPolling = isWanted();
    // The queries that matter report an outage.
    if (isPolling)
      setTimeout(
        () =>
          poll().then(
            () => next(),
            () => next(20 * everyMs),
          ),
        delay,
      ).unref?.();
  }
  return () => void (isPolling || next());
}
