// The packed build, installed in a project that has no C++ toolchain. git.test.mjs covers packing a fresh clone.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { serveBackend } from '../../tools/backend/serve.ts';
import { launchChromium } from '../../tools/setup/browser.ts';
import { findProgram, root } from '../../tools/setup/shell.ts';
import { cleanEnv, run, serve, staticFiles, temporaryFolder, watchedPage } from './support.mjs';

const STRICT_CSP = "default-src 'self'; img-src 'self' data:; require-trusted-types-for 'script'; script-src 'self'";
const ANSWER = `A **streamed** answer ${'that goes on and on '.repeat(40)}to its end.`;

const folder = temporaryFolder();
const project = join(folder, 'consumer');
const env = { ...cleanEnv, PATH: join(folder, 'bin'), NEXT_TELEMETRY_DISABLED: '1', NO_COLOR: '1' };
const bin = (name, owner = project) => join(owner, 'node_modules/.bin', name);
const npm = (...args) => run(project, ['npm', ...args, '--no-audit', '--no-fund', '--prefer-offline'], env);
const node = (...args) => run(project, ['node', ...args], env);
let tarball;
let server;
let browser;

async function pack() {
  const packed = await run(root, ['npm', 'pack', '--json', '--ignore-scripts', '--pack-destination', folder]);
  return join(folder, JSON.parse(packed)[0].filename);
}

before(async () => {
  mkdirSync(env.PATH);
  for (const program of ['node', 'npm', 'sh']) symlinkSync(findProgram(program), join(env.PATH, program));
  cpSync(join(root, 'tests/package/consumer'), project, { recursive: true });
  [tarball] = await Promise.all([pack(), npm('ci')]);
  await npm('install', tarball);

  const scripts = [{ name: 'long', title: 'Long', prompt: 'long', steps: [{ text: ANSWER }] }];
  server = await serveBackend({ pace: 0, scripts, fallback: staticFiles(project) });
  env.CHAT_URL = env.VITE_CHAT_URL = `${server.url}/api/chat`;
  browser = await launchChromium();
});

after(() => Promise.all([browser?.close(), server?.close()]));

/** Sends a message, sees Markdown stream in, presses Stop, and checks that both ends stopped. */
async function streamAndStop(t, url) {
  const { backend } = server;
  const { page, errors } = await watchedPage(t, browser);
  const requested = [];
  page.on('request', (request) => requested.push(new URL(request.url()).pathname));
  t.after(() => backend.release());
  await page.goto(url);

  const earlierLines = backend.log.length;
  void backend.hold(20);
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill('long');
  await page.keyboard.press('Enter');
  await page.locator('strong', { hasText: 'streamed' }).waitFor();
  await page.getByRole('button', { name: 'Stop', exact: true }).click();
  await page.getByText('Interrupted', { exact: true }).waitFor();
  await backend.idle();

  assert.match(backend.log.slice(earlierLines).join('\n'), /cancelled at event/);
  assert.equal(await page.getByText('to its end').count(), 0);
  assert.notEqual(await page.locator('.rg-chat').evaluate((chat) => getComputedStyle(chat).display), 'block', 'styles');
  assert.deepEqual(errors, []);
  return { page, requested };
}

const staticPage = (name, query) => `${server.url}/pages/${name}.html?${new URLSearchParams(query)}`;

test('publint and Are the Types Wrong find nothing', async () => {
  assert.match(await run(project, [bin('publint', root), 'run', tarball, '--strict']), /All good/);
  assert.match(await run(project, [bin('attw', root), tarball]), /No problems found/);
});

test('the types hold for ES modules and CommonJS', async () => {
  cpSync(join(project, 'runners/types.mts'), join(project, 'runners/types.cts'));
  const options = ['--noEmit', '--strict', '--module', 'node16', '--lib', 'es2022,dom'];
  await run(project, [bin('tsc', root), ...options, 'runners/types.mts', 'runners/types.cts']);
});

for (const load of ['require', 'await import']) {
  test(`Node runs a session through ${load}`, async () => {
    const code = `(async () => {
      const session = (${load}('runglass')).createSession({ url: process.env.CHAT_URL });
      await session.send('long');
      console.log(session.getSnapshot().messages[1].parts[0].text);
    })()`;
    assert.equal((await node('--disallow-code-generation-from-strings', '-e', code)).trim(), ANSWER);
  });
}

test('the command is installed', async () => {
  const { version } = JSON.parse(readFileSync(join(root, 'package.json')));
  assert.ok((await run(project, [bin('runglass'), '--version'], env)).includes(version));
});

test('Jest with jsdom', () => node(bin('jest'), 'runners/jest', '--cacheDirectory', join(folder, 'jest')));

test('Vitest', () => node(bin('vitest'), 'run', 'runners/vitest'));

test('a bare page needs one script', async (t) => {
  const { requested } = await streamAndStop(t, staticPage('element'));
  assert.deepEqual(requested, ['/pages/element.html', '/node_modules/runglass/dist/element.js', '/api/chat']);
});

test('a strict CSP that allows wasm', async (t) => {
  await streamAndStop(t, staticPage('element', { csp: `${STRICT_CSP} 'wasm-unsafe-eval'` }));
});

test('a strict CSP that forbids wasm runs /nowasm', async (t) => {
  await streamAndStop(t, staticPage('modules', { csp: STRICT_CSP, entry: 'nowasm' }));
});

test('a strict CSP that forbids wasm is named in the error, with both fixes', async (t) => {
  const { page } = await watchedPage(t, browser);
  const failure = page.waitForEvent('pageerror');
  await page.goto(staticPage('modules', { csp: STRICT_CSP, entry: 'index' }));
  assert.match((await failure).message, /Content Security Policy.*'wasm-unsafe-eval'.*'runglass\/nowasm'/);
});

test('Next.js, App Router, production build', async (t) => {
  const app = join(project, 'next');
  await run(app, [bin('next'), 'build'], env);
  const url = await serve(t, app, [bin('next'), 'start', '--hostname', '127.0.0.1', '--port', '0'], env);
  await streamAndStop(t, url);
  const html = await (await fetch(url)).text();
  assert.match(html, /<h1[^>]*>Rendered on the server/);
  assert.match(html, /data-html="[^"]*&lt;em&gt;server/);
});

for (const major of [19, 18]) {
  test(`Vite with React ${major}`, async (t) => {
    if (major === 18) await npm('install', 'react@18.3.1', 'react-dom@18.3.1');
    const app = join(project, 'vite');
    await run(app, [bin('vite'), 'build'], env);
    for (const command of ['dev', 'preview']) {
      await t.test(command, async (t) => {
        const url = await serve(t, app, [bin('vite'), command, '--host', '127.0.0.1'], env);
        const { page } = await streamAndStop(t, url);
        assert.ok((await page.title()).startsWith(`React ${major}.`));
        // A minifier may rewrite the theme's colours into something that has no value.
        const color = await page.locator('.rg-chat').evaluate((chat) => getComputedStyle(chat).color);
        assert.equal(color, 'rgb(28, 29, 34)');
        if (major === 19) await streamAndStop(t, `${url}/slim.html`);
      });
    }
  });
}
