// The notes assistant, against the scripted backend over real HTTP.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { bundledScripts } from 'runglass/testing';
import { becomes, until } from '../support/waiting.mjs';
import {
  assertAccessible,
  browserSuite,
  button,
  composer,
  eventsUntil,
  hasFocus,
  runIs,
  say,
  screenshot,
  shows,
} from './harness.mjs';

const suite = browserSuite();
const promptOf = (name) => bundledScripts.find((script) => script.name === name).prompt;
const approval = (page) => page.getByRole('group', { name: 'Approval needed: send_email' });
const cards = (page) =>
  page.locator('.rg-tool').evaluateAll((all) => all.map(({ dataset }) => `${dataset.tool} ${dataset.look}`));
const emails = () => suite.backend.effects.filter((effect) => effect.name === 'send_email');

const isRunning = (parts) => parts.at(-1)?.status === 'running';

async function stopEmail(page) {
  await page.locator('.rg-tool[data-status=running]').waitFor();
  await button(page, 'Stop').click();
  suite.backend.release();
  await page.locator('.rg-tool:is([data-status=completed], [data-status=cancelled])').waitFor();
}

const endings = {
  'two-tools': { cards: ['search_notes completed', 'read_note completed'], shows: 'Legal has not seen it' },
  'tool-fails': { cards: ['search_notes failed', 'read_note completed'], shows: 'The search index is being rebuilt.' },
  'no-results': { cards: ['search_notes empty'], shows: 'Try a broader search' },
  research: { cards: ['search_notes completed'], shows: 'Memory then stays flat' },
  citations: { cards: ['search_notes completed'], shows: 'Partly supported' },
  abstains: { cards: ['search_notes empty'], shows: 'ask the finance team' },
  remembers: { cards: [], shows: 'Remembered for this answer' },
  'stop-sent': {
    holdsAt: isRunning,
    act: stopEmail,
    run: 'interrupted',
    cards: ['send_email completed'],
    shows: 'Stopped. “Send email” had already gone through.',
    sent: 1,
  },
  'stop-unsent': {
    holdsAt: isRunning,
    act: stopEmail,
    run: 'interrupted',
    cards: ['send_email cancelled'],
    shows: 'Stopped before anything happened. “Send email” did not run.',
  },
  declined: {
    act: (page) => button(approval(page), 'Cancel').click(),
    cards: ['read_note completed', 'send_email rejected', 'save_draft completed'],
    shows: 'You declined, so nothing was sent.',
  },
  'connection-drops': {
    // A browser discards what it has not yet read when a connection breaks.
    holdsAt: (parts) => parts.at(-1)?.text?.startsWith('Two habits worked'),
    async act(page, name) {
      await page.getByText('Two habits worked').waitFor();
      suite.backend.release();
      await runIs(page, 'error');
      await shows(page.locator('.rg-thread'), /Two habits worked.*Connection lost/s);
      await screenshot(page, `${name}-lost`);
      await button(page, 'Retry').click();
    },
    cards: ['search_notes completed'],
    shows: 'Give every bug an owner',
  },
  'full-flow': {
    act: (page) => button(approval(page), 'Send email').click(),
    cards: ['search_notes completed', 'save_draft completed', 'send_email completed'],
    shows: 'Sent to team@example.com',
    sent: 1,
  },
};

for (const protocol of ['ai-sdk', 'ag-ui']) {
  test(`every script ends as it should on ${protocol}`, async (t) => {
    const page = await suite.open(t, `/?protocol=${protocol}`, { expected: /ERR_INCOMPLETE_CHUNKED_ENCODING/ });
    for (const { name, title } of bundledScripts) {
      await t.test(name, async () => {
        const ending = endings[name];
        const sentBefore = emails().length;
        if (ending.holdsAt) void suite.backend.hold(await eventsUntil(ending.holdsAt, protocol, promptOf(name)));
        await button(page, title).click();
        await ending.act?.(page, `${name}-${protocol}`);
        await runIs(page, ending.run ?? 'done');
        await becomes(() => cards(page), ending.cards);
        await shows(page.locator('.rg-thread'), ending.shows);
        assert.equal(emails().length - sentBefore, ending.sent ?? 0);
        await page.waitForFunction(() => document.getAnimations().length === 0);
        await screenshot(page, `${name}-${protocol}`);
        if (protocol === 'ag-ui') await assertAccessible(page);
      });
    }
    assert.deepEqual(
      suite.backend.requests.filter((request) => request.status >= 400),
      [],
    );
  });
}

