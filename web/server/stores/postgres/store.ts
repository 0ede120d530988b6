import type { Store } from '../../store.ts';
import type { ThreadTable } from '../../threads/table.ts';
import { openDatabase, type PostgresPool } from './database.ts';
import { postgresLogs } from './logs.ts';
import { postgresThreads } from './threads.ts';

export interface PostgresStoreOptions {
  /** What the names of its tables begin with. */
  prefix?: string;
  /** How often a server that has a run or a follower asks what the others have written. */
  pollMs?: number;
}

export interface PostgresStore extends Store {
  readonly threads: ThreadTable;
  /** Makes its tables, or brings them up to date. The first query does so too. */
  migrate(): Promise<void>;
}

/** A store that several servers share. It opens no connection of its own. */
export function postgresStore(
  pool: PostgresPool,
  { prefix = 'runglass', pollMs = 25 }: PostgresStoreOptions = {},
): PostgresStore {
  if (!(pollMs > 0 && pollMs <= 2000)) throw new TypeError('`pollMs` must be above 0, and at most 2000.');
  const { query, migrate } = openDatabase(pool, prefix);
  return { open: postgresLogs(query, pollMs), threads: postgresThreads(query, pollMs), migrate };
}
