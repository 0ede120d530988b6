// Nothing that the user typed is lost, and nothing runs that they did not see.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { becomes } from '../support/waiting.mjs';
import { assertAccessible, browserSuite, button, frames, hasFocus, runIs, say, screenshot, shows } from './harness.mjs';

const suite = browserSuite('tests/browser/run-fixture.js', { ignoreAnnotations: true });

const box = (page, name) => page.getByRole('textbox', { name, exact: true });
const lookAwayAndBack = (page) =>
  page.evaluate(() => {
    view.dispose();
    window.view = mountChat(main, session);
  });

async function asked(t, name = 'refund_order', input = { order_id: 'A', amount: 5, reason: 'Late' }) {
  const page = await suite.open(t);
  await page.evaluate(() => agent());
  await say(page, 'Go');
  await page.evaluate(async (call) => (await wire.request(1)) && ask('a', ...call), [name, input]);
  return { page, card: page.locator('.rg-approval') };
}

test('an approval names its action and fields, and its editor saves, discards and forgets nothing', async (t) => {
  const { page, card } = await asked(t);
  await page.setViewportSize({ width: 390, height: 400 });
  await shows(card, /Refund an order.*Order\s+A\s+Amount in USD\s+5\s+Reason\s+Late/s);
  assert.ok((await page.locator('.rg-scroller').boundingBox()).height > 250);
  await button(card, 'Edit').click();
  await box(page, 'Order').fill(' ');
  await button(card, 'Refund').click();
  await shows(card, 'Order is required');
  await hasFocus(box(page, 'Order'));
  await box(page, 'Order').fill('B');
  await box(page, 'Amount in USD').fill('"5"');
  await button(card, 'Save').click();
  await shows(card, 'Amount in USD cannot take this value.');
  await assertAccessible(page);
  await box(page, 'Amount in USD').fill('4');

  await lookAwayAndBack(page);
  await box(page, 'Reason').fill('');
  await page.keyboard.press('Escape');
  await hasFocus(button(card, 'Edit'));
  await shows(card, /Order\s+A.*Your changes were discarded/s);
  await button(card, 'Bring them back').click();
  await button(card, 'Edit').click();
  await lookAwayAndBack(page);
  await shows(card, /Order\s+B\s+Amount in USD\s+4.*Edited by you/s);
  await screenshot(page, 'approval-edited');

  await button(card, 'Refund').click();
  assert.match(JSON.stringify(await page.evaluate(() => wire.request(2))), /order_id\W+B\W+amount\W+4\W+reason\W+}/);
  await shows(page.locator('.rg-tool'), /Replaced by your edit.*you review its new request/s);
});

test('an editor opens with its buttons in view, and "Jump to latest" keeps off them', async (t) => {
  const { page, card } = await asked(t);
  await page.setViewportSize({ width: 390, height: 480 });
  await card.waitFor();
  const scroller = page.locator('.rg-scroller');
  const bottomOf = (locator) => locator.evaluate((element) => element.getBoundingClientRect().bottom);
  await frames(page);
  await scroller.evaluate((element) => element.scrollBy(0, -30));
  await frames(page);
  assert.equal(await page.locator('.rg-jump').isVisible(), false);
  await button(card, 'Edit').click();
  await frames(page);
  assert.ok((await bottomOf(button(card, 'Refund'))) <= (await bottomOf(scroller)));
});

test('a field with fixed choices is picked from a list, which keeps a value that the schema lacks', async (t) => {
  const { page, card } = await asked(t, 'ship_order', { speed: 'by pigeon', insured: false, boxes: 1 });
  const list = (name) => page.getByRole('combobox', { name });
  await button(card, 'Edit').click();
  assert.deepEqual(await list('Speed').locator('option').allTextContents(), ['standard', 'express', 'by pigeon']);
  await list('Speed').selectOption('express');
  await list('Insured').selectOption('true');
  await lookAwayAndBack(page);
  await list('Boxes').selectOption('2');
  await assertAccessible(page);
  await screenshot(page, 'approval-choices');
  await button(card, 'Ship order').click();
  const sent = JSON.stringify(await page.evaluate(() => wire.request(2))).replaceAll('\\', '');
  assert.ok(sent.includes('{"speed":"express","insured":true,"boxes":2}'), sent);
});

test('with no schema, a field is emptied only on purpose', async (t) => {
  const { page, card } = await asked(t, 'send_email', { cc: 'bob' });
  await button(card, 'Edit').click();
  await box(page, 'cc').fill('');
  for (const name of ['Save', 'Send email', 'Leave it empty', 'Save']) await button(card, name).click();
  await shows(card, /cc\s+"".*Edited by you/s);
  assert.equal(await button(card, 'Allow for this conversation').count(), 0);
  assert.equal(await page.evaluate('wire.requests.length'), 1);
});

