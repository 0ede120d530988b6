import assert from 'node:assert/strict';
import { test } from 'node:test';
import { codingRun, ndjson } from '../../tools/bench/console-log.ts';
import { assertAccessible, browserSuite, button, runIs, screenshot, shows } from '../browser/harness.mjs';
import { becomes } from '../support/waiting.mjs';

const suite = browserSuite('tests/console/fixture.jsx', { jsx: 'automatic' });

test('the console demo: an approval, a retried check, a terminal failure and a lost connection', async (t) => {
  const page = await suite.open(t, '/console/?pace=0.02');
  await page.setViewportSize({ width: 1400, height: 950 });
  const entry = (name) => page.getByRole('button', { name });
  const panelShows = (scope, text) => page.locator(`.rg-op-${scope}`).getByText(text).first().waitFor();

  await panelShows('inbox', 'Unseen');
  await page.locator('.rg-op-inbox summary').click();
  await panelShows('inbox', /^Seen/);
  await panelShows('status', 'db:staging:write');
  await entry(/Retry timed-out.*Connection lost/).waitFor();
  assert.doesNotMatch(await page.locator('main').innerText(), /sample-only/);
  await assertAccessible(page);
  await screenshot(page, 'console');

  // The log of a run that waits for approval opens as a recording, and closes again.
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export log').click()]);
  await page.getByLabel('Open a log').setInputFiles(await download.path());
  await panelShows('status', 'This is a recorded log');
  assert.equal(await page.locator('.rg-op-evidence button, .rg-op-status button:visible').count(), 0);
  assert.equal(await page.locator('.rg-op-inbox li').count(), 1);
  await button(page, 'Close log').click();
  await entry(/Recorded/).waitFor({ state: 'detached' });
  await page.getByText(/^Opened /).waitFor({ state: 'detached' });

  const press = (name) => button(page.locator('.rg-op-status'), name).click();
  await press('Deny');
  await panelShows('status', 'Its request was denied');
  await press('Retry');
  await entry(/Add an index.*Needs approval/).waitFor();
  await press('Stop');
  await panelShows('status', 'The stop is confirmed.');
  await press('Retry');
  await press('Approve');
  await entry(/Add an index.*Done/).waitFor();
  await panelShows('timeline', /Approved · db:staging:write/);
  await panelShows('inbox', 'None, but 1 run needs you.');

  await entry(/Fix invoice.*Done.*Failed earlier: unit-tests/).click();
  await entry(/unit-tests run 1 Failed/).click();
  await panelShows('evidence', 'FAIL rounds half a cent up');
  await entry(/unit-tests run 2 Passed/).click();
  await panelShows('evidence', 'No problems found.');
  await panelShows('timeline', /retries #/);
  await button(page, 'diff/rounding-2').click();
  assert.equal(await page.locator('[data-kind=added]').textContent(), '+  return Math.round(cents);');
  await assertAccessible(page);

  await entry(/Upgrade the payments/).click();
  await panelShows('status', 'Terminal failure');
  await panelShows('status', 'install failed 3 times');
  await becomes(() => page.locator('.rg-op-status button').count(), 0);

  await entry(/Retry timed-out/).click();
  await panelShows('recovery', /Sequence \d+/);
  await page.locator('.rg-op-status[data-stale]').waitFor();
  await assertAccessible(page);
  await button(page, 'Reconnect').click();
  await entry(/Retry timed-out.*Done/).waitFor();
  await panelShows('status', '4 of 4 checks finished');
  await panelShows('inbox', 'Nothing waits for you.');
});

test('the console demo: an expired approval says so throughout, and a retry goes on after a lost connection', async (t) => {
  const page = await suite.open(t, '/console/?pace=0.02');
  const status = page.locator('.rg-op-status');
  await button(status, 'Approve').waitFor();
  await page.evaluate(() => {
    const { now } = Date;
    Date.now = () => now() + 6 * 60_000;
  });
  await button(status, 'Approve').dispatchEvent('click');
  await shows(status, /Expired.*The expired request for run_migration.*Stop the run/s);
  await button(status, 'Stop').click();
  await page.getByText('None, but 1 run needs you.').waitFor();

  await page.getByRole('button', { name: /Retry timed-out.*Connection lost/ }).click();
  await button(status, 'Retry').click();
  await shows(status, /Done.*4 of 4 checks finished/s);
});

test('the question-answering demo cites what it found', async (t) => {
  const page = await suite.open(t, '/ask/');
  await button(page, 'Can an approval expire?').click();
  await runIs(page, 'done');
  await shows(page.locator('main'), /can no longer be approved/);
  await page.locator('aside').getByText('First token').waitFor();
  await assertAccessible(page);
});

test('a call whose outcome is unknown waits for the operator, and a check that never came is missing', async (t) => {
  const page = await suite.open(t);
  await page.waitForFunction('window.stopAfter');
  const events = [
    { type: 'phase_started', phase: 'validation', checks: ['lint'] },
    { type: 'tool_started', correlationId: 'c', operation: 'deploy' },
  ];
  await page.evaluate((log) => stopAfter(log), ndjson(events));
  await shows(page.locator('.rg-op-side'), /1 run needs you.*The unknown outcome of deploy/s);
  await shows(page.locator('.rg-op-evidence'), /lint\s*Missing/);
  await button(page, 'It happened').click();
  await shows(page.locator('.rg-op-inbox'), 'Nothing waits for you.');
});

test('the React views draw a long log a window at a time, and keep text as text', async (t) => {
  const page = await suite.open(t);
  await page.waitForFunction('window.show');
  await page.evaluate((log) => show(log), ndjson(codingRun(1, 5000)));
  await page.getByRole('heading', { name: 'Stand' }).waitFor();
  const rows = page.locator('.rg-op-rows > li');
  const total = await rows.last().getAttribute('aria-setsize');
  assert.ok(Number(total) > 1000 && (await rows.count()) < 40);
  await becomes(() => rows.last().getAttribute('aria-posinset'), total);
  await page.locator('.rg-op-scroller').evaluate((scroller) => scroller.scrollTo(0, 0));
  await page.locator('[aria-posinset="1"]').waitFor();
  await page
    .getByRole('button', { name: /read_file/ })
    .first()
    .click();
  await page.locator('.rg-op-details').getByText('src/file-').waitFor();
  await page.getByRole('button', { name: /^lint/ }).click();
  await page.getByText('<img src=x').waitFor();
});
