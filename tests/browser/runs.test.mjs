// A long run at a glance, what a Stop came to, plans and documents, and the pieces that a page replaces.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { becomes } from '../support/waiting.mjs';
import { assertAccessible, browserSuite, button, hasFocus, runIs, say, screenshot, shows } from './harness.mjs';

const suite = browserSuite('tests/browser/run-fixture.js', { ignoreAnnotations: true });

/** Opens the agent with the options that `setUp` gives, and begins its answer. */
async function begin(t, setUp = 'agent()', settings = undefined) {
  const page = await suite.open(t, '/fixture', settings);
  await page.evaluate(setUp);
  await say(page, 'Go');
  await page.evaluate(async () => (await wire.request(1)) && wire.push({ type: 'start' }));
  return page;
}

const finish = (page) => page.evaluate(() => wire.push({ type: 'finish' }) ?? wire.close());

test('steps fold into one line, and what needs a look stays out', async (t) => {
  const page = await begin(t, 'agent({ tools: { chart: (host) => host.append("A chart") ?? {} } })');
  const line = page.locator('.rg-steps > summary');
  await page.evaluate(() => {
    research(23);
    wire.push({ type: 'source-url', sourceId: 's', url: 'https://example.com' });
    call('last', 'search_notes', { query: 'refunds' });
  });
  await shows(line, /^Searching your notes\s+refunds\s+24 steps/);
  await page.evaluate(() => {
    const output = '{"notes":[{"id":9007199254740993,"full_text":"One\\nTwo"}]}';
    wire.push({ type: 'tool-output-available', toolCallId: 'last', output });
    call('failing', 'getOrder', {});
    wire.push({ type: 'tool-output-error', toolCallId: 'failing', errorText: 'The shop is closed.' });
    research(3);
    call('drawn', 'chart', {}, 'ok');
    call('sent', 'send_email', {}, 'ok');
    wire.push({ type: 'message-metadata', messageMetadata: { usage: { inputTokens: 5, outputTokens: 5 } } });
  });
  await finish(page);
  await runIs(page, 'done');
  const answer = page.locator('.rg-assistant');
  await shows(
    answer,
    /Worked for \d+s · 24 steps.*The shop is closed.*Worked for \d+s · 3 steps.*A chart.*Sent email/s,
  );
  assert.doesNotMatch(await answer.innerText(), /Reasoning|Searched|token/);
  assert.equal(await page.locator('time[datetime]').count(), 2);
  await screenshot(page, 'steps');

  await line.first().focus();
  await page.keyboard.press('Enter');
  await page.locator('summary', { hasText: /Searched your notes\s+refunds/ }).press('Enter');
  await shows(answer, /Reasoning\s+Checking the history.*Got order.*9007199254740993\s+full text\s+One\nTwo/is);
  await assertAccessible(page);
});

test('a Stop says what it came to, and Continue marks the cut', async (t) => {
  const page = await begin(t, 'agent({}, { cancel: () => new Promise((done) => (window.account = done)) })');
  await page.evaluate(() => {
    for (const order_id of ['A', 'B']) call(order_id, 'refund_order', { order_id });
    wire.push(wire.say.openText());
    wire.text('Half a');
  });
  await page.getByText('Half a').waitFor();
  await button(page, 'Stop').click();
  await page.evaluate(() => {
    const operations = [
      { toolCallId: 'A', status: 'completed' },
      { toolCallId: 'B', status: 'cancelled' },
    ];
    account({ stopped: true, operations });
  });
  const said = 'Stopped. “Refund an order: A” had already gone through. “Refund an order: B” did not run.';
  await shows(page.locator('.rg-marks').last(), said);
  await assertAccessible(page);
  await button(page, 'Continue').click();
  await page.evaluate(() => wire.answer(2, 'Half a line.'));
  await shows(page.locator('.rg-assistant'), /Half a\s+Interrupted here, and continued below\s+Half a line/);
});

