// Runs every example in docs/, but for the guide's, which walkthroughs.test.mjs follows. A script runs in Chromium
// against the scripted backend, or in Node if it is tagged `node` or imports `node:*` or the server kit. It must report
// no error, and print what its `// =>` comments say. A default-exported component is rendered. `file=NAME` saves a fence
// for the later ones of its page.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { after, before, test } from 'node:test';
import { build, transform } from 'esbuild';
import { compile as compileSvelte } from 'svelte/compiler';
import { compileScript, parse as parseVue } from 'vue/compiler-sfc';
import { serveBackend } from '../../tools/backend/serve.ts';
import { launchChromium } from '../../tools/setup/browser.ts';
import { root } from '../../tools/setup/shell.ts';
import { docPages, fencesIn } from './manual.mjs';
import { cleanEnv, run, staticFiles, watchedPage } from './support.mjs';

// Inside the project, where `runglass` and the development packages resolve.
const workspace = join(root, 'build/doc-examples');
const nodeEnv = { ...cleanEnv, NODE_OPTIONS: `--import=${new URL('node-example.mjs', import.meta.url)}` };
let server;
let browser;

before(async () => {
  rmSync(workspace, { recursive: true, force: true });
  const files = staticFiles(root);
  const fallback = (request, response) => {
    request.url = request.url.replace('/node_modules/runglass/', '/');
    files(request, response);
  };
  [server, browser] = await Promise.all([serveBackend({ pace: 0, fallback }), launchChromium()]);
});

after(() => Promise.all([browser?.close(), server?.close()]));

async function inBrowser(t, folder, body, whenLoaded) {
  const hosts = ['chat', 'root', 'app', 'answer'].map((id) => `<div id="${id}"></div>`).join('');
  writeFileSync(join(folder, 'page.html'), `<!doctype html><meta charset="utf-8">${hosts}${body}`);
  const { page, errors } = await watchedPage(t, browser);
  const printed = [];
  page.on('console', (message) => printed.push(message.text()));
  await page.route(
    (url) => url.origin !== server.url,
    (route) => route.abort(),
  );
  await page.goto(`${server.url}/${relative(root, folder)}/page.html`);
  await whenLoaded(page);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  assert.deepEqual(errors, []);
  return printed.join('\n');
}

const RENDER_DEFAULT_EXPORT = `import { createElement } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
const { default: Example } = await import('./example');
if (Example) flushSync(() => createRoot(document.querySelector('#root')).render(createElement(Example)));`;

async function runScript(t, { language, flags, code }, folder) {
  if (flags.includes('node') || /from '(node:|runglass\/server)/.test(code)) {
    writeFileSync(join(folder, 'example.mjs'), (await transform(code, { loader: language, jsx: 'automatic' })).code);
    return run(folder, [process.execPath, 'example.mjs'], nodeEnv);
  }
  const example = `./example.${language}`;
  writeFileSync(join(folder, example), code);
  const contents = language.endsWith('x')
    ? RENDER_DEFAULT_EXPORT.replace('./example', example)
    : `await import('${example}');`;
  const options = { bundle: true, splitting: true, format: 'esm', jsx: 'automatic', loader: { '.wasm': 'file' } };
  await build({ ...options, stdin: { contents, resolveDir: folder }, outdir: folder, logLevel: 'silent' });
  return inBrowser(t, folder, '', (page) => page.evaluate("import('./stdin.js').then(() => {})"));
}

/** By fence: what compiles a component to a module, and what mounts that. */
const frameworks = {
  vue: {
    compile: (code) => compileScript(parseVue(code).descriptor, { id: 'example', inlineTemplate: true }).content,
    mount: "import { createApp } from 'vue'; createApp(Example).mount('#root');",
  },
  svelte: {
    compile: (code) => compileSvelte(code, {}).js.code,
    mount: "import { mount } from 'svelte'; mount(Example, { target: document.querySelector('#root') });",
  },
};

/** A recipe must carry a conversation, and show the run's status in its own markup. */
async function runComponent(t, { language, code }, folder) {
  const { compile, mount } = frameworks[language];
  writeFileSync(join(folder, 'component.js'), compile(code));
  const stdin = { contents: `import Example from './component.js'; ${mount}`, resolveDir: folder };
  await build({ stdin, bundle: true, format: 'esm', outdir: folder, logLevel: 'silent' });
  return inBrowser(t, folder, '<script type="module" src="stdin.js"></script>', async (page) => {
    await page.getByRole('textbox', { name: 'Message' }).fill('What is left to do before the launch?');
    await page.keyboard.press('Enter');
    await page.getByText('Status: done').waitFor();
    assert.equal(await page.locator('.rg-assistant').count(), 1);
  });
}

const runHtml = (t, { code }, folder) =>
  inBrowser(t, folder, code, (page) => page.waitForFunction(`!document.querySelector(':not(:defined)')`));

const COMMAND = /^npx runglass\b/;

async function runCommands(_t, { code }, folder) {
  const cli = `'${process.execPath}' '${join(root, 'dist/cli.js')}'`;
  for (const line of code.split('\n').filter((line) => COMMAND.test(line))) {
    await run(folder, ['sh', '-c', line.replace(COMMAND, cli)], nodeEnv);
  }
}

/** A GoogleTest holds the tables to the core. */
function checkArrows(_t, { code }) {
  const tables = readFileSync(join(root, 'docs/architecture.md'), 'utf8');
  for (const line of code.trim().split('\n').slice(1)) {
    const [from, , to, trigger] = line.trim().split(/:? /);
    assert.match(tables, new RegExp(`^\\| \`${trigger}\` \\|[^|]* ${from}\\b[^|]*\\| ${to} \\|$`, 'm'), line);
  }
}

const runners = {
  js: runScript,
  jsx: runScript,
  ts: runScript,
  tsx: runScript,
  html: runHtml,
  vue: runComponent,
  svelte: runComponent,
  sh: runCommands,
  mermaid: checkArrows,
  json: (_t, { code }) => void JSON.parse(code),
  css: async (_t, { code }) => assert.deepEqual((await transform(code, { loader: 'css' })).warnings, []),
};
const NOT_CODE = ['text', 'jsonl', 'csv', 'markdown', 'diff', 'http'];

/** `not-run` marks code that needs a tool or a package that the checkout lacks. */
const examplesIn = (page) =>
  fencesIn(page).filter(
    ({ language, flags, file }) => file || !(NOT_CODE.includes(language) || flags.includes('not-run')),
  );

for (const page of docPages.filter((path) => path !== 'docs/guide.md')) {
  const folder = join(workspace, basename(page, '.md'));
  for (const example of examplesIn(page)) {
    const { language, code, line, file } = example;
    test(`${page}:${line}`, { timeout: 120_000 }, async (t) => {
      mkdirSync(folder, { recursive: true });
      if (file) writeFileSync(join(folder, file), code);
      else assert.ok(language in runners, `Nothing runs a fence tagged "${language}".`);
      const printed = (await runners[language]?.(t, example, folder)) ?? '';
      for (const [, expected] of code.matchAll(/; \/\/ => (.+)/g)) {
        assert.ok(printed.split('\n').includes(expected), `Expected the line ${expected}\nbut it printed:\n${printed}`);
      }
    });
  }
}
