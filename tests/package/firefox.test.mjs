// The demo's main flow in the stock Firefox, through WebDriver BiDi. Playwright drives only its own build of it.
import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import puppeteer from 'puppeteer-core';
import { root } from '../../tools/setup/shell.ts';
import { firefoxPath } from '../../tools/setup/system.ts';
import { startAssistant } from '../support/assistant.mjs';

const PATIENCE_MS = 90_000;

/** With no name resolution and no background service, it reaches loopback alone. */
const launchFirefox = async () =>
  puppeteer.launch({
    browser: 'firefox',
    timeout: PATIENCE_MS,
    executablePath: await firefoxPath(),
    // Without this, a release build ignores the settings server below.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
    extraPrefsFirefox: {
      'network.dns.disabled': true,
      'network.trr.mode': 5,
      'network.proxy.type': 0,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'services.settings.server': 'data:,#remote-settings-dummy/v1',
      'datareporting.policy.dataSubmissionEnabled': false,
      'dom.push.connection.enabled': false,
      'media.gmp-manager.updateEnabled': false,
    },
  });

test('the demo in Firefox: search, draft, approve, sent; then a Stop', async (t) => {
  const { url, pauses, sent } = await startAssistant(t);
  const browser = await launchFirefox();
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));

  const runIs = (status) => page.waitForSelector(`.rg-thread[data-run=${status}]`);
  const thread = () => page.$eval('.rg-thread', (element) => element.textContent);
  async function say(text) {
    await page.locator('textarea[aria-label=Message]').click();
    await page.keyboard.type(`${text}\n`);
  }

  await page.setViewport({ width: 1100, height: 800 });
  await page.goto(url);
  await say('Summarise my launch notes and email the team');
  await runIs('awaiting_approval');
  assert.equal(await page.$eval('.rg-thread li .rg-cite', (marker) => marker.textContent), 'N1');
  assert.equal(sent().length, 0);
  mkdirSync(join(root, 'build/screenshots'), { recursive: true });
  await page.screenshot({ path: join(root, 'build/screenshots/firefox.png') });
  await page.locator('[aria-label^="Approval needed"] button::-p-text(Send)').click();
  await runIs('done');
  assert.match(await thread(), /to team@example.com was sent/);

  const held = pauses.hold('text', 2);
  await say('What are the launch risks?');
  await held;
  await page.locator('::-p-aria([name="Stop"][role="button"])').click();
  await runIs('interrupted');
  assert.equal(sent().length, 1);
  assert.deepEqual(errors, []);
});