test('a plan ticks along, and a document streams into a panel whose edit goes with the next message', async (t) => {
  const page = await begin(
    t,
    'agent({ plugins: [plans({ tools: ["write_todos"] }), documents({ tools: ["write_document"] })] })',
  );
  await page.evaluate(() => {
    for (const status of ['in_progress', 'completed'])
      call(status, 'write_todos', { todos: [{ content: 'Read', status }, { content: '<b>Write</b>' }] }, 'ok');
    call('odd', 'write_todos', { todos: 7 }, 'ok');
    wire.push({ type: 'tool-input-start', toolCallId: 'd', toolName: 'write_document' });
    wire.push({ type: 'tool-input-delta', toolCallId: 'd', inputTextDelta: '{"title":"Letter","content":"**Dear** A' });
  });
  const panel = page.getByRole('region', { name: 'Letter' });
  await shows(panel, /Writing….*Dear A/s);
  await shows(page.locator('.rg-plan[open]:visible'), /1 of 2 done\s+Read\s+<b>Write<\/b>/);
  await shows(page.locator('.rg-tool'), 'Wrote todos');
  assert.equal(await button(panel, 'Edit').count(), 0);
  await page.evaluate(() => call('d', 'write_document', { title: 'Letter', content: '**Dear** Ada' }, 'ok'));
  await finish(page);
  await button(panel, 'Edit').click();
  await panel.getByRole('textbox').fill('Dear Bob');
  await assertAccessible(page);
  await page.keyboard.press('Escape');
  await shows(panel, /Your changes go with your next message.*Dear Bob/s);
  await screenshot(page, 'document');

  await runIs(page, 'done');
  const lastSent = async (number) => {
    await say(page, 'Shorter');
    const { messages } = await page.evaluate((number) => wire.answer(number, `Answer ${number}`), number);
    await page.locator('.rg-text', { hasText: `Answer ${number}` }).waitFor();
    await runIs(page, 'done');
    return JSON.stringify(messages.at(-1));
  };
  assert.match(await lastSent(2), /My edit of “Letter”.*Dear Bob/);
  await shows(panel, /With your changes.*Dear Bob/s);
  assert.doesNotMatch(await lastSent(3), /Dear Bob/);

  await page.setViewportSize({ width: 390, height: 720 });
  await page.locator('.rg-scroller').waitFor({ state: 'hidden' });
  await button(panel, 'Close the document').click();
  await button(page, 'Letter Open').press('Enter');
  await hasFocus(panel);
  await page.keyboard.press('Escape');
  await hasFocus(button(page, 'Letter Open'));
});

test('replaced pieces keep the rest working, and a hidden call shows when it needs the reader', async (t) => {
  const page = await begin(t, () => {
    const own =
      (text, ...stocks) =>
      (host, context) => ({
        update(value) {
          if (host.firstChild) host.firstChild.data = text(value);
          else host.append(text(value), ...stocks.map(context.stock));
        },
      });
    agent({
      toolCards: { getOrder: false },
      pieces: {
        message: own(({ role }) => `${role}:`, 'content', 'actions'),
        steps: own(({ calls }) => `${calls} calls`),
        tool: own(({ name }) => `my ${name}`),
      },
    });
  });
  await page.evaluate(() => {
    research(6);
    call('open', 'send_email', {});
    call('failing', 'getOrder', {});
    wire.push({ type: 'tool-output-error', toolCallId: 'failing', errorText: 'Closed' });
  });
  await shows(page.locator('.rg-thread'), /user:.*assistant:.*3 calls.*my send_email.*Get order.*Closed/s);
  await button(page, 'Stop').click();
  await button(page, 'It did not happen').click();
  await button(page, 'Edit message').click();
  await page.keyboard.press('Escape');
  await becomes(() => page.locator('.rg-bubble').innerText(), 'Go');
});
