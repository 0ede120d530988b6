// Fetches pinned releases into the cache.
import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { cacheFolder, installOnce } from './cache.ts';
import type { Archive, Emsdk, Library } from './releases.ts';
import { progress, run, TaskError } from './shell.ts';

async function bytesAt(url: string): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Nothing is written unless its checksum is right. `advice` tells the user how to do without the download. */
async function download({ url, sha256 }: Archive, file: string, advice: string): Promise<void> {
  progress(`Downloading ${url} (first run only)`);
  const bytes = await bytesAt(url).catch((error) => {
    throw new TaskError(`Cannot download ${url}: ${(error.cause ?? error).message}.\n${advice}`);
  });
  const found = createHash('sha256').update(bytes).digest('hex');
  if (found !== sha256) throw new TaskError(`${url} has the SHA-256 ${found}, and should have ${sha256}.\n${advice}`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, bytes);
}

/** Gives the library's source tree. CMake unpacks it, as a machine's own `tar` may lack xz. */
export async function fetchLibrary(library: Library, env: NodeJS.ProcessEnv, advice: string): Promise<string> {
  const folder = cacheFolder(`${library.folder}-source`, library.sha256);
  await installOnce(folder, async () => {
    const file = join(folder, basename(library.url));
    await download(library, file, advice);
    await run('cmake', ['-E', 'tar', 'xf', file], { env, cwd: folder, quiet: true });
    rmSync(file);
  });
  return join(folder, library.folder);
}

/** Gives the folder of an activated emsdk. It changes nothing outside that folder. */
export function fetchEmsdk({ version, repository, commit, build, compilers }: Emsdk): Promise<string> {
  const folder = cacheFolder('emsdk', commit);
  return installOnce(folder, async () => {
    const advice = `Or put Emscripten ${version} or later on PATH, or micromamba, mamba or conda.`;
    const machine = `${process.platform}-${process.arch}`;
    const compiler = compilers[machine];
    if (!compiler) throw new TaskError(`Set-up has no emsdk for ${machine}. On Windows, use WSL.\n${advice}`);

    progress(`Installing emsdk ${version} into ${folder} (first run only)`);
    mkdirSync(folder, { recursive: true });
    const git = (...args: string[]) => run('git', args, { cwd: folder, quiet: true });
    await git('init');
    await git('fetch', '--depth=1', repository, commit).catch((error) => {
      throw new TaskError(`${error.message}\n${advice}`);
    });
    await git('checkout', commit);

    // emsdk checks nothing that it downloads. Told to keep its downloads, it takes an archive that is already there.
    const downloads = join(folder, 'downloads');
    await download(compiler, join(downloads, `${build}-${basename(compiler.url)}`), advice);
    const options = { cwd: folder, env: { ...process.env, EMSDK_KEEP_DOWNLOADS: '1' } };
    await run(join(folder, 'emsdk'), ['install', version], options);
    await run(join(folder, 'emsdk'), ['activate', version], { ...options, quiet: true });
    rmSync(downloads, { recursive: true });
  });
}
