// Pinned conda-forge packages. Each `name` is a list in tools/setup/specs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, installOnce, isInstalled } from './cache.ts';
import { findProgram, progress, root, run, TaskError } from './shell.ts';

const packagesOf = (name: string) =>
  readFileSync(join(root, 'tools/setup/specs', `${name}.txt`), 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'));

const prefixOf = (name: string) => cacheFolder(name, packagesOf(name).join());
const findInstaller = () => ['micromamba', 'mamba', 'conda'].find((program) => findProgram(program));

export const condaCanProvide = (name: string): boolean => isInstalled(prefixOf(name)) || findInstaller() !== undefined;

/** Installs the packages if need be, and gives their prefix. */
export function condaPrefix(name: string): Promise<string> {
  const packages = packagesOf(name);
  const prefix = prefixOf(name);
  return installOnce(prefix, async () => {
    const installer = findInstaller();
    if (!installer) {
      throw new TaskError(
        `Missing: ${packages.join(', ')}.\n` +
          'Put micromamba, mamba or conda on PATH and run this again: set-up then installs them itself.',
      );
    }
    progress(`Installing ${packages.join(', ')} into ${prefix} (first run only)`);
    await run(installer, ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages]);
  });
}
