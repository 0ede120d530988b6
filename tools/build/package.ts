// Bundles web/ into dist/: one entry for each file in web/entries.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { progress, root, run } from '../setup/shell.ts';

export async function buildPackage(): Promise<void> {
  progress('Bundling the package');
  rmSync(join(root, 'dist'), { recursive: true, force: true });
  await build({
    absWorkingDir: root,
    entryPoints: readdirSync(join(root, 'web/entries')).map((file) => `web/entries/${file}`),
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'neutral',
    packages: 'external',
    external: ['node:*'],
    target: 'es2022',
    logLevel: 'warning',
  });
  await run('tsc', ['-p', 'web']);
}
