// Bundles web/ into dist/: each file in web/entries as an ES module and as CommonJS, with types, and the command.
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { progress, root, run } from '../setup/shell.ts';

const dist = join(root, 'dist');
const entries = readdirSync(join(root, 'web/entries'));

const common = {
  absWorkingDir: root,
  bundle: true,
  format: 'esm',
  platform: 'neutral',
  packages: 'external',
  external: ['node:*'],
  target: 'es2022',
  logLevel: 'warning',
} satisfies BuildOptions;

/** Entries share chunks, so that a page has one core. Gives the paths of the scripts. */
async function buildModules(): Promise<string[]> {
  const { outputFiles } = await build({
    ...common,
    entryPoints: entries.map((file) => ({ in: `web/entries/${file}`, out: moduleName(parse(file).name) })),
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    splitting: true,
    write: false,
  });
  mkdirSync(join(dist, 'chunks'), { recursive: true });
  // No chunk has side effects, so its bare import would only load it for nothing, and make bundlers warn.
  for (const { path, text } of outputFiles) writeFileSync(path, text.replace(/^import "\.\/[\w/-]+\.js";\n/gm, ''));
  return outputFiles.map(({ path }) => path).filter((path) => path.endsWith('.js'));
}

/** dist/element.js is the whole element in one file. Bundlers get the one that shares chunks. */
const moduleName = (entry: string) => (entry === 'element' ? 'element-shared' : entry);

/** File for file, since a CommonJS bundle cannot share chunks. */
async function buildCommonJs(modules: string[]): Promise<void> {
  // With no `import.meta` the highlighter finds no worker, and works in the page.
  const logOverride = { 'empty-import-meta': 'silent' } as const;
  await build({
    absWorkingDir: root,
    entryPoints: modules,
    outdir: 'dist/cjs',
    format: 'cjs',
    platform: 'node',
    logOverride,
  });
  writeFileSync(join(dist, 'cjs/package.json'), '{ "type": "commonjs" }\n');
}

/** Each format needs its own copy, as a declaration's folder decides whether it describes CommonJS. */
async function buildTypes(): Promise<void> {
  await run('tsc', ['-p', 'web']);
  mkdirSync(join(dist, 'cjs'), { recursive: true });
  cpSync(join(dist, 'types'), join(dist, 'cjs/types'), { recursive: true });
  for (const folder of [dist, join(dist, 'cjs')]) {
    // For the stylesheets and the wasm file, whose imports TypeScript would otherwise refuse.
    writeFileSync(join(folder, 'asset.d.ts'), 'export {};\n');
    for (const { name } of entries.map((file) => parse(file)).filter(({ ext }) => ext === '.ts')) {
      for (const file of new Set([name, moduleName(name)])) {
        writeFileSync(join(folder, `${file}.d.ts`), `export * from './types/entries/${name}.js';\n`);
      }
    }
  }
}

/** What the command needs is bundled, so that the package has no dependency. A store's driver is an optional peer. */
async function buildCommand(): Promise<void> {
  await build({
    ...{ ...common, platform: 'node', packages: 'bundle', external: ['pg', 'redis'] },
    ...{ entryPoints: { cli: 'tools/cli/main.ts' }, outdir: 'dist', chunkNames: 'cli/[name]-[hash]', splitting: true },
  });
  cpSync(join(root, 'node_modules/@agentclientprotocol/sdk/LICENSE'), join(dist, 'cli/LICENSE-acp-sdk'));
}

/** The pages that the command serves. They load the entries from beside them, and so hold no second core. */
async function buildPages(): Promise<void> {
  const beside: Plugin = {
    name: 'entries',
    setup: (plugin) =>
      plugin.onResolve({ filter: /\/entries\// }, ({ path }) => ({
        path: `../${parse(path).name}.js`,
        external: true,
      })),
  };
  await build({
    ...common,
    entryPoints: ['web/pages/*.ts', 'web/pages/*.css'],
    outdir: 'dist/pages',
    plugins: [beside],
  });
}

export async function buildPackage(): Promise<void> {
  progress('Bundling the package');
  rmSync(dist, { recursive: true, force: true });
  const single = (source: string, outfile: string, options: BuildOptions) =>
    build({ ...common, entryPoints: [source], outfile, ...options });
  await Promise.all([
    buildModules().then(buildCommonJs),
    buildTypes(),
    single('web/entries/element.ts', 'dist/element.js', { minify: true }),
    single('web/views/markdown/extras/highlight/highlight-worker.ts', 'dist/highlight-worker.js', {}),
    buildCommand(),
    buildPages(),
  ]);
  cpSync(join(root, 'web/wasm/generated/runglass.wasm'), join(dist, 'runglass.wasm'));
}
