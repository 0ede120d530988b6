// What the tests need from the operating system's own packages.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, progress, run, TaskError } from './shell.ts';

async function requirePackage(name: string, setting: string, find: () => string | undefined): Promise<string> {
  const locate = () => process.env[setting] ?? find();
  if (!locate() && process.getuid?.() === 0 && findProgram('apt-get')) {
    progress(`Installing ${name}`);
    const options = { quiet: true, env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
    await run('apt-get', ['update'], options);
    await run('apt-get', ['install', '-y', '--no-install-recommends', name], options);
  }
  const path = locate();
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

export const compilerPath = (): Promise<string> => requirePackage('g++', 'CXX', () => anyProgram('c++'));

/** Sources rather than a library, because the suite is also built as wasm. */
export const googleTestSources = (): Promise<string> =>
  requirePackage('googletest', 'GOOGLETEST_SOURCES', () =>
    ['/usr/src/googletest'].find((folder) => existsSync(join(folder, 'CMakeLists.txt'))),
  );
