// The store that `--store` names. A database's driver is loaded only then, so that nobody else needs to install it.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Store } from '../../web/server/store.ts';
import { fileStore } from '../../web/server/stores/files.ts';
import { postgresStore } from '../../web/server/stores/postgres/store.ts';
import { redisStore } from '../../web/server/stores/redis.ts';
import { CommandError, reasonOf, usageError } from '../cli/command.ts';
import { complain } from '../cli/terminal.ts';

const CONNECT_MS = 10_000;
const RECONNECT_MS = 500;

const logFault = (error: Error) => complain(`runglass: the store: ${reasonOf(error)}.`);

const missing = (name: string) => (error: NodeJS.ErrnoException) => {
  if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
  throw new CommandError(`This store needs the package ${name}. Run: npm install runglass ${name}`);
};

async function openPostgres(connectionString: string): Promise<Store> {
  const { default: pg } = await import('pg').catch(missing('pg'));
  const pool = new pg.Pool({ connectionString, connectionTimeoutMillis: CONNECT_MS }).on('error', logFault);
  const store = postgresStore(pool);
  await store.migrate();
  return store;
}

async function openRedis(url: string): Promise<Store> {
  const { createClient } = await import('redis').catch(missing('redis'));
  let hasConnected = false;
  const socket = { connectTimeout: CONNECT_MS, reconnectStrategy: () => hasConnected && RECONNECT_MS };
  const client = createClient({ url, socket }).on('error', (error) => hasConnected && logFault(error));
  await client.connect();
  hasConnected = true;
  return redisStore(client);
}

export function openFolder(folder: string): Store {
  try {
    // The folder may well lie in a repository, where conversations do not belong.
    if (mkdirSync(folder, { recursive: true, mode: 0o700 })) writeFileSync(join(folder, '.gitignore'), '*\n');
    return fileStore(folder);
  } catch (error) {
    throw new CommandError(`${folder}: ${reasonOf(error as Error)}. Choose another folder with --store.`);
  }
}

export async function openStore(place: string): Promise<Store> {
  const scheme = /^([a-z][\w+.-]*):\/\//i.exec(place)?.[1];
  if (!scheme) return openFolder(place);
  const open = /^postgres(ql)?$/.test(scheme) ? openPostgres : /^rediss?$/.test(scheme) ? openRedis : undefined;
  if (!open) throw usageError(`--store takes a folder, a postgres:// URL or a redis:// URL, not ${scheme}://.`);
  return open(place).catch((error) => {
    if (error instanceof CommandError) throw error;
    // The URL is left out, as it may hold a password.
    const cause = error.socketError ?? error;
    throw new CommandError(`The ${scheme} store cannot be used: ${reasonOf(cause.errors?.[0] ?? cause)}.`);
  });
}
