// npm run planted [-- WORDS]: plants each bug whose name has the words, and reports the first seed at which the
// simulation catches it. It fails if one survives. A bug is a changed copy of one file, which tests/CMakeLists.txt links
// with the core of the native tests, so that each costs one compilation.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { configure } from '../build/cpp.ts';
import { main, progress, root, run, TaskError } from '../setup/shell.ts';
import { type Bug, bugs } from './bugs.ts';

const SEEDS = 5000;
const BUILD = join(root, 'build/native');

function planted({ name, file, right, wrong }: Bug): string {
  const pieces = readFileSync(join(root, 'core', file), 'utf8').split(right);
  if (pieces.length !== 2) throw new TaskError(`"${name}" needs core/${file} to have this exactly once: ${right}`);
  return pieces.join(wrong);
}

async function buildWith(source: string, env: NodeJS.ProcessEnv): Promise<void> {
  writeFileSync(join(BUILD, 'tests/planted.cpp'), source);
  const jobs = String(availableParallelism());
  await run('cmake', ['--build', BUILD, '-j', jobs, '--target', 'runglass_planted'], { env, quiet: true });
}

/** Says what was broken first, or gives undefined if every seed keeps the rules. */
function simulate(): string | undefined {
  const { status, signal, stdout, stderr } = spawnSync(join(BUILD, 'tests/runglass_planted'), {
    cwd: root,
    // The lines that run here must not count towards the tests' coverage.
    env: { SIMULATION_SEEDS: String(SEEDS), GCOV_PREFIX: join(BUILD, 'planted') },
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (status === 0) return undefined;
  const broken = /^Seed .*/m.exec(stdout)?.[0];
  const invariant = /Assertion .* && "(.*)"/.exec(stderr)?.[1];
  if (!broken && !invariant) throw new TaskError(`The simulation ended with ${signal ?? status}, and named no seed.`);
  return broken ?? `An invariant of the core: ${invariant}`;
}

await main(async () => {
  const words = process.argv.slice(2).join(' ');
  const chosen = bugs.filter(({ name }) => name.includes(words)).map((bug) => ({ ...bug, source: planted(bug) }));
  if (chosen.length === 0) throw new TaskError(`No bug in tools/planted/bugs.ts has "${words}" in its name.`);

  const env = await configure('native', true);
  progress('Building the simulation');
  await buildWith('', env);
  const unplanted = simulate();
  if (unplanted) throw new TaskError(`The simulation fails with no bug planted. ${unplanted}`);

  let survivors = 0;
  for (const { name, source } of chosen) {
    await buildWith(source, env);
    const caught = simulate();
    console.log(`${name}\n    ${caught ?? `SURVIVED ${SEEDS} seeds`}`);
    if (!caught) survivors++;
  }
  if (survivors > 0) throw new TaskError(`${survivors} of ${chosen.length} bugs survived.`);
  console.log(`All ${chosen.length} bugs were caught.`);
});
