// Finds the C++ toolchain, and installs the parts that the machine lacks.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { condaPrefix } from './conda.ts';
import { findProgram, outputOf, progress } from './shell.ts';

function isAtLeast(program: string, least: string): boolean {
  const version = outputOf(program, ['--version'])?.match(/\d+\.\d+\.\d+/)?.[0];
  return version !== undefined && version.localeCompare(least, 'en', { numeric: true }) >= 0;
}

function hasSuitableEmscripten(): boolean {
  if (!findProgram('emcc')) return false;
  const binaryen = outputOf('em-config', ['BINARYEN_ROOT'])?.trim();
  const optimises = binaryen && outputOf(join(binaryen, 'bin/wasm-opt'), ['--help'])?.includes('--no-stack-ir');
  if (optimises && isAtLeast('emcc', '4.0.9')) return true;
  progress('Passing over the emcc on PATH: the build needs 4.0.9 or later, with binaryen 118 or later');
  return false;
}

function withPrefix(env: NodeJS.ProcessEnv, prefix: string): NodeJS.ProcessEnv {
  return { ...env, PATH: join(prefix, 'bin') + delimiter + env.PATH };
}

/** An environment with CMake, Ninja and nlohmann_json. */
export async function nativeEnvironment(): Promise<NodeJS.ProcessEnv> {
  const hasCmake = isAtLeast('cmake', '3.20.0') && findProgram('ninja');
  const env = hasCmake ? process.env : withPrefix(process.env, await condaPrefix('cmake'));
  const installed = [env.NLOHMANN_JSON_ROOT, '/usr', '/usr/local', '/opt/homebrew'].find(
    (prefix) => prefix && existsSync(join(prefix, 'include/nlohmann/json.hpp')),
  );
  return { ...env, NLOHMANN_JSON_ROOT: installed ?? (await condaPrefix('json')) };
}

/** The same, with Emscripten. */
export async function wasmEnvironment(): Promise<NodeJS.ProcessEnv> {
  const env = await nativeEnvironment();
  if (hasSuitableEmscripten()) return env;
  return { ...withPrefix(env, await condaPrefix('emscripten')), EM_BINARYEN_ROOT: await condaPrefix('binaryen') };
}