test('a tool that is allowed for the conversation shows that, and can be taken back', async (t) => {
  const { page, card } = await asked(t);
  const askAgain = (number, done, next) =>
    page.evaluate(
      async ([number, done, next]) => {
        await wire.request(number);
        wire.push({ type: 'tool-output-available', toolCallId: done, output: 'ok' }, { type: 'start-step' });
        ask(next, 'refund_order', { order_id: next, amount: 1 });
      },
      [number, done, next],
    );
  await button(card, 'Allow for this conversation').click();
  await askAgain(2, 'a', 'b');
  await shows(
    page.locator('.rg-column'),
    /Approved automatically.*“Refund an order” is allowed for this conversation/s,
  );
  await assertAccessible(page);
  await button(page, 'Take back: Refund an order').click();
  await askAgain(3, 'b', 'c');
  await button(card, 'Allow for this conversation').waitFor();
});

test('an edit outlasts a run, a cancelled confirmation and its view', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => agent({}, { messages: earlier(2) }));
  await button(page, 'Edit message').click();
  await box(page, 'Edit message').fill('Changed');
  await say(page, 'Go');
  await runIs(page, 'waiting');
  await box(page, 'Edit message').press('Enter');
  await shows(page.locator('.rg-entry'), 'Your edit is kept.');
  await page.evaluate(async () => {
    await wire.request(1);
    call('a', 'refund_order', {}, 'ok');
    wire.push({ type: 'finish' });
    wire.close();
  });
  await runIs(page, 'done');
  await box(page, 'Edit message').press('Enter');
  await shows(page.locator('.rg-confirmation'), '“Refund an order” ran');
  await button(page.locator('.rg-confirmation'), 'Cancel').click();
  await hasFocus(box(page, 'Edit message'));
  await lookAwayAndBack(page);
  await box(page, 'Edit message').press('Enter');
  await button(page, 'Go ahead').click();
  await page.evaluate(() => wire.answer(2, 'New'));
  await runIs(page, 'done');
  await shows(page.locator('.rg-thread'), /Changed.*New/s);
  await button(page, 'Previous version').click();
  await page.getByText('Question 0?').waitFor();
  assert.equal(await box(page, 'Edit message').count(), 0);
});

test('Previous version stays in place, and a branch that broke off keeps its reason and its Retry', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(async () => {
    agent({}, { messages: earlier(12) });
    const broken = session.send('Go');
    await wire.request(1);
    wire.begin('Half');
    wire.close();
    await broken;
    void session.edit('m0', 'Changed');
    await wire.answer(2, 'New');
  });
  await page.locator('.rg-text', { hasText: 'New' }).waitFor();
  await runIs(page, 'done');
  await button(page, 'Previous version').click();
  await button(page, 'Jump to latest').waitFor();
  await frames(page);
  assert.equal(await page.locator('.rg-scroller').evaluate((scroller) => scroller.scrollTop), 0);
  await shows(page.locator('.rg-status'), 'Connection lost');
  await button(page, 'Retry').click();
  await page.evaluate(() => wire.answer(3, 'Whole'));
  await shows(page.locator('.rg-assistant').last(), /Half.*Interrupted here.*Whole/s);
});

test('own images show, a broken one says so, a thumbs-down asks why, and a double click sends once', async (t) => {
  const page = await suite.open(t);
  await page.route('**/mine.svg', (route) =>
    route.fulfill({ contentType: 'image/svg+xml', body: '<svg xmlns="http://www.w3.org/2000/svg"/>' }),
  );
  await page.evaluate(async () => {
    agent({}, { feedback: () => {} });
    const files = [
      { url: `${location.origin}/mine.svg`, mediaType: 'image/svg+xml', filename: 'mine.svg' },
      { url: 'data:image/png;base64,AAAA', mediaType: 'image/png' },
    ];
    void session.send('Go', { files });
    await wire.request(1);
    wire.push({ type: 'start', messageId: 'a', messageMetadata: { traceId: 't' } });
    call('a', 'search_notes', {}, []);
    wire.push({ type: 'finish' });
    wire.close();
  });
  await shows(page.locator('.rg-user'), 'This image cannot be shown.');
  await becomes(() => page.locator('.rg-user img').evaluateAll((all) => all.map(({ alt }) => alt)), ['mine.svg']);
  await button(page, 'Bad answer').click();
  await hasFocus(box(page, 'Reason (optional)'));
  await button(page, 'Try a broader search').dblclick();
  await runIs(page, 'waiting');
  assert.deepEqual(await page.evaluate('session.getSnapshot().queue'), []);
});
