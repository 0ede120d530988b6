// Holds the manual to the package: its links, the exports that it names, and its tables of options and types.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { root } from '../../tools/setup/shell.ts';
import { docPages, tokensOf } from './manual.mjs';
import { run } from './support.mjs';

const read = (path) => readFileSync(join(root, path), 'utf8');
const fileOf = (entry) => fileURLToPath(import.meta.resolve(entry));
const manual = docPages.map(read).join('\n');

/** As GitHub makes them. */
const anchorsOf = (page) =>
  tokensOf(page)
    .filter((_token, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) => content.toLowerCase().replace(/[^\w -]/g, ''))
    .map((words) => words.replaceAll(' ', '-'));

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test('every link within the repository leads to a file, and to a heading in it', () => {
  const broken = ['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...docPages].flatMap((page) =>
    tokensOf(page)
      .flatMap(({ children }) => children ?? [])
      .map((token) => token.attrGet('href') ?? token.attrGet('src'))
      .filter((link) => link && !URL.canParse(link) && !leadsSomewhere(page, link))
      .map((link) => `${page}: ${link}`),
  );
  assert.deepEqual(broken, []);
});

test('the README links to every page', () => {
  assert.deepEqual(
    docPages.filter((page) => !read('README.md').includes(`](${page}`)),
    [],
  );
});

test('the manual names every entry of the package, and all that it exports', async () => {
  const entries = Object.keys(JSON.parse(read('package.json')).exports)
    .filter((path) => !/\.(wasm|json)$/.test(path))
    .map((path) => `runglass${path.slice(1)}`);
  const entryPoints = entries.filter((entry) => !entry.endsWith('.css')).map(fileOf);
  const { metafile } = await build({ entryPoints, format: 'esm', metafile: true, write: false, outdir: 'unused' });
  const exported = Object.values(metafile.outputs).flatMap((output) => output.exports);
  assert.ok(exported.includes('createSession'));
  const names = [...entries, ...exported];
  assert.deepEqual(
    names.filter((name) => !new RegExp(`\\b${name}\\b`).test(manual)),
    [],
  );
});

/** By the type in the comment above a table, the names in its first column. Tables with the same type add up. */
function namesByType() {
  const tables = new Map();
  for (const [, type, rows] of manual.matchAll(/^<!-- (.+) -->\n(?:\|.*\n){2}((?:\|.*\n)+)/gm)) {
    const cells = rows.match(/^\|[^|]+/gm).join('');
    const names = Array.from(cells.matchAll(/`([\w-]+)[^`]*`/g), ([, name]) => name);
    tables.set(type, [...(tables.get(type) ?? []), ...names]);
  }
  return tables;
}

test("a table of options or fields has exactly its type's members", async () => {
  const tables = [...namesByType()];
  assert.ok(tables.length > 0);
  // The compiler names each member that a table lacks, and each row that the type lacks.
  const checks = tables.map(([type, names]) => {
    const members = Object.fromEntries(names.map((name) => [name, true]));
    return `(${JSON.stringify(members)}) satisfies Record<${type}, true>;`;
  });
  // Inside the project, where `runglass` resolves.
  const folder = join(root, 'build/doc-tables');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'tables.mts'), checks.join('\n'));
  const options = ['--ignoreConfig', '--noEmit', '--strict', '--skipLibCheck', '--module', 'node16'];
  await run(folder, [join(root, 'node_modules/.bin/tsc'), ...options, 'tables.mts']);
});
