// The built package's entries: what they export, what they cost, and what importing them does.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import react from 'react';
import { textStreams } from '../../tools/bench/streams.ts';
import { kilobytesOf, minifiedBundle, pages } from '../../tools/bench/suites/sizes.ts';
import { pack } from '../../tools/build/pack.ts';
import { root } from '../../tools/setup/shell.ts';
import { PROTOCOLS } from '../../web/session/options.ts';
import packed from '../../web/wasm/generated/runglass-packed.js';
import { unpack } from '../../web/wasm/unpack.ts';
import { run } from './support.mjs';

const manifest = JSON.parse(readFileSync(join(root, 'package.json')));
// The reviewer's page is built for the command to serve, and is no API.
const files = readdirSync(join(root, 'web/entries')).filter((file) => !file.startsWith('review.'));
const subpaths = files.map((file) => `./${file}`.replace(/(\/index)?\.ts$/, ''));
const scripts = subpaths.filter((path) => !path.endsWith('.css')).map((path) => path.replace('.', 'runglass'));
const wasm = readFileSync(join(root, 'dist/runglass.wasm'));

// Node's own fetch compiles wasm too, but not by this constructor.
const BAN_WASM = 'WebAssembly.Instance = undefined;';

/** A process of its own, since the first core to load stays. */
const printedBy = (code) => run(root, [process.execPath, '--input-type=module', '-e', code]);

test('package.json exports each entry, and nothing else', () => {
  const assets = ['./package.json', './runglass.wasm', './wasm/*.wasm'];
  assert.deepEqual(Object.keys(manifest.exports).sort(), [...subpaths, ...assets].sort());
});

test('every package that the built files import is an optional peer', async () => {
  const options = { bundle: true, packages: 'external', format: 'esm', outdir: '/', write: false, metafile: true };
  const { metafile } = await build({ ...options, entryPoints: [join(root, 'dist/*.js')] });
  const imported = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  const names = imported.filter((path) => !path.startsWith('node:')).map((path) => path.match(/^(@[^/]+\/)?[^/]+/)[0]);
  assert.deepEqual([...new Set(names)].sort(), Object.keys(manifest.peerDependencies));
  assert.ok(names.every((name) => manifest.peerDependenciesMeta[name].optional));
});

