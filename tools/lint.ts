// npm run lint [-- CHECK...] [FILE...]: `format`, `biome`, `layers`, `python`, `types` and `tidy`.
// `--fix` rewrites the formatting.
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { buildWasm } from './build/cpp.ts';
import { buildPackage } from './build/package.ts';
import { layerFaults, readSources } from './checks/layers.ts';
import { condaPrefix } from './setup/conda.ts';
import { pythonTool } from './setup/python.ts';
import { main, outputOf, progress, root, run, TaskError } from './setup/shell.ts';
import { compilerPath } from './setup/system.ts';
import { findToolchain } from './setup/toolchain.ts';

const args = process.argv.slice(2);
const fix = args.includes('--fix');
const isCpp = (path: string) => /\.[ch]pp$/.test(path);
const tracked = outputOf('git', ['ls-files', '--cached', '--others', '--exclude-standard'])?.split('\n') ?? [];
const cppFiles = (args.some(isCpp) ? args : tracked).filter((path) => isCpp(path) && existsSync(join(root, path)));

const clangTool = async (name: string) => join(await condaPrefix('lint'), 'bin', name);

async function tidy(): Promise<void> {
  // This folder is never built. It only says how each file is compiled, less the headers that GCC would precompile.
  const { env, libraries } = await findToolchain('native', true);
  const settings = [`-DCMAKE_CXX_COMPILER=${await compilerPath()}`, '-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON'];
  await run('cmake', ['-B', 'build/tidy', ...settings, ...libraries], { env, quiet: true });
  const wasmEnv = (await findToolchain('wasm', false)).env;
  // The bindings include Emscripten's headers, so they are read as wasm code.
  const wasmFlags = outputOf('em++', ['--cflags'], wasmEnv)?.trim().split(/\s+/) ?? [];
  const program = await clangTool('clang-tidy');
  const queue = cppFiles.filter((path) => path.endsWith('.cpp'));
  const findings: string[] = [];
  const worker = async () => {
    for (let file = queue.pop(); file; file = queue.pop()) {
      const flags = file.startsWith('wasm/')
        ? ['--', ...wasmFlags, '-std=c++20', '-Icore', '-w']
        : ['-p', 'build/tidy'];
      await run(program, ['--quiet', file, ...flags], { quiet: true }).catch((error) => findings.push(error.message));
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
  if (findings.length > 0) throw new TaskError(findings.join('\n'));
}

const checks: Record<string, () => Promise<void>> = {
  format: async () =>
    run(await clangTool('clang-format'), [...(fix ? ['-i'] : ['--dry-run', '--Werror']), ...cppFiles]),
  biome: () => run('biome', ['check', '--error-on-warnings', ...(fix ? ['--write'] : [])]),
  layers: async () => {
    const faults = layerFaults(readSources(join(root, 'core')));
    if (faults.length > 0) throw new TaskError(faults.join('\n'));
  },
  python: async () => {
    const ruff = await pythonTool('ruff');
    await run(ruff, ['check', '--no-cache', ...(fix ? ['--fix'] : [])]);
    await run(ruff, ['format', '--no-cache', ...(fix ? [] : ['--check'])]);
    const settings = ['--config-file', 'python/pyproject.toml', '--cache-dir', 'build/mypy'];
    await run(await pythonTool('mypy'), [...settings, 'python/runglass_guard']);
  },
  types: async () => {
    // The examples import the package by its name.
    await buildWasm();
    await buildPackage();
    await run('tsc', ['-p', '.']);
  },
  tidy,
};

await main(async () => {
  const named = args.filter((arg) => arg in checks);
  for (const name of named.length > 0 ? named : Object.keys(checks)) {
    progress(`Checking: ${name}`);
    await checks[name]?.();
  }
});
