// The CMake builds: native in build/native, wasm in build/wasm.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { PROTOCOLS } from '../../web/session/options.ts';
import { progress, root, run } from '../setup/shell.ts';
import { compilerPath, googleTestSources } from '../setup/system.ts';
import { nativeEnvironment, wasmEnvironment } from '../setup/toolchain.ts';
import { embedModules, MODULES, stampedFile } from './embed.ts';

export type Platform = 'native' | 'wasm';

const built = join(root, 'build/wasm/modules');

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

export async function buildTargets(platform: Platform, targets: readonly string[], withTests = false): Promise<void> {
  const env = await configure(platform, withTests);
  progress(`Building ${targets.join(', ')} (${platform})`);
  const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? String(availableParallelism());
  await run('cmake', ['--build', `build/${platform}`, '-j', jobs, '--target', ...targets], { env });
}

/** Builds the modules and puts them where web/ imports them from. */
export async function buildWasm(): Promise<void> {
  await buildTargets('wasm', MODULES);
  embedModules(built, join(root, 'web/wasm/generated'));
}

/** Adds the small wasm file of each protocol to a built package. The demo needs none of them. */
export async function buildProtocolFiles(): Promise<void> {
  await buildTargets('wasm', PROTOCOLS);
  mkdirSync(join(root, 'dist/wasm'), { recursive: true });
  for (const name of PROTOCOLS) writeFileSync(join(root, `dist/wasm/${name}.wasm`), stampedFile(built, name));
}
