// The CMake builds: native in build/native, wasm in build/wasm. A plain `cmake -B build` can share build/ with them.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { progress, root, run, TaskError } from '../setup/shell.ts';
import { compilerPath } from '../setup/system.ts';
import { findToolchain, type Platform } from '../setup/toolchain.ts';
import { embedModules, MODULES, stampedFile } from './embed.ts';
import { protocolNames, writeVocabulary } from './vocabulary.ts';

const built = join(root, 'build/wasm/modules');
const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? String(availableParallelism());

/** Gives the environment in which to run the build. The native build is only for tests, so it counts their coverage. */
export async function configure(platform: Platform, withTests: boolean): Promise<NodeJS.ProcessEnv> {
  const { env, libraries } = await findToolchain(platform, withTests);
  const command =
    platform === 'wasm'
      ? ['emcmake', 'cmake']
      : ['cmake', `-DCMAKE_CXX_COMPILER=${await compilerPath()}`, '-DRUNGLASS_COVERAGE=ON'];
  command.push('-B', `build/${platform}`, ...libraries);

  // GoogleTest's option comes last, so a folder that was configured with the tests also serves a build without them.
  const stamp = join(root, 'build', platform, 'configured-with');
  if (!existsSync(stamp) || !readFileSync(stamp, 'utf8').startsWith(command.join(' '))) {
    await run(command[0] as string, command.slice(1), { env, quiet: true });
    writeFileSync(stamp, command.join(' '));
  }
  return env;
}

export async function buildTargets(platform: Platform, targets: readonly string[], withTests = false): Promise<void> {
  const env = await configure(platform, withTests);
  progress(`Building ${targets.join(', ')} (${platform})`);
  await run('cmake', ['--build', `build/${platform}`, '-j', jobs, '--target', ...targets], { env });
}

/** Runs the native tests that have been built. It prints only failures and the totals, as a test takes two lines. */
export async function runCtest(): Promise<void> {
  const env = await configure('native', true);
  const args = ['--test-dir', 'build/native', '-j', jobs, '--output-on-failure', '--no-tests=error'];
  const { status, stdout, stderr } = spawnSync('ctest', args, {
    cwd: root,
    env,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  console.log(stdout.replace(/^( *Start +\d+: .*|.* Test +#\d+: .* Passed .*)\n/gm, '') + stderr);
  if (status !== 0) throw new TaskError('ctest failed.');
}

/** Builds the modules and puts them where web/ imports them from. */
export async function buildWasm(): Promise<void> {
  await buildTargets('wasm', MODULES);
  const generated = join(root, 'web/wasm/generated');
  embedModules(built, generated);
  await writeVocabulary(generated);
}

/** Adds the small wasm file of each protocol to a built package. The demo needs none of them. */
export async function buildProtocolFiles(): Promise<void> {
  const protocols = protocolNames();
  await buildTargets('wasm', protocols);
  mkdirSync(join(root, 'dist/wasm'), { recursive: true });
  for (const name of protocols) writeFileSync(join(root, `dist/wasm/${name}.wasm`), stampedFile(built, name));
}
