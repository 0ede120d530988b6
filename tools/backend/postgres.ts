// A real Postgres behind a real PgBouncer in transaction mode, for the kit's tests and benchmark. Both listen on
// sockets in a folder of their own, and on no port.
import { execFileSync, spawn } from 'node:child_process';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pgBouncerPath, postgresFolder } from '../setup/system.ts';
import { kill } from './processes.ts';

const NOBODY = 65534;
/** These only name the sockets. */
const [DIRECT_PORT, POOLED_PORT] = [5432, 6432];

/** Gives the options of a `pg` pool for each of the two. */
export async function startPostgres() {
  const [programs, pgBouncer] = [await postgresFolder(), await pgBouncerPath()];
  const folder = mkdtempSync(join(tmpdir(), 'runglass-'));
  // Neither runs as root.
  const as = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY, cwd: folder } : {};
  if (as.uid) chownSync(folder, NOBODY, NOBODY);

  function start(program: string, args: string[], ready: RegExp): Promise<() => Promise<void>> {
    const child = spawn(program, args, { ...as, stdio: ['ignore', 'ignore', 'pipe'] });
    process.on('exit', () => child.kill('SIGQUIT'));
    let printed = '';
    return new Promise((resolve, reject) => {
      child.once('error', reject).once('exit', () => reject(new Error(`${program} did not start:\n${printed}`)));
      child.stderr.on('data', (text) => {
        printed = (printed + text).slice(-4000);
        if (ready.test(printed)) resolve(() => kill(child, 'SIGQUIT'));
      });
    });
  }

  const data = join(folder, 'data');
  execFileSync(
    join(programs, 'initdb'),
    ['-D', data, '-U', 'test', '-A', 'trust', '-E', 'UTF8', '--no-locale', '-N'],
    as,
  );
  const settings = ['-D', data, '-k', folder, '-h', '', '-p', String(DIRECT_PORT)];
  const stopPostgres = await start(join(programs, 'postgres'), settings, /ready to accept connections/);
  writeFileSync(
    join(folder, 'pgbouncer.ini'),
    `[databases]\npostgres = host=${folder} port=${DIRECT_PORT} user=test\n[pgbouncer]\nunix_socket_dir = ${folder}\n` +
      `listen_port = ${POOLED_PORT}\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 5\n` +
      // Whatever a transaction leaves on its connection is dropped, so that nothing can depend on it by luck.
      'server_reset_query_always = 1\n',
  );
  const stopPgBouncer = await start(pgBouncer, [join(folder, 'pgbouncer.ini')], /process up/);
  const database = { host: folder, user: 'test', database: 'postgres' };
  return {
    direct: { ...database, port: DIRECT_PORT },
    pooled: { ...database, port: POOLED_PORT },
    async kill() {
      await Promise.all([stopPgBouncer(), stopPostgres()]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
