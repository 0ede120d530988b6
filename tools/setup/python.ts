// A Python environment with the packages in tools/setup/specs/python.txt.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, installOnce } from './cache.ts';
import { outputOf, progress, root, run, TaskError } from './shell.ts';

const SPEC = join(root, 'tools/setup/specs/python.txt');
const IDENTIFY = 'import sys, ensurepip; assert sys.version_info >= (3, 11); print(sys.executable, sys.version)';

/** Installs the packages if need be, and gives the path of a program among them. */
export async function pythonTool(name: string): Promise<string> {
  const python = process.env.PYTHON ?? 'python3';
  const identity = outputOf(python, ['-c', IDENTIFY]);
  if (!identity) throw new TaskError('Missing: Python 3.11 or later, with venv. Put python3 on PATH, or set PYTHON.');
  const folder = cacheFolder('python', identity + readFileSync(SPEC, 'utf8'));
  await installOnce(folder, async () => {
    progress(`Installing the Python packages into ${folder} (first run only)`);
    await run(python, ['-m', 'venv', folder]);
    await run(join(folder, 'bin/pip'), ['install', '--no-deps', '--no-compile', '-r', SPEC], { quiet: true });
  });
  return join(folder, 'bin', name);
}
