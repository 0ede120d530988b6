import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shortLabels } from '../../web/features/threads/row-labels.ts';
import { assertAccessible, browserSuite, button, runIs, say, screenshot, shows } from '../browser/harness.mjs';
import { becomes } from '../support/waiting.mjs';

const suite = browserSuite('tests/brand/fixture.jsx', { jsx: 'automatic' });

const isInView = (locator) =>
  locator.evaluate((row) => {
    const { top, bottom } = row.getBoundingClientRect();
    return top > 80 && bottom <= innerHeight;
  });

test('titles that begin alike differ within the width of a row', () => {
  const start = 'Please help me to write a polite reply about ';
  const groups = [
    [
      'order 12 from the shop in town for the landlord',
      'order 12 from the shop in town for the bank',
      'order 13 from the shop in town for the bank',
      '',
    ].map((end) => start + end),
    ['一', '二'].map((end) => '请帮我写一封礼貌的回信'.repeat(4) + end),
    ['😀', '😁'].map((end) => '🙂'.repeat(30) + end),
  ];
  const labels = shortLabels([...groups.flat(), 'Short one', 'Short two']);
  assert.deepEqual([...labels.keys()].sort(), groups.flat().sort());
  assert.equal(new Set([...labels.values()].map((label) => label.slice(0, 32))).size, labels.size);
  assert.ok([...labels.values()].every((label) => label.isWellFormed()));
});

test('of 3,000 threads only the near rows are drawn, and the open one is in view', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => {
    const rows = Array.from({ length: 3000 }, (_, n) => ({
      id: `t${n}`,
      title: `Thread ${n}`,
      updatedAt: 1e12 - n * 1e8,
    }));
    window.threads = createThreads({ store: { ...memoryStore(), list: async () => rows }, session: { url: '/chat' } });
    mountThreads(main, threads);
    return threads.ready;
  });
  assert.equal(await page.getByRole('listitem').count(), 50);
  for (const place of [2500, 70, 0]) {
    await page.evaluate((id) => void threads.open(id), `t${place}`);
    await becomes(() => isInView(button(page, `Thread ${place}`)), true);
    await page.getByRole('heading', { name: `Thread ${place}` }).waitFor();
  }
  await button(page, 'Thread 99').scrollIntoViewIfNeeded();
  await button(page, 'Thread 149').waitFor();
});

test('an imported thread’s row is scrolled into view', async (t) => {
  const page = await suite.open(t);
  const saved = await page.evaluate(async () => {
    const session = { url: '/chat', fetch: wire.fetch };
    const elsewhere = createThreads({ store: memoryStore(), session });
    await elsewhere.ready;
    await Promise.all([elsewhere.create().send('From elsewhere'), wire.answer(1, 'Hello')]);
    // These are newer than the import, whichever date it gets, and so come before it.
    const rows = Array.from({ length: 40 }, (_, n) => ({ id: `t${n}`, title: `Thread ${n}`, updatedAt: 9e12 - n }));
    const store = memoryStore();
    const list = async () => [...rows, ...(await store.list())];
    const threads = createThreads({ store: { ...store, list }, session });
    mountThreads(main, threads);
    await threads.ready;
    return elsewhere.export(elsewhere.getSnapshot().currentId);
  });
  const file = { name: 'thread.json', mimeType: 'application/json', buffer: Buffer.from(saved) };
  await page.locator('.rg-thread-list input[type=file]').setInputFiles(file);
  await becomes(() => isInView(page.locator('.rg-thread-row[data-current]', { hasText: 'From elsewhere' })), true);
  assert.equal(await isInView(button(page, 'Thread 0')), false);
});

test('the support example: a refund, a reload, an edit and its versions, and the list', async (t) => {
  const page = await suite.open(t, '/support/');
  await button(page, 'Refund order 1042, it arrived broken').click();
  await runIs(page, 'awaiting_approval');
  await page.reload();
  await shows(page.getByRole('navigation'), 'Waiting for you');
  await page.getByText('Stoneware teapot').waitFor();
  await screenshot(page, 'support');
  await assertAccessible(page);
  await page.locator('.rg-approve').press('Enter');
  await shows(page.locator('.rg-announcer'), 'I have refunded €48');

  await page.getByRole('combobox', { name: 'Model' }).selectOption('Careful');
  await say(page, 'How do returns work?');
  await button(page, 'Copy table').waitFor();
  await shows(page.locator('.rg-steps'), '4 steps');
  await runIs(page, 'done');
  await button(page, 'Edit message').last().press('Enter');
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type('Where is my apron?\n');
  await page.getByRole('article').getByText('tomorrow').waitFor();
  await runIs(page, 'done');
  await button(page, 'Previous version').press('Enter');
  await button(page, 'Copy table').waitFor();

  await button(page, 'Urgent').click();
  await say(page, 'Track order 1057');
  await button(page, 'Move to express').click();
  await shows(page.getByRole('article').last(), 'by express, and is due today');

  await page.getByRole('button', { name: /^Rename/ }).press('Enter');
  await page.keyboard.type('Teapot\n');
  await shows(page.getByRole('banner'), 'Teapot');
});

test('with the server out of reach, a decision shows and cannot be made twice, and the list says why it fails', async (t) => {
  const page = await suite.open(t, '/support/', { expected: /Failed to load resource/ });
  await button(page, 'New request').click();
  await button(page, 'Refund order 1042, it arrived broken').click();
  await runIs(page, 'awaiting_approval');
  await page.route('**/api/support*', (route) => route.abort());
  await button(page, 'Refund').click();
  await shows(page.locator('[data-tool=refund_order]'), /Approved.*Not final/s);
  assert.equal(await page.locator('.rg-approval').count(), 0);
  await page.getByRole('searchbox').fill('teapot');
  await shows(page.getByRole('navigation'), 'That did not work. No answer came from the server.');
  await page.unrouteAll();
  await shows(page.getByRole('article').last(), 'I have refunded €48');
});
