// Follows the README's quick start and the guide as a reader does: it saves each file, runs each command, and uses the
// app in Chromium.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, before, test } from 'node:test';
import { launchChromium } from '../../tools/setup/browser.ts';
import { root } from '../../tools/setup/shell.ts';
import { fencesIn } from './manual.mjs';
import { cleanEnv, run, temporaryFolder, watchedPage } from './support.mjs';

const { version } = JSON.parse(readFileSync(join(root, 'package.json')));
const [quickStart, guide] = [temporaryFolder(), temporaryFolder()];
let browser;

before(async () => {
  browser = await launchChromium();
});
after(() => browser?.close());

/** Links the checkout's copy of just these packages, so that one which the page forgets to name is missing. */
function install(folder, packages) {
  const link = (target, name) => {
    const path = join(folder, 'node_modules', name);
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(target, path);
  };
  for (const name of packages.map((named) => named.replace(/@\d+$/, ''))) {
    if (name === `./runglass-${version}.tgz`) link(root, 'runglass');
    else link(join(root, 'node_modules', name), name);
    if (name === 'esbuild') link(join(root, 'node_modules/.bin/esbuild'), '.bin/esbuild');
  }
}

async function startServer(t, folder, file) {
  const preload = `--import=${new URL('walkthrough-server.mjs', import.meta.url)}`;
  const options = { cwd: folder, env: cleanEnv, stdio: ['pipe', 'pipe', 'inherit'] };
  const child = spawn(process.execPath, [preload, file], options);
  const closed = once(child, 'close');
  t.after(() => child.kill() && closed);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function nextLine() {
    const { done, value } = await lines.next();
    assert.ok(!done, `${file} ended.`);
    return value;
  }
  const url = await nextLine();
  assert.equal(await nextLine(), 'Open http://127.0.0.1:3000');
  return { url, nextLine, endWait: () => child.stdin.write('\n') };
}

/** Carries out a page's steps, and pauses after each block of commands once a server is running. */
async function* follow(t, page, folder) {
  let server;
  for (const { language, file, code } of fencesIn(page)) {
    if (file) writeFileSync(join(folder, file), code);
    if (language !== 'sh') continue;
    for (const line of code.trim().split('\n')) {
      const words = line.split(' ');
      if (line.startsWith('npm install ')) install(folder, words.slice(2));
      else if (words[0] === 'node') server = await startServer(t, folder, words[1]);
      else await run(folder, words, { ...cleanEnv, npm_config_offline: 'true' });
    }
    if (server) yield server;
  }
}

async function openChat(t, url) {
  const { page, errors } = await watchedPage(t, browser);
  await page.route('**/favicon.ico', (route) => route.fulfill({ status: 204 }));
  await page.goto(url);
  return {
    page,
    errors,
    sees: (text) => page.locator('.rg-thread').getByText(text).last().waitFor(),
    press: (name) => page.getByRole('button', { name, exact: true }).click(),
    async send(text) {
      await page.getByRole('textbox', { name: 'Message', exact: true }).fill(text);
      await page.keyboard.press('Enter');
    },
  };
}

test('the quick start streams an answer, and stops one', async (t) => {
  const { value: server } = await follow(t, 'README.md', quickStart).next();
  const { page, errors, sees, press, send } = await openChat(t, server.url);

  await send('Hello');
  assert.equal(await server.nextLine(), 'Waiting');
  await page.locator('strong', { hasText: 'Hello' }).waitFor();
  server.endWait();
  await sees('That is all I can do.');

  await send('Again');
  await page.locator('strong', { hasText: 'Again' }).waitFor();
  await press('Stop');
  await page.waitForFunction(`document.querySelector('runglass-chat').session.getSnapshot().run.stop === 'confirmed'`);
  assert.deepEqual(errors, []);
});

test('the guide builds a branded chat with server threads and a verified Stop', async (t) => {
  const quotes = readFileSync(join(root, 'docs/guide.md'), 'utf8').match(/(?<=^> ).+/gm);
  const [didNotRun, wentThrough, toldToModel] = quotes;
  const steps = follow(t, 'docs/guide.md', guide);
  const { value: server } = await steps.next();
  const { page, errors, sees, press, send } = await openChat(t, server.url);

  await send('Where is order 1042?');
  await page.locator('blockquote', { hasText: 'Order 1042 is on its way.' }).waitFor();

  await send('Refund order 1042');
  await press('Refund the order');
  assert.equal(await server.nextLine(), 'Waiting');
  await press('Stop');
  await sees(didNotRun);

  await send('Refund order 2077');
  await press('Refund the order');
  assert.equal(await server.nextLine(), 'Waiting');
  server.endWait();
  assert.deepEqual([await server.nextLine(), await server.nextLine()], ['Refunded order 2077', 'Waiting']);
  await press('Stop');
  await sees('Checking what became of');
  server.endWait();
  await sees(wentThrough);
  await send('What happened?');
  await page.locator('blockquote', { hasText: toldToModel }).waitFor();

  await steps.next();
  await page.reload();
  await sees(wentThrough);
  const bubble = page.locator('.rg-bubble').first();
  assert.equal(await bubble.evaluate((element) => getComputedStyle(element).backgroundColor), 'rgb(15, 92, 82)');
  await press('New request');
  await page.getByRole('heading', { name: 'Welcome to Sample Shop' }).waitFor();
  assert.deepEqual(errors, []);
});
