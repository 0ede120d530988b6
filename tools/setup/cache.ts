// The folder in which set-up installs things, once for each user.
import { createHash } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const cache = process.env.RUNGLASS_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'runglass');

/** `pin` says exactly what is installed, so that another version gets another folder. */
export function cacheFolder(name: string, pin: string): string {
  return join(cache, `${name}-${createHash('sha256').update(pin).digest('hex').slice(0, 8)}`);
}

export const isInstalled = (folder: string): boolean => existsSync(join(folder, '.installed'));

/** Runs `install` unless it has finished before. What an interrupted attempt left behind is removed first. */
export async function installOnce(folder: string, install: () => Promise<void>): Promise<string> {
  if (isInstalled(folder)) return folder;
  rmSync(folder, { recursive: true, force: true });
  await install();
  writeFileSync(join(folder, '.installed'), '');
  return folder;
}
