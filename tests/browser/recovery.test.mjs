// The ways on after a run that ended badly, with the real core behind the chat.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Speaker } from '../support/speaker.mjs';
import { assertAccessible, browserSuite, button, runIs, say, screenshot, shows } from './harness.mjs';

const suite = browserSuite('tests/browser/fixture.js');
const text = new Speaker('ai-sdk').wholeText;
const answer = (events, finishReason = 'stop') => [{ type: 'start' }, ...events, { type: 'finish', finishReason }];
const DONE = answer(text('All done.'));

/** Each reply is a status, a list of events, or null for one that never comes. Other routes answer 502. */
async function open(t, replies, options) {
  const page = await suite.open(t);
  await page.evaluate(
    ([replies, options]) => {
      window.turns = 0;
      async function fetch(url) {
        const reply = url === '/chat' ? replies[window.turns++] : 502;
        if (!reply) return new Promise(() => {});
        if (typeof reply === 'number') return new Response('', { status: reply });
        return new Response(reply.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
      }
      chat({}, { fetch, ...options });
      // An announcement soon goes again.
      window.heard = [];
      new MutationObserver((changes) => {
        for (const { addedNodes } of changes) heard.push(...Array.from(addedNodes, (line) => line.textContent));
      }).observe(main.querySelector('.rg-announcer'), { childList: true });
    },
    [replies, options],
  );
  await say(page, 'Refund it');
  return page;
}

const heard = (page) => page.evaluate(() => heard.join('\n'));

for (const [name, reply, words] of [
  ['a 401', 401, /You are signed out.*Sign in again, then retry\./s],
  ['an answer that was cut short', answer(text('It starts'), 'content-filter'), /The answer was cut short/],
  ['an empty answer', answer([]), /The assistant gave no answer/],
]) {
  test(`${name} is shown and announced, and Retry goes on`, async (t) => {
    const page = await open(t, [reply, DONE]);
    await shows(page.locator('.rg-status'), words);
    assert.match(await heard(page), words);
    await screenshot(page, `recovery-${name.replaceAll(' ', '-')}`);
    await button(page, 'Retry').click();
    await runIs(page, 'done');
  });
}

test('a message whose run failed with no answer says so after the next one', async (t) => {
  const page = await open(t, [401, DONE, DONE]);
  await runIs(page, 'error');
  await say(page, 'Hello?');
  await runIs(page, 'done');
  const articles = page.getByRole('article');
  assert.match(await articles.first().ariaSnapshot(), /Refund it.*No answer arrived/s);
  assert.doesNotMatch(await articles.nth(1).ariaSnapshot(), /No answer/);
  await page.evaluate(() => session.edit(session.getSnapshot().messages[0].id, 'Refund it now'));
  await shows(articles.first(), 'Refund it now');
  assert.doesNotMatch(await articles.first().ariaSnapshot(), /No answer/);
});

test('a retry after a run that nobody can account for asks first', async (t) => {
  const page = await open(t, [502, DONE], { cancel: '/cancel' });
  const question = page.locator('.rg-confirmation');
  await button(page, 'Retry').click();
  await shows(question, 'Going on may repeat something.');
  assert.match(await heard(page), /Going on may repeat something/);
  await screenshot(page, 'recovery-unsettled');
  await assertAccessible(page);
  await button(question, 'Cancel').click();
  await button(page, 'Retry').click();
  await question.waitFor();
  assert.equal(await page.evaluate('turns'), 1);
  await button(question, 'Go ahead').click();
  await runIs(page, 'done');
});

test('a denial is not shown as settled before the server has it', async (t) => {
  const asks = answer([
    { type: 'tool-input-available', toolCallId: 'c', toolName: 'refund', input: { order: 7 } },
    { type: 'tool-approval-request', toolCallId: 'c', approvalId: 'p' },
  ]);
  const page = await open(t, [asks, null], { lookup: '/lookup' });
  await button(page.locator('.rg-approval'), 'Cancel').click();
  await shows(page.locator('.rg-tool'), /Declining.*Not final/s);
  await screenshot(page, 'recovery-declining');
});
