// One browser and one server for a test file. Every page is watched for errors and for breaches of its CSP.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before } from 'node:test';
import axe from 'axe-core';
import { build } from 'esbuild';
import { createSession } from 'runglass';
import { createScriptedBackend } from 'runglass/testing';
import { serveApp } from '../../tools/examples/app.ts';
import { serveExamples } from '../../tools/examples/serve.ts';
import { launchChromium } from '../../tools/setup/browser.ts';
import { root } from '../../tools/setup/shell.ts';
import { heldPauses } from '../support/assistant.mjs';
import { PATIENCE_MS, until } from '../support/waiting.mjs';

const CSP =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data: blob:; require-trusted-types-for 'script'";

const fixturePage = `<!doctype html><html lang="en"><title>Fixture</title><link rel="icon" href="data:,">
<meta name="viewport" content="width=device-width"><link rel="stylesheet" href="/fixture.css">
<script type="module" src="/fixture.js"></script><body><header><h1>Fixture</h1></header><main></main>`;

export async function fixtureFiles(entry, buildOptions) {
  const options = { entryPoints: { fixture: entry }, outdir: '/', bundle: true, format: 'esm', write: false };
  const { outputFiles } = await build({ ...options, logLevel: 'error', ...buildOptions });
  return new Map([
    ['/fixture', ['text/html; charset=utf-8', fixturePage]],
    ...outputFiles.map(({ path, text }) => [path, [path.endsWith('.css') ? 'text/css' : 'text/javascript', text]]),
  ]);
}

/** `fixture` is a module to serve at /fixture, beside the examples. */
export function browserSuite(fixture, buildOptions) {
  const suite = { feedbackFolder: mkdtempSync(join(tmpdir(), 'runglass-')), files: new Map(), requested: [], log: [] };
  suite.pauses = heldPauses();
  let browser;
  let context;

  before(async () => {
    if (fixture) suite.files = await fixtureFiles(join(root, fixture), buildOptions);
    const examples = serveExamples();
    const pages = (request, response) => {
      suite.requested.push(request.url);
      const [type, body] = suite.files.get(request.url) ?? [];
      if (body === undefined) return examples(request, response);
      response.writeHead(200, { 'content-type': type, 'content-security-policy': CSP }).end(body);
    };
    const onLog = (line) => suite.log.push({ line, time: Date.now() });
    Object.assign(
      suite,
      await serveApp({ folder: suite.feedbackFolder, pace: 0, pause: suite.pauses.pause, pages, onLog }),
    );
    browser = await launchChromium();
    context = await browser.newContext({
      baseURL: suite.url,
      viewport: { width: 1100, height: 800 },
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    context.setDefaultTimeout(PATIENCE_MS);
  });

  after(async () => {
    await browser?.close();
    await suite.close?.();
    rmSync(suite.feedbackFolder, { recursive: true, maxRetries: 5 });
  });

  /** The test fails if the page reports an error that `expected` does not match. */
  suite.open = async (t, path = '/fixture', { expected } = {}) => {
    const page = await context.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    t.after(async () => {
      await page.close();
      suite.backend.release();
      suite.pauses.release();
      assert.deepEqual(
        errors.filter((error) => !expected?.test(error)),
        [],
      );
    });
    await page.goto(path);
    return page;
  };

  /** The notes assistant, on an empty thread. */
  suite.openAssistant = async (t, path = '/', options) => {
    const page = await suite.open(t, path, options);
    await composer(page).waitFor();
    await button(page, 'New conversation').click();
    await page.locator('.rg-welcome').waitFor();
    return page;
  };
  return suite;
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const composer = (page) => page.getByRole('textbox', { name: 'Message', exact: true });
export const runIs = (page, status) => page.locator(`.rg-thread[data-run=${status}]`).waitFor({ state: 'attached' });
export const frames = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
export const hasFocus = (locator) => locator.and(locator.page().locator(':focus')).waitFor();

export async function say(page, text) {
  await composer(page).fill(text);
  await page.keyboard.press('Enter');
}

/** Waits until the text that the reader sees matches a pattern, or includes a string. */
export async function shows(locator, wanted) {
  const matches = (text) => (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text));
  await until(
    async () => matches(await locator.innerText()),
    async () => `${wanted} is not in: ${await locator.innerText()}`,
  );
}

/** Presses a Copy button, and gives the clipboard's text. The page watches for "Copied", which soon goes again. */
export async function copyWith(copy) {
  await copy.evaluate((element) => {
    window.copied = false;
    new MutationObserver(() => {
      window.copied ||= element.outerHTML.includes('Copied');
    }).observe(element, { attributes: true, childList: true });
  });
  await copy.click();
  await copy.page().waitForFunction(() => window.copied);
  return copy.page().evaluate(() => navigator.clipboard.readText());
}

/** How many events of a script it takes until the parts of its answer are as wanted, by a dry run. */
export async function eventsUntil(isWanted, protocol, prompt) {
  const backend = createScriptedBackend({ pace: 0 });
  const session = createSession(backend.sessionOptions(protocol));
  await backend.hold();
  void session.send(prompt);
  while (!isWanted(session.getSnapshot().messages.at(-1).parts)) await backend.step();
  session.dispose();
  return backend.sent;
}

export async function screenshot(page, name) {
  await page.screenshot({ path: join(root, 'build/screenshots', `${name}.png`) });
}

/** Runs every rule of axe-core in light, and those on colour again in dark. */
export async function assertAccessible(page) {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  for (const [colorScheme, options] of [
    ['dark', { runOnly: ['color-contrast', 'link-in-text-block'] }],
    ['light', {}],
  ]) {
    await page.emulateMedia({ colorScheme });
    const found = await page.evaluate(async (options) => {
      const { violations } = await axe.run({ ...options, resultTypes: ['violations'], preload: false });
      return violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html + node.failureSummary)}`);
    }, options);
    assert.deepEqual(found, [], colorScheme);
  }
}
