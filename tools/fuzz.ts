// npm run fuzz -- TARGET SECONDS: runs tests/fuzz/TARGET.cpp under libFuzzer, ASan and UBSan, with TARGET.dict.
// A protocol's name runs protocols.cpp on that protocol. The corpus and any findings go to build/fuzz/TARGET.

import { mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { protocolNames } from './build/vocabulary.ts';
import { condaPrefix } from './setup/conda.ts';
import { main, progress, root, run, TaskError } from './setup/shell.ts';
import { findToolchain } from './setup/toolchain.ts';

const BUILD = 'build/fuzz';
const SANITIZERS = ['-g', '-fsanitize=address,undefined', '-fno-sanitize-recover=all'];

await main(async () => {
  const [target = '', seconds = '60'] = process.argv.slice(2);
  const targets = readdirSync(join(root, 'tests/fuzz'))
    .filter((file) => file.endsWith('.cpp'))
    .flatMap((file) => (file === 'protocols.cpp' ? protocolNames() : basename(file, '.cpp')));
  if (!targets.includes(target) || !/^[1-9]\d*$/.test(seconds)) {
    throw new TaskError(`Usage: npm run fuzz -- TARGET SECONDS, where TARGET is one of: ${targets.join(', ')}`);
  }

  const { env, libraries } = await findToolchain('native', false);
  const clang = join(await condaPrefix('fuzz'), 'bin/clang++');
  const flags = [...SANITIZERS, '-fsanitize=fuzzer-no-link'].join(' ');
  progress(`Building ${target} with sanitizers`);
  const settings = [`-DCMAKE_CXX_COMPILER=${clang}`, `-DCMAKE_CXX_FLAGS=${flags}`, '-DBUILD_TESTING=OFF'];
  await run('cmake', ['-B', BUILD, ...settings, ...libraries], { env, quiet: true });
  await run('cmake', ['--build', BUILD, '--target', 'runglass_core'], { env, quiet: true });

  const folder = join(BUILD, target);
  mkdirSync(join(root, folder, 'corpus'), { recursive: true });
  const program = join(folder, 'fuzzer');
  const source = `tests/fuzz/${protocolNames().includes(target) ? 'protocols' : target}`;
  const inputs = [`${source}.cpp`, `${BUILD}/core/librunglass_core.a`];
  const compile = ['-std=c++20', '-O1', '-D_GLIBCXX_ASSERTIONS', '-Icore', '-Itests/core', '-fsanitize=fuzzer'];
  await run(clang, [...compile, ...SANITIZERS, ...inputs, '-o', program]);

  await run(process.execPath, ['tests/fuzz/seeds.mjs', target, join(folder, 'seeds')]);
  await run(program, [
    `--target=${target}`,
    `-max_total_time=${seconds}`,
    '-timeout=10',
    '-max_len=8192',
    '-print_final_stats=1',
    `-artifact_prefix=${folder}/`,
    `-dict=${source}.dict`,
    join(folder, 'corpus'),
    join(folder, 'seeds'),
  ]);
});
