import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { assertAccessible, browserSuite, button, runIs } from '../browser/harness.mjs';
import { becomes } from '../support/waiting.mjs';

const suite = browserSuite('tests/devtools/panel-fixture.js');

async function open(t) {
  const page = await suite.open(t);
  await page.getByText('Devtools').click();
  return page;
}

test('the panel plays, scrubs, explains, exports, and takes its log back', async (t) => {
  const page = await open(t);
  await page.getByLabel('Speed').selectOption('Instant');
  await button(page, 'Play').click();
  await runIs(page, 'awaiting_approval');
  await button(page, 'Explain tools').click();
  const output = page.getByRole('region', { name: 'Output' });
  await output.getByText("send_email is awaiting_approval. It needs the user's approval.").waitFor();
  await assertAccessible(page);

  await page.getByRole('slider').fill('1');
  await output.getByText('No tool has been called').waitFor();
  await becomes(() => page.locator('.rg-thread').getByText('send_email').count(), 0);
  await page.getByRole('slider').press('End');
  await button(page, 'Send email').click();
  await runIs(page, 'done');
  const finished = await page.evaluate(() => runglass.snapshot().messages);

  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export log').click()]);
  await page.getByLabel('Paste a stream').fill('data: {oops');
  await output.getByText('Line 1:').waitFor();
  await page.getByLabel('Paste a stream').fill(await text(await download.createReadStream()));
  await becomes(() => page.evaluate(() => [runglass.session, runglass.snapshot().messages]), [undefined, finished]);
  assert.deepEqual(suite.backend.requests, []);
});

test('the panel steps, and cuts a paused run off where it stands', async (t) => {
  const page = await open(t);
  await button(page, 'Start paused').click();
  await page.getByText('event 0 of 0 · waiting · paused').waitFor();
  for (const [label, status] of [
    ['Stop here', 'interrupted'],
    ['Drop here', 'error'],
  ]) {
    await page.evaluate(() => runglass.play('two-tools', { pauseAt: 4 }));
    await button(page, 'Step one event').click();
    await page.getByText('event 5 of 5 · streaming · paused').waitFor();
    assert.equal(await page.getByLabel('Script', { exact: true }).inputValue(), 'two-tools');
    await page.getByRole('slider').fill('2');
    assert.ok(await button(page, label).isDisabled());
    await page.getByRole('slider').press('End');
    await button(page, label).click();
    await runIs(page, status);
    assert.equal(await page.evaluate(() => runglass.transitions().at(-1).event), 5);
  }
});
