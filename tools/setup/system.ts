// What the tests need from the operating system's own packages.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findProgram, outputOf, progress, run, TaskError } from './shell.ts';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

type Find = () => string | undefined;

/** The environment variable `setting` overrides `find`. Root on a machine with apt gets a missing package installed. */
async function findPackage(name: string, setting: string, find: Find): Promise<string | undefined> {
  const locate = () => process.env[setting] ?? find();
  if (!locate() && process.getuid?.() === 0 && findProgram('apt-get')) {
    progress(`Installing ${name}`);
    const options = { quiet: true, env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
    await run('apt-get', ['update'], options);
    await run('apt-get', ['install', '-y', '--no-install-recommends', name], options);
  }
  return locate();
}

async function requirePackage(name: string, setting: string, find: Find): Promise<string> {
  const path = await findPackage(name, setting, find);
  if (path) return path;
  throw new TaskError(
    `Missing: ${name}. Install it (on Debian: sudo apt-get install ${name}), or set ${setting} to its path.`,
  );
}

const anyProgram = (...names: string[]) => names.map((name) => findProgram(name)).find(Boolean);

export const chromiumPath = (): Promise<string> =>
  requirePackage('chromium', 'CHROMIUM', () => anyProgram('chromium', 'chromium-browser', 'google-chrome'));

export const firefoxPath = (): Promise<string> =>
  requirePackage('firefox-esr', 'FIREFOX', () => anyProgram('firefox-esr', 'firefox'));

export const webKitDriverPath = (): Promise<string> =>
  requirePackage('webkit2gtk-driver', 'WEBKIT_DRIVER', () => anyProgram('WebKitWebDriver'));

/** WebKitGTK has no headless mode, so it needs a display. */
export const xvfbPath = (): Promise<string> => requirePackage('xvfb', 'XVFB', () => anyProgram('Xvfb'));

/** The folder of Postgres's programs. It is not conda-forge's, as root must run them as a user who can read them. */
export const postgresFolder = (): Promise<string> =>
  requirePackage('postgresql', 'POSTGRES_BIN', () => {
    const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
    const inDebian = versions.map((version) => join(DEBIAN_POSTGRES, version, 'bin/initdb')).findLast(existsSync);
    const initdb = inDebian ?? anyProgram('initdb');
    return initdb && dirname(realpathSync(initdb));
  });

/** Debian puts it in a folder that only root has on its PATH. */
export const pgBouncerPath = (): Promise<string> =>
  requirePackage('pgbouncer', 'PGBOUNCER', () => anyProgram('pgbouncer') ?? ['/usr/sbin/pgbouncer'].find(existsSync));

export const compilerPath = (): Promise<string> => requirePackage('g++', 'CXX', () => anyProgram('c++'));

/** GoogleTest's source tree, where the package manager has one. */
export const packagedGoogleTest = (): Promise<string | undefined> =>
  findPackage('googletest', 'GOOGLETEST_SOURCES', () => {
    const files = outputOf('dpkg-query', ['--listfiles', 'googletest'])?.split('\n');
    const sources = files?.find((file) => file.endsWith('/googletest/src'));
    return sources && dirname(dirname(sources));
  });
