// Pinned conda-forge packages, installed once for each user.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findProgram, progress, root, run, TaskError } from './shell.ts';

const cache = process.env.RUNGLASS_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'runglass');

/** Installs what `tools/setup/specs/NAME.txt` lists, and gives the prefix. */
export async function condaPrefix(name: string): Promise<string> {
  const packages = readFileSync(join(root, 'tools/setup/specs', `${name}.txt`), 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'));
  const digest = createHash('sha256').update(packages.join()).digest('hex').slice(0, 8);
  const prefix = join(cache, `${name}-${digest}`);
  const finished = join(prefix, '.installed');
  if (existsSync(finished)) return prefix;

  const installer = ['micromamba', 'mamba', 'conda'].find((program) => findProgram(program));
  if (!installer) {
    throw new TaskError(
      `Missing: ${packages.join(', ')}.\n` +
        'Put micromamba, mamba or conda on PATH and run this again: set-up then installs them itself.',
    );
  }
  progress(`Installing ${packages.join(', ')} into ${prefix} (first run only)`);
  rmSync(prefix, { recursive: true, force: true });
  await run(installer, ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages]);
  writeFileSync(finished, '');
  return prefix;
}
