// Serves each folder of web/examples at /NAME/, with the notes assistant at /. A page is bundled when first asked for.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { extname, join, relative } from 'node:path';
import { build } from 'esbuild';
import { root } from '../setup/shell.ts';
import { tailwind } from './tailwind.ts';

const folder = join(root, 'web/examples');
const HOME = 'notes';

const mediaTypes: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.wasm': 'application/wasm',
};

const exampleNames = (): string[] => readdirSync(folder).filter((name) => existsSync(join(folder, name, 'index.html')));

/** The example's index.html, and what its main.* bundles to, by file name. */
async function bundle(name: string): Promise<Map<string, Uint8Array>> {
  const outdir = join(folder, name);
  const { outputFiles } = await build({
    entryPoints: readdirSync(outdir).flatMap((file) => (file.startsWith('main.') ? join(outdir, file) : [])),
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    loader: { '.wasm': 'file' },
    plugins: [tailwind],
    // package.json lists the library's side effects alone, and the menu of examples is one too.
    ignoreAnnotations: true,
    allowOverwrite: true,
    write: false,
    logLevel: 'error',
  });
  const files = new Map(outputFiles.map((file) => [relative(outdir, file.path), file.contents]));
  return files.set('index.html', readFileSync(join(outdir, 'index.html')));
}

export function serveExamples(): RequestListener {
  const bundles = new Map<string, ReturnType<typeof bundle>>();
  return async (request, response) => {
    const [, path = '', query = ''] = /^\/([^?]*)(.*)$/.exec(request.url ?? '') ?? [];
    const [first = '', ...rest] = path.split('/');
    // The notes assistant has one address, so that the menu knows it.
    if (first === HOME || first === 'threads') return void response.writeHead(302, { location: `/${query}` }).end();
    const isNamed = exampleNames().includes(first);
    if (isNamed && rest.length === 0) return void response.writeHead(302, { location: `/${first}/${query}` }).end();

    const name = isNamed ? first : HOME;
    const file = (isNamed ? rest.join('/') : path) || 'index.html';
    if (!bundles.has(name)) bundles.set(name, bundle(name));
    try {
      const body = (await bundles.get(name))?.get(file);
      response.writeHead(body ? 200 : 404, { 'content-type': (body && mediaTypes[extname(file)]) ?? 'text/plain' });
      response.end(body ?? 'Not found\n');
    } catch (error) {
      response.writeHead(500, { 'content-type': 'text/plain' }).end(String(error));
    }
  };
}
