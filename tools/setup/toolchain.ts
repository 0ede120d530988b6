// Finds the C++ toolchain. What the machine lacks comes from conda-forge, or without conda from its makers' releases.
import { delimiter, join } from 'node:path';
import { condaCanProvide, condaPrefix } from './conda.ts';
import { fetchEmsdk, fetchLibrary } from './download.ts';
import { OFFICIAL_RELEASES, type Releases } from './releases.ts';
import { findProgram, outputOf, progress, TaskError } from './shell.ts';
import { packagedGoogleTest } from './system.ts';

export type Platform = 'native' | 'wasm';

export interface Toolchain {
  /** The environment in which to run CMake. */
  env: NodeJS.ProcessEnv;
  /** CMake's options that say where the libraries are. */
  libraries: string[];
}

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

function withPrograms(env: NodeJS.ProcessEnv, folder: string): NodeJS.ProcessEnv {
  return { ...env, PATH: folder + delimiter + env.PATH };
}

/** CMake reads its generator from the environment only for a new build folder, so an old one keeps its own. */
async function cmakeEnvironment(): Promise<NodeJS.ProcessEnv> {
  const hasCmake = isAtLeast('cmake', '3.20.0');
  const withNinja = { ...process.env, CMAKE_GENERATOR: 'Ninja' };
  if (hasCmake && findProgram('ninja')) return withNinja;
  if (condaCanProvide('cmake')) return withPrograms(withNinja, join(await condaPrefix('cmake'), 'bin'));
  if (hasCmake && findProgram('make')) return process.env;
  throw new TaskError(
    'Missing: CMake 3.20 or later, with Ninja or Make. Install them, or put micromamba, mamba or conda on PATH.',
  );
}

async function withEmscripten(env: NodeJS.ProcessEnv, releases: Releases): Promise<NodeJS.ProcessEnv> {
  if (hasSuitableEmscripten()) return env;
  if (condaCanProvide('emscripten')) {
    const programs = join(await condaPrefix('emscripten'), 'bin');
    return { ...withPrograms(env, programs), EM_BINARYEN_ROOT: await condaPrefix('binaryen') };
  }
  const emsdk = await fetchEmsdk(releases.emsdk);
  return { ...withPrograms(env, join(emsdk, 'upstream/emscripten')), EM_CONFIG: join(emsdk, '.emscripten') };
}

async function jsonPrefix(env: NodeJS.ProcessEnv, releases: Releases): Promise<string> {
  if (env.NLOHMANN_JSON_ROOT) return env.NLOHMANN_JSON_ROOT;
  if (condaCanProvide('json')) return condaPrefix('json');
  return fetchLibrary(releases.json, env, 'Or set NLOHMANN_JSON_ROOT to a folder that has include/nlohmann/json.hpp.');
}

/** Sources rather than a library, because the suite is also built as wasm. */
async function googleTestSources(env: NodeJS.ProcessEnv, releases: Releases): Promise<string> {
  const advice = "Or set GOOGLETEST_SOURCES to GoogleTest's source tree.";
  return (await packagedGoogleTest()) ?? fetchLibrary(releases.googleTest, env, advice);
}

export async function findToolchain(
  platform: Platform,
  withTests: boolean,
  releases = OFFICIAL_RELEASES,
): Promise<Toolchain> {
  const env = await cmakeEnvironment();
  const libraries = [`-DNLOHMANN_JSON_INCLUDE=${join(await jsonPrefix(env, releases), 'include')}`];
  if (withTests) libraries.push(`-DGOOGLETEST_SOURCES=${await googleTestSources(env, releases)}`);
  return { env: platform === 'wasm' ? await withEmscripten(env, releases) : env, libraries };
}
