// The notes assistant and the menu of examples, as `npm start` serves them.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { bundledScripts } from 'runglass/testing';
import { sentEmails } from '../support/assistant.mjs';
import { becomes, until } from '../support/waiting.mjs';
import {
  assertAccessible,
  browserSuite,
  button,
  composer,
  eventsUntil,
  frames,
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
const emails = () => sentEmails(suite.feedbackFolder);
const thread = (page) => page.locator('.rg-thread');
const EMAIL = 'Summarise my launch notes and email the team';

const isRunning = (parts) => parts.at(-1)?.status === 'running';

async function stopEmail(page) {
  await page.locator('.rg-tool[data-status=running]').waitFor();
  await button(page, 'Stop').click();
  // At full speed, the script would send the email while the Stop is still on its way.
  await page.waitForFunction(() => runglass.snapshot().run.stop === 'confirmed');
  await page.evaluate(() => void runglass.resume());
}

const endings = {
  'two-tools': { cards: ['search_notes completed', 'read_note completed'], shows: 'Legal has not seen it' },
  'tool-fails': { cards: ['search_notes failed', 'read_note completed'], shows: 'The search index is being rebuilt.' },
  'no-results': { cards: ['search_notes empty'], shows: 'Try a broader search' },
  research: { cards: ['search_notes completed'], shows: 'Memory then stays flat' },
  citations: { cards: ['search_notes completed'], shows: 'Partly supported' },
  abstains: { cards: ['search_notes empty'], shows: 'ask the finance team' },
  'stop-sent': {
    holdsAt: isRunning,
    act: stopEmail,
    run: 'interrupted',
    cards: ['send_email completed'],
    shows: 'Stopped. “Send email” had already gone through.',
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
    async act(page) {
      await shows(thread(page), /Two habits worked.*Connection lost/s);
      await button(page, 'Retry').click();
    },
    cards: ['search_notes completed'],
    shows: 'Give every bug an owner',
  },
  'full-flow': {
    act: (page) => button(approval(page), 'Send email').click(),
    cards: ['search_notes completed', 'save_draft completed', 'send_email completed'],
    shows: 'Sent to team@example.com',
  },
};

async function openScripts(t, protocol = 'ai-sdk') {
  const page = await suite.openAssistant(t, `/?protocol=${protocol}`);
  await button(page, 'Scripts').click();
  await page.evaluate(() => runglass.speed(Infinity));
  return page;
}

async function play(page, name, protocol = 'ai-sdk') {
  const { holdsAt } = endings[name];
  if (!holdsAt) return button(page, bundledScripts.find((script) => script.name === name).title).click();
  const pauseAt = await eventsUntil(holdsAt, protocol, promptOf(name));
  await page.evaluate(([name, options]) => runglass.play(name, options), [name, { protocol, pauseAt }]);
}

for (const protocol of ['ai-sdk', 'ag-ui']) {
  test(`every script in the drawer ends as it should on ${protocol}`, async (t) => {
    const page = await openScripts(t, protocol);
    assert.equal(await page.locator('#scripts button').count(), Object.keys(endings).length);
    for (const [name, ending] of Object.entries(endings)) {
      await t.test(name, async () => {
        await play(page, name, protocol);
        await ending.act?.(page);
        await runIs(page, ending.run ?? 'done');
        await becomes(() => cards(page), ending.cards);
        await shows(thread(page), ending.shows);
        await page.waitForFunction(() => document.getAnimations().length === 0);
        if (protocol === 'ag-ui') await assertAccessible(page);
      });
    }
  });
}

test('a script asks before it sends a stopped email, and the assistant takes over what is typed', async (t) => {
  const page = await openScripts(t);
  await play(page, 'stop-unsent');
  await stopEmail(page);
  await shows(thread(page), endings['stop-unsent'].shows);
  await button(page, 'Continue').click();
  await approval(page).waitFor();
  await say(page, 'Did the email go?');
  await shows(thread(page), /was stopped before it left.*did not approve it/s);
  await page.locator('.rg-thread-row[data-current]').getByText('Email the agenda').waitFor();

  await play(page, 'no-results');
  await button(page, 'Try a broader search').click();
  await shows(thread(page), 'These are all your notes');

  await play(page, 'full-flow');
  await button(approval(page), 'Edit').click();
  const recipient = page.getByRole('textbox', { name: 'To', exact: true });
  await recipient.fill('');
  await say(page, 'yes');
  await shows(approval(page), 'To is required');
  await recipient.fill('leads@example.com');
  await say(page, 'yes');
  await page.locator('.rg-tool[data-status=rejected]').waitFor();
  await runIs(page, 'awaiting_approval');
  await say(page, 'yes');
  await shows(thread(page), 'leads@example.com');
  await runIs(page, 'done');
  await page.evaluate(() => void runglass.goTo(3));
  await shows(page.locator('#script-bar'), 'A recorded state, to read only.');
  assert.equal(await composer(page).count(), 0);
  await page.evaluate(() => void runglass.goTo());
  await shows(page.locator('#script-bar'), 'What you type goes to the assistant.');
  await button(page, 'Leave').click();
  await shows(thread(page), 'These are all your notes');
  assert.equal(await button(page, 'Try a broader search').count(), 0);
});

test('an answer, the draft and the theme outlast a reload, and code and formulas are drawn', async (t) => {
  const page = await suite.openAssistant(t);
  await page.getByLabel('Theme').selectOption('dark');
  const held = suite.pauses.hold('text', 3);
  await button(page, 'Where do we break even?').click();
  await held;
  await shows(thread(page), 'From your notes');
  await composer(page).fill('How can we make imports faster?');
  await page.reload();
  await shows(thread(page), 'From your notes');
  suite.pauses.release();
  await shows(thread(page), /break even at 500 seats.*Supported/s);
  await page.locator('.rg-thread math').waitFor();
  assert.equal(await page.locator('html').getAttribute('data-theme'), 'dark');
  await page.getByLabel('Theme').selectOption('system');
  await button(page, 'Send').click();
  await page.locator('.rg-code').getByText('await', { exact: true }).first().waitFor();
});

test('"yes" sends the email, which a new conversation does not hide, and only the notes need sources', async (t) => {
  const page = await suite.openAssistant(t);
  const sent = emails().length;
  await say(page, EMAIL);
  await approval(page).waitFor();
  const held = suite.pauses.hold('leaving');
  await say(page, 'Yes, please');
  await held;
  await button(page, 'New conversation').click();
  await page.locator('.rg-thread-row:has([data-state=working]) .rg-thread-open').click();
  suite.pauses.release();
  await shows(thread(page), /to team@example.com was sent\..*Supported/s);
  assert.equal(emails().length, sent + 1);
  await say(page, 'Did the email go?');
  await shows(page.locator('.rg-assistant').nth(1), 'was sent.');
  await runIs(page, 'done');
  assert.deepEqual([await page.locator('.rg-level').count(), await page.locator('.rg-unsourced').count()], [1, 0]);
});

test('each citation of a summary opens a passage, and a Stop tells two sends of one email apart', async (t) => {
  const page = await suite.openAssistant(t);
  await say(page, EMAIL);
  await shows(approval(page), /To\s+team@example.com\s+Subject\s+Notes on launch\s+Body/);
  const markers = await page.locator('.rg-cite').all();
  assert.equal(markers.length, 4);
  for (const marker of markers) {
    await marker.click();
    await page.locator('mark.rg-passage').waitFor();
    await page.keyboard.press('Escape');
  }
  async function stopBefore(moment) {
    const held = suite.pauses.hold(moment);
    await button(approval(page), 'Send email').click();
    await held;
    await button(page, 'Stop').click();
  }
  await stopBefore('leaving');
  await button(page, 'Continue').click();
  await stopBefore('receipt');
  await shows(thread(page), '“Send email (2 of 2)” had already gone through. “Send email (1 of 2)” did not run.');
});

test('nothing says Thinking… while a text grows above its source', async (t) => {
  const page = await suite.openAssistant(t);
  const before = ['From your notes:', '**Sample pricing: the break-even point**'].join(' ');
  const sentence = 'A seat sells for $12 a month and costs $4 to serve [N8].';
  void suite.pauses.hold('text', `${before} ${sentence}`.split(' ').length);
  await say(page, 'Where do we break even?');
  await page.locator('.rg-source').waitFor();
  await runIs(page, 'streaming');
  assert.equal(await page.locator('.rg-status').innerText(), '');
});

test('on a phone the suggestions take one row, and a note and its own page fit the screen', async (t) => {
  const page = await suite.openAssistant(t);
  await page.setViewportSize({ width: 390, height: 720 });
  const overflow = (locator) =>
    locator.evaluate((box) => {
      const { left, right } = box.getBoundingClientRect();
      return Math.max(0, -left, right - innerWidth, box.scrollWidth - box.clientWidth);
    });
  const tops = await page.locator('.rg-suggestion').evaluateAll((all) => all.map(({ offsetTop }) => offsetTop));
  assert.deepEqual([tops.length, new Set(tops).size], [4, 1]);
  await say(page, 'How can we make imports faster?');
  await page.getByRole('button', { name: /^Sample design: the streaming parser/ }).click();
  assert.equal(await overflow(page.getByRole('dialog')), 0);
  await page.keyboard.press('Escape');
  await page.locator('.rg-cite').first().click();
  await page.goto(await page.getByRole('link', { name: 'Open the original' }).getAttribute('href'));
  await page.getByRole('heading', { name: 'Sample design: the streaming parser' }).waitFor();
  await page.locator('.rg-code').waitFor();
  assert.equal(await overflow(page.locator('html')), 0);
  await assertAccessible(page);
});

test('no hover style applies on a touch screen, where it would stay after a tap', async (t) => {
  const page = await suite.openAssistant(t);
  const sticky = await page.evaluate(() => {
    const selectorsIn = (rule) => {
      if (rule.conditionText === '(hover: hover)') return [];
      const own = rule.selectorText?.split(', ') ?? [];
      // A rule for both states only holds its own against a hover rule.
      const hovers = own.filter((one) => one.includes(':hover') && !own.includes(one.replace(':hover', '')));
      return [...hovers, ...[...(rule.cssRules ?? [])].flatMap(selectorsIn)];
    };
    return [...document.styleSheets].flatMap(selectorsIn);
  });
  assert.deepEqual(sticky, []);
});

test('Thinking… shows while the assistant is silent, and Stop reaches it without a frame or a timer', async (t) => {
  const page = await suite.openAssistant(t);
  await assertAccessible(page);
  const held = suite.pauses.hold('text');
  await say(page, 'Hello');
  await held;
  await page.getByText('Thinking…').waitFor();
  await assertAccessible(page);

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
  const page = await suite.openAssistant(t);
  await say(page, 'What are the launch risks?');
  const reason = page.getByRole('textbox', { name: 'Reason (optional)' });
  await button(page, 'Bad answer').click();
  await button(page, 'Submit').click();
  await reason.waitFor({ state: 'detached' });
  await button(page, 'Bad answer').click();
  await reason.fill('<b>Too short</b>');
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
  const page = await suite.openAssistant(t);
  await page.setViewportSize({ width: 360, height: 700 });
  async function tabTo(target, key = 'Tab') {
    await target.waitFor();
    for (let presses = 0; !(await target.evaluate((element) => element.matches(':focus'))); presses++) {
      assert.ok(presses < 30, 'The control cannot be reached.');
      await page.keyboard.press(key);
    }
  }
  await tabTo(composer(page));
  await page.keyboard.insertText(EMAIL);
  await page.keyboard.press('Enter');
  await tabTo(button(approval(page), 'Edit'), 'Shift+Tab');

  const boxes = await Promise.all(
    ['Send email', 'Edit', 'Cancel'].map((name) => button(approval(page), name).boundingBox()),
  );
  assert.equal(new Set(boxes.map(({ width, height }) => `${Math.round(width)}x${height}`)).size, 1);
  assert.ok(boxes[0].y < (await composer(page).boundingBox()).y);
  await shows(approval(page), /team@example.com.*Notes on launch.*help pages are unwritten/s);
  assert.equal(await page.evaluate(() => document.querySelector('.rg-scroller').scrollWidth), 360);
  await screenshot(page, 'approval-phone');
  await assertAccessible(page);

  await page.keyboard.press('Enter');
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.insertText('leads@example.com');
  await assertAccessible(page);
  await tabTo(button(approval(page), 'Send email'));
  await page.keyboard.press('Enter');
  await page.getByText('Here it is with your changes.').waitFor();
  await tabTo(button(approval(page), 'Send email'), 'Shift+Tab');
  await page.keyboard.press('Enter');
  await runIs(page, 'done');
  await hasFocus(composer(page));
  assert.ok(emails().some(({ to }) => to === 'leads@example.com'));

  await tabTo(page.getByRole('button', { name: /^Sample launch: kickoff/ }), 'Shift+Tab');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByText('Out of scope: offline mode').waitFor();
  await assertAccessible(page);
});

test('regenerating past a sent email asks first', async (t) => {
  const page = await suite.openAssistant(t);
  await say(page, EMAIL);
  await button(approval(page), 'Send email').click();
  await runIs(page, 'done');
  const sent = emails().length;
  const question = page.getByRole('group', { name: 'This may happen twice' });
  await button(page, 'Regenerate').click();
  await hasFocus(button(question, 'Cancel'));
  await page.keyboard.press('Enter');
  await question.waitFor({ state: 'detached' });
  assert.equal(emails().length, sent);

  await button(page, 'Regenerate').click();
  // The second click of a double click lands on whatever has come under the pointer.
  await button(question, 'Go ahead').dispatchEvent('click', { detail: 2 });
  await frames(page);
  assert.deepEqual([await question.count(), await approval(page).count()], [1, 0]);
  await button(question, 'Go ahead').dblclick();
  await button(approval(page), 'Send email').click();
  await page.getByText('2/2').waitFor();
  await runIs(page, 'done');
  assert.equal(emails().length, sent + 1);
});

for (const example of ['own-fetch', 'own-fetch-react']) {
  test(`the ${example} example is in the menu, and shows an answer and its calls`, async (t) => {
    const page = await suite.open(t, '/threads/');
    await button(page, 'Examples').click();
    await page.locator(`nav a[href="/${example}/"]`).click();
    await button(page, 'Ask').click();
    await page.getByRole('status').getByText('done').waitFor();
    await shows(page.locator('ul'), /search_notes: completed.*read_note: completed.*someone else/s);
    const labels = await page
      .locator('.rg-table-action')
      .evaluateAll((all) => all.map((one) => getComputedStyle(one, '::before').content));
    assert.deepEqual(labels, example === 'own-fetch' ? [] : ['"Copy table"', '"Download CSV"']);
    await assertAccessible(page);
  });
}
