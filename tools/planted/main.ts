// npm run planted [-- WORDS]: plants each bug whose name has the words in a copy of the core, and reports the first
// seed at which the simulation catches it. It fails if one survives.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { main, progress, root, run, TaskError } from '../setup/shell.ts';
import { compilerPath } from '../setup/system.ts';
import { findToolchain } from '../setup/toolchain.ts';
import { type Bug, bugs } from './bugs.ts';

const SEEDS = 5000;
const SOURCES = ['CMakeLists.txt', 'core', 'tests/CMakeLists.txt', 'tests/core'];

/** The copy has the tests' shared code, but of the tests themselves only the simulation. */
const isNeeded = (path: string) => !path.endsWith('_test.cpp') || path.includes('/simulation/');

function planted(source: string, { name, file, right, wrong }: Bug): string {
  const pieces = source.split(right);
  if (pieces.length !== 2) throw new TaskError(`"${name}" needs core/${file} to have this exactly once: ${right}`);
  return pieces.join(wrong);
}

/** Gives the line that names the first seed to break a rule, or undefined if no seed breaks one. */
async function simulate(copy: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  await run('cmake', ['--build', join(copy, 'build'), '--target', 'runglass_tests'], { env, quiet: true });
  const { status, signal, stdout } = spawnSync(
    join(copy, 'build/tests/runglass_tests'),
    ['--gtest_filter=*Simulation*'],
    {
      env: { SIMULATION_SEEDS: String(SEEDS) },
      encoding: 'utf8',
      maxBuffer: Infinity,
    },
  );
  if (status === 0) return undefined;
  const found = /^Seed .*/m.exec(stdout);
  if (!found) throw new TaskError(`The simulation ended with ${signal ?? status}, and named no seed.`);
  return found[0];
}

async function tryAll(chosen: Bug[], copy: string): Promise<void> {
  for (const path of SOURCES) cpSync(join(root, path), join(copy, path), { recursive: true, filter: isNeeded });
  const { env, libraries } = await findToolchain('native', true);
  const settings = [`-DCMAKE_CXX_COMPILER=${await compilerPath()}`, ...libraries];
  progress('Building the simulation');
  await run('cmake', ['-S', copy, '-B', join(copy, 'build'), ...settings], { env, quiet: true });
  const unplanted = await simulate(copy, env);
  if (unplanted) throw new TaskError(`The simulation fails with no bug planted. ${unplanted}`);

  let survivors = 0;
  for (const bug of chosen) {
    const path = join(copy, 'core', bug.file);
    const source = readFileSync(path, 'utf8');
    writeFileSync(path, planted(source, bug));
    const caught = await simulate(copy, env);
    writeFileSync(path, source);
    console.log(`${bug.name}\n    ${caught ?? `SURVIVED ${SEEDS} seeds`}`);
    if (!caught) survivors++;
  }
  if (survivors > 0) throw new TaskError(`${survivors} of ${chosen.length} bugs survived.`);
  console.log(`All ${chosen.length} bugs were caught.`);
}

await main(async () => {
  const words = process.argv.slice(2).join(' ');
  const chosen = bugs.filter(({ name }) => name.includes(words));
  if (chosen.length === 0) throw new TaskError(`No bug in tools/planted/bugs.ts has "${words}" in its name.`);
  for (const bug of chosen) planted(readFileSync(join(root, 'core', bug.file), 'utf8'), bug);
  const copy = mkdtempSync(join(tmpdir(), 'runglass-planted-'));
  await tryAll(chosen, copy).finally(() => rmSync(copy, { recursive: true }));
});
