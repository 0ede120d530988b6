// What a page downloads: minified, then gzipped.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { PROTOCOLS } from '../../../web/session/options.ts';
import { root } from '../../setup/shell.ts';
import { bundle, chooseContenders, heavyPeers } from '../browser/contenders.ts';
import { goal, printTable, type Selection } from '../suite.ts';

interface Page {
  /** By entry, as in an import statement. */
  imports: Record<string, string>;
  /** What it loads besides its bundle. */
  files?: string[];
  /** What CI holds it to. */
  kilobytesMax?: number;
}

const thread = { 'runglass/dom': '{ mountThread }' };
const slim = { 'runglass/slim': '{ createSession, init }', ...thread };

export const pages: Record<string, Page> = {
  'Session and thread view': { imports: { runglass: '{ createSession }', ...thread }, kilobytesMax: 200 },
  ...Object.fromEntries(
    PROTOCOLS.map((protocol) => [
      `The same on /slim, with ${protocol}.wasm`,
      { imports: slim, files: [`dist/wasm/${protocol}.wasm`] },
    ]),
  ),
  'The same on /slim, with runglass.wasm': { imports: slim, files: ['dist/runglass.wasm'] },
  'The same on /nowasm': { imports: { 'runglass/nowasm': '{ createSession }', ...thread } },
  'Session and whole chat': { imports: { runglass: '{ createSession }', 'runglass/dom': '{ mountChat }' } },
  'useSession and <Chat>, without React': { imports: { 'runglass/react': '{ useSession, Chat }' } },
  'The element, with its styles': { imports: {}, files: ['dist/element.js'] },
  'Markdown alone': { imports: { 'runglass/dom': '{ mountMarkdown }' } },
  'The wasm file': { imports: {}, files: ['dist/runglass.wasm'] },
  'The styles': { imports: {}, files: ['dist/styles.css'] },
};

const gzipped = (contents: (string | Buffer)[]) =>
  contents.reduce((sum, content) => sum + gzipSync(content, { level: 9 }).length, 0) / 1000;

export async function minifiedBundle(imports: Page['imports'], external = ['react', 'react-dom']): Promise<string> {
  const contents = Object.entries(imports).map(([entry, names]) => `export ${names} from '${entry}';`);
  const { outputFiles } = await build({
    stdin: { contents: contents.join('\n'), resolveDir: root },
    bundle: true,
    minify: true,
    format: 'esm',
    external,
    write: false,
    logLevel: 'error',
  });
  return outputFiles[0]?.text ?? '';
}

export async function kilobytesOf({ imports, files = [] }: Page): Promise<number> {
  return gzipped([await minifiedBundle(imports), ...files.map((file) => readFileSync(join(root, file)))]);
}

export async function sizes(selection: Selection): Promise<void> {
  const rows = [];
  for (const [name, page] of Object.entries(pages)) {
    const kB = await kilobytesOf(page);
    rows.push({ Page: name, kB });
    if (page.kilobytesMax) goal(`${name}, kB`, kB, 'at most', page.kilobytesMax);
  }
  for (const who of chooseContenders(selection, ['streaming-markdown', 'dom', 'react', ...heavyPeers], [])) {
    const files = (await bundle(who)).map((path) => readFileSync(path));
    rows.push({ Page: `The benchmark's ${who} page, with its styles and any React`, kB: gzipped(files) });
  }
  printTable('Sizes', rows);
}