test('ESM and CommonJS export the same names, and what imports React is marked as client code', async () => {
  const require = createRequire(import.meta.url);
  for (const entry of scripts) {
    const source = await minifiedBundle({ [entry]: '*' }, Object.keys(manifest.peerDependencies));
    const path = require.resolve(entry);
    for (const file of [path, path.replace('/cjs/', '/')]) {
      assert.equal(readFileSync(file, 'utf8').includes('"use client";'), source.includes('from"react"'), file);
    }
    // `ai` and assistant-ui are ES modules alone, which `require` loads only in later versions of Node.
    if (/from"(ai|@assistant-ui)/.test(source)) continue;
    assert.deepEqual(Object.keys(require(entry)).sort(), Object.keys(await import(entry)), entry);
  }
});

test('importing needs nothing but the language, and sets no global', async () => {
  for (const entry of scripts) {
    const { outputFiles } = await build({
      stdin: { contents: `export * from '${entry}';`, resolveDir: root },
      external: Object.keys(manifest.peerDependencies),
      ...{ bundle: true, format: 'cjs', write: false, logOverride: { 'empty-import-meta': 'silent' } },
    });
    const globals = { module: {}, require: (name) => (name === 'react' ? react : {}), WebAssembly: undefined };
    runInNewContext(`(() => { ${outputFiles[0].text} })()`, globals, entry);
    assert.deepEqual(Object.keys(globals), ['module', 'require', 'WebAssembly'], entry);
  }
});

for (const [name, page] of Object.entries(pages).filter(([, { kilobytesMax }]) => kilobytesMax)) {
  test(`${name}: at most ${page.kilobytesMax} kB`, async () => {
    const kilobytes = await kilobytesOf(page);
    assert.ok(kilobytes <= page.kilobytesMax, `${kilobytes} kB`);
  });
}

test('only what must work alone brings the inlined wasm', async () => {
  const hasWasm = async (imports) => (await minifiedBundle(imports)).includes(packed.slice(0, 200));
  const views = { 'runglass/dom': '{ mountChat, mountThread }', 'runglass/react': '{ Chat, Thread, useSelector }' };
  assert.equal(await hasWasm({ 'runglass/slim': '*', ...views }), false);
  assert.equal(await hasWasm({ 'runglass/nowasm': '*', ...views }), false);
  assert.equal(await hasWasm({ 'runglass/dom': '{ mountMarkdown }' }), true);
  assert.equal(await hasWasm({ 'runglass/react': '{ Markdown }' }), true);
});

test('packed bytes come back whole, from text that no charset, quote or script tag can disturb', () => {
  const text = pack(wasm);
  assert.ok(wasm.equals(unpack(text)));
  assert.doesNotMatch(text, /[^ -~]|["'`$<\\]/);
});

test('every build of the core gives the same conversation', async () => {
  const play = (entry, prepare = '') =>
    printedBy(`import { readFileSync } from 'node:fs';
      import { bundledScripts, createScriptedBackend } from 'runglass/testing';
      import * as api from '${entry}';
      ${prepare}
      for (const { name } of bundledScripts) {
        const session = api.createSession(createScriptedBackend({ pace: 0 }).sessionOptions());
        await session.send(name);
        const { parts } = session.getSnapshot().messages[1];
        console.log(JSON.stringify(parts.map((part) => part.text ? api.renderMarkdown(part.text) : [part.status, part.input, part.output])));
        session.dispose();
      }`);
  const [inlined, ...others] = await Promise.all([
    play('runglass'),
    play('runglass/slim', "api.init(readFileSync('dist/runglass.wasm'));"),
    play('runglass/slim', "api.init(await WebAssembly.compile(readFileSync('dist/runglass.wasm')));"),
    play('runglass/nowasm', BAN_WASM),
    play('runglass', `await import('runglass/nowasm'); ${BAN_WASM}`),
  ]);
  assert.match(inlined, /<h2>Launch summary/);
  for (const other of others) assert.equal(other, inlined);
});

for (const protocol of PROTOCOLS) {
  test(`${protocol}.wasm speaks its protocol, and names what it leaves out`, async () => {
    const printed = await printedBy(`import { readFileSync } from 'node:fs';
      import { createSession, init, renderMarkdown } from 'runglass/slim';
      import { createThreads } from 'runglass/threads';
      init(readFileSync(new URL(import.meta.resolve('runglass/wasm/${protocol}.wasm'))));
      const fetch = async () => new Response(${JSON.stringify(textStreams[protocol](['**Hel', 'lo**']).join(''))});
      const session = createSession({ protocol: '${protocol}', url: '/chat', fetch });
      await session.send('Question');
      const { run, messages } = session.getSnapshot();
      session.dispose();
      const refusal = (make) => { try { make(); } catch (error) { return error.message; } };
      console.log(JSON.stringify([
        run.status,
        renderMarkdown(messages[1].parts[0].text),
        refusal(() => createSession({ protocol: '${PROTOCOLS.find((other) => other !== protocol)}', url: '/chat' })),
        refusal(() => createThreads({ session: { protocol: '${protocol}', url: '/chat' } })),
      ]));`);
    const [status, html, otherProtocol, threads] = JSON.parse(printed);
    assert.deepEqual([status, html], ['done', '<p><strong>Hello</strong></p>\n']);
    assert.match(otherProtocol, new RegExp(`This build has ${protocol}\\.$`));
    assert.match(threads, /keeps no threads.*runglass\.wasm/);
  });
}

test('/slim names each way to get its wasm wrong', async () => {
  const { init } = await import('runglass/slim');
  await assert.rejects(printedBy("(await import('runglass/slim')).createReducer()"), /call init\(wasm\) first/);
  assert.throws(() => init('/runglass.wasm'), /bytes or a WebAssembly.Module, but got: String/);
  assert.throws(() => init(Promise.resolve(wasm)), /but got: Promise/);
  assert.throws(() => init(Buffer.from('<!doctype html>')), /not an error page/);
  assert.throws(() => init(Buffer.concat([wasm.subarray(0, -1), Buffer.from('x')])), /another version/);
});
