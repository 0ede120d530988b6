// The CMake builds: native in build/native, wasm in build/wasm.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { progress, root, run } from '../setup/shell.ts';
import { compilerPath, googleTestSources } from '../setup/system.ts';
import { nativeEnvironment, wasmEnvironment } from '../setup/toolchain.ts';
import { embedModules, MODULES } from './embed.ts';

export type Platform = 'native' | 'wasm';

export async function configure(platform: Platform, withTests: boolean): Promise<NodeJS.ProcessEnv> {
  const env = platform === 'wasm' ? await wasmEnvironment() : await nativeEnvironment();
  const command = [...(platform === 'wasm' ? ['emcmake'] : []), 'cmake', '-G', 'Ninja', '-B', `build/${platform}`];
  if (platform === 'native') command.push(`-DCMAKE_CXX_COMPILER=${await compilerPath()}`);
  if (withTests) command.push(`-DGOOGLETEST_SOURCES=${await googleTestSources()}`);

  const stamp = join(root, 'build', platform, 'configured-with');
  if (!existsSync(stamp) || !readFileSync(stamp, 'utf8').startsWith(command.join(' '))) {
    await run(command[0] as string, command.slice(1), { env, quiet: true });
    writeFileSync(stamp, command.join(' '));
  }
  return env;
}

export async function buildTargets(platform: Platform, targets: string[], withTests = false): Promise<void> {
  const env = await configure(platform, withTests);
  progress(`Building ${targets.join(', ')} (${platform})`);
  const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? String(availableParallelism());
  await run('cmake', ['--build', `build/${platform}`, '-j', jobs, '--target', ...targets], { env });
}

/**
 * Builds the modules and puts them where web/ imports them from. Links are slow, so while you work on one module,
 * `RUNGLASS_MODULES=runglass` leaves the others as they were last built.
 */
export async function buildWasm(): Promise<void> {
  const built = join(root, 'build/wasm/modules');
  const wanted = process.env.RUNGLASS_MODULES?.split(',') ?? MODULES;
  const targets = MODULES.filter((name) => wanted.includes(name) || !existsSync(join(built, `${name}.js`)));
  await buildTargets('wasm', targets);
  embedModules(built, join(root, 'web/wasm/generated'));
}
