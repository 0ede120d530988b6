// Who is measured in the browser, and their production bundles.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { progress, root, run } from '../../setup/shell.ts';
import { choose, type Selection } from '../suite.ts';

export const views = ['dom', 'react', 'element'] as const;
export const chats = ['chat', 'chat-stored'] as const;
const ownAdapters = [
  'floor',
  'streaming-markdown',
  ...views,
  ...chats,
  'rich',
  'nowasm',
  'branded',
  'list300',
  'list3000',
] as const;
/** Their adapters and packages are in peers/. */
export const heavyPeers = ['streamdown', 'react-markdown', 'marked', 'markstream', 'incremark'] as const;

export const chatPeers = ['assistant-ui', 'ai-elements'] as const;
/** These are in peers/ too, and colour code and set formulas. */
const richPeers = ['streamdown-rich', ...chatPeers] as const;

export const contenderNames = [...ownAdapters, ...heavyPeers, ...richPeers];
export type Contender = (typeof contenderNames)[number];

/** Of those `able` to do the work: all in a full run, and otherwise the `usual` ones. */
export function chooseContenders({ who, full }: Selection, able: Contender[], usual: Contender[]): Contender[] {
  return choose(able, who, full ? able : usual);
}

export const bundles = join(root, 'build/bench');
const peers = join(root, 'tools/bench/peers');

export async function installPeers(): Promise<void> {
  const installed = join(peers, 'node_modules/.package-lock.json');
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(join(peers, 'package-lock.json')).mtimeMs)
    return;
  progress("Installing the benchmark's peers");
  await run('npm', ['ci', '--prefix', peers, '--ignore-scripts', '--loglevel=error']);
}

const THEME = `@theme { --color-background: #fff; --color-muted: #f5f5f5; --color-muted-foreground: #737373;
  --color-border: #e5e5e5; --color-primary: #171717; --color-sidebar: #fafafa }`;

/** Compiles the Tailwind utilities that Streamdown names, as an app that uses it would. */
const tailwind: Plugin = {
  name: 'tailwind',
  setup(bundler) {
    bundler.onLoad({ filter: /tailwindcss.index\.css$/ }, async ({ path }) => {
      const { compile } = await import(join(peers, 'node_modules/tailwindcss/dist/lib.mjs'));
      const folder = join(peers, 'node_modules/streamdown/dist');
      const scripts = readdirSync(folder).filter((file) => file.endsWith('.js'));
      const words = scripts.flatMap((file) => readFileSync(join(folder, file), 'utf8').split(/[\s"`]+/));
      return { contents: (await compile(readFileSync(path, 'utf8') + THEME)).build(words), loader: 'css' };
    });
  },
};

/** Writes main.js, and main.css if there are styles, to build/bench/NAME. Gives the files that load at once. */
export async function bundle(name: Contender | 'page'): Promise<string[]> {
  const isHeavy = heavyPeers.some((peer) => peer === name);
  const isPeer = isHeavy || richPeers.some((peer) => peer === name);
  if (isPeer) await installPeers();
  const folder = isPeer ? 'peers' : name === 'page' ? 'browser' : 'browser/adapters';
  const outdir = `build/bench/${name}`;
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: { main: `./tools/bench/${folder}/${name}` },
    outdir,
    bundle: true,
    minify: true,
    splitting: true,
    format: 'esm',
    jsx: 'automatic',
    // Highlighters, math and diagrams: these peers load them lazily, and do not turn them on.
    external: isHeavy ? ['shiki', 'katex', 'mermaid', 'stream-diffs', '@terrastruct/d2', '@antv/infographic'] : [],
    loader: { '.woff2': 'file', '.woff': 'empty', '.ttf': 'empty' },
    plugins: [tailwind],
    metafile: true,
    logLevel: 'error',
  });
  const eager = new Set([`${outdir}/main.js`, `${outdir}/main.css`].filter((path) => path in metafile.outputs));
  for (const path of eager) {
    for (const imported of metafile.outputs[path]?.imports ?? []) {
      if (imported.kind === 'import-statement' && !imported.external) eager.add(imported.path);
    }
  }
  return [...eager].map((path) => join(root, path));
}
