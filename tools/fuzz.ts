// npm run fuzz -- TARGET SECONDS: runs tests/fuzz/TARGET.cpp under libFuzzer, ASan and UBSan.
// tests/fuzz/TARGET.dict is its dictionary and tests/fuzz/TARGET/ its seeds, where they exist.
// The corpus and any findings go to build/fuzz/TARGET.
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { condaPrefix } from './setup/conda.ts';
import { main, progress, root, run, TaskError } from './setup/shell.ts';
import { nativeEnvironment } from './setup/toolchain.ts';

const BUILD = 'build/fuzz';
const SANITIZERS = ['-g', '-fsanitize=address,undefined', '-fno-sanitize-recover=all'];

await main(async () => {
  const [target = '', seconds = '60'] = process.argv.slice(2);
  const targets = readdirSync(join(root, 'tests/fuzz'))
    .filter((file) => file.endsWith('.cpp'))
    .map((file) => basename(file, '.cpp'));
  if (!targets.includes(target) || !/^[1-9]\d*$/.test(seconds)) {
    throw new TaskError(`Usage: npm run fuzz -- TARGET SECONDS, where TARGET is one of: ${targets.join(', ')}`);
  }

  const env = await nativeEnvironment();
  const clang = join(await condaPrefix('fuzz'), 'bin/clang++');
  const flags = [...SANITIZERS, '-fsanitize=fuzzer-no-link'].join(' ');
  progress(`Building ${target} with sanitizers`);
  await run('cmake', ['-G', 'Ninja', '-B', BUILD, `-DCMAKE_CXX_COMPILER=${clang}`, `-DCMAKE_CXX_FLAGS=${flags}`], {
    env,
    quiet: true,
  });
  await run('cmake', ['--build', BUILD, '--target', 'runglass_core'], { env, quiet: true });

  const folder = join(BUILD, target);
  mkdirSync(join(root, folder, 'corpus'), { recursive: true });
  const program = join(folder, 'fuzzer');
  const inputs = [`tests/fuzz/${target}.cpp`, `${BUILD}/core/librunglass_core.a`];
  const compile = ['-std=c++20', '-O1', '-D_GLIBCXX_ASSERTIONS', '-Icore', '-Itests/core', '-fsanitize=fuzzer'];
  await run(clang, [...compile, ...SANITIZERS, ...inputs, '-o', program]);

  const dictionary = `tests/fuzz/${target}.dict`;
  await run(program, [
    `-max_total_time=${seconds}`,
    '-timeout=10',
    '-len_control=20',
    `-artifact_prefix=${folder}/`,
    ...(existsSync(join(root, dictionary)) ? [`-dict=${dictionary}`] : []),
    join(folder, 'corpus'),
    ...(existsSync(join(root, 'tests/fuzz', target)) ? [`tests/fuzz/${target}`] : []),
  ]);
});