test('Thinking… shows in the first frame after sending, and Stop reaches the backend without a frame or a timer', async (t) => {
  const page = await suite.open(t, '/');
  await assertAccessible(page);
  await suite.backend.hold();
  await composer(page).fill(promptOf('two-tools'));
  const shown = await button(page, 'Send').evaluate((send) => {
    send.click();
    return new Promise((done) =>
      requestAnimationFrame(() => done([document.querySelector('.rg-status').textContent, send.textContent])),
    );
  });
  assert.deepEqual(shown, ['Thinking…', 'Stop']);
  await assertAccessible(page);

  await suite.backend.hold(6);
  await page.getByText('Let me').waitFor();
  const logged = suite.log.length;
  const clickedAt = await button(page, 'Stop').evaluate((stop) => {
    window.requestAnimationFrame = window.setTimeout = () => 0;
    const time = Date.now();
    stop.click();
    return time;
  });
  const { time } = await until(() => suite.log.slice(logged).find(({ line }) => /^cancelled at event \d+$/.test(line)));
  t.diagnostic(`From the click on Stop to the log line: ${time - clickedAt} ms`);
});

test('thumbs and their reason reach feedback.jsonl with the ids of the backend', async (t) => {
  const page = await suite.open(t, '/');
  await say(page, promptOf('no-results'));
  await button(page, 'Bad answer').click();
  await page.getByRole('textbox', { name: 'Reason (optional)' }).fill('<b>Too short</b>');
  await assertAccessible(page);
  await page.keyboard.press('Enter');
  await page.getByText('Thanks for the feedback').waitFor();

  const file = join(suite.feedbackFolder, 'feedback.jsonl');
  await until(() => existsSync(file) && /Too short.*\n/.test(readFileSync(file, 'utf8')));
  const lines = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    lines.map(({ type, value, reason }) => [type, value, reason]),
    [
      ['thumb', 'down', undefined],
      ['thumb', 'down', '<b>Too short</b>'],
    ],
  );
  for (const line of lines) {
    assert.match(line.trace_id, /^[0-9a-f]{32}$/);
    assert.equal(line.message_id, await page.locator('.rg-assistant').getAttribute('data-id'));
  }
});

test('the email flow works by keyboard alone, with an edit, on a phone', async (t) => {
  const page = await suite.open(t, '/?protocol=ag-ui');
  await page.setViewportSize({ width: 360, height: 700 });
  async function tabTo(target, key = 'Tab') {
    await target.waitFor();
    for (let presses = 0; !(await target.evaluate((element) => element.matches(':focus'))); presses++) {
      assert.ok(presses < 30, 'The control cannot be reached.');
      await page.keyboard.press(key);
    }
  }
  await tabTo(composer(page));
  await page.keyboard.insertText(promptOf('full-flow'));
  await page.keyboard.press('Enter');
  await tabTo(button(approval(page), 'Edit'), 'Shift+Tab');

  const boxes = await Promise.all(
    ['Send email', 'Edit', 'Cancel'].map((name) => button(approval(page), name).boundingBox()),
  );
  assert.equal(new Set(boxes.map(({ width, height }) => `${Math.round(width)}x${height}`)).size, 1);
  assert.ok(boxes[0].y < (await composer(page).boundingBox()).y);
  await shows(approval(page), /team@example.com.*Launch update.*legal review of pricing/s);
  assert.equal(await page.evaluate(() => document.querySelector('.rg-scroller').scrollWidth), 360);
  await screenshot(page, 'approval-phone');
  await assertAccessible(page);

  await page.keyboard.press('Enter');
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.insertText('leads@example.com');
  await assertAccessible(page);
  await tabTo(button(approval(page), 'Send email'));
  await page.keyboard.press('Enter');
  await runIs(page, 'done');
  await hasFocus(composer(page));
  assert.ok(JSON.stringify(suite.backend.requests.at(-1).body).includes('leads@example.com'));

  await tabTo(page.getByRole('button', { name: /^Sample launch: kickoff/ }), 'Shift+Tab');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByText('Out of scope: offline mode').waitFor();
  await assertAccessible(page);
});

test('regenerating past a sent email asks first', async (t) => {
  const page = await suite.open(t, '/');
  await say(page, promptOf('stop-sent'));
  await runIs(page, 'done');
  const sent = emails().length;
  const question = page.getByRole('group', { name: 'This may happen twice' });
  await button(page, 'Regenerate').click();
  await hasFocus(button(question, 'Cancel'));
  await page.keyboard.press('Enter');
  await question.waitFor({ state: 'detached' });
  assert.equal(emails().length, sent);

  await button(page, 'Regenerate').click();
  await button(question, 'Go ahead').click();
  await page.getByText('2/2').waitFor();
  await runIs(page, 'done');
  assert.equal(emails().length, sent + 1);
});

for (const example of ['own-fetch', 'own-fetch-react']) {
  test(`the ${example} example shows an answer and its calls`, async (t) => {
    const page = await suite.open(t, `/${example}`);
    await button(page, 'Ask').click();
    await page.getByRole('status').getByText('done').waitFor();
    await shows(page.locator('ul'), /search_notes: completed.*read_note: completed.*someone else/s);
  });
}
