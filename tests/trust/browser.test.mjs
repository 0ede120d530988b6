import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createSession } from 'runglass';
import { bundledScripts } from 'runglass/testing';
import { assertAccessible, browserSuite, button, frames, runIs, say, screenshot, shows } from '../browser/harness.mjs';
import { becomes, until } from '../support/waiting.mjs';
import { recordsIn, runglass, startReviewer } from './support.mjs';

const suite = browserSuite('tests/trust/fixture.js');
const promptOf = (name) => bundledScripts.find((script) => script.name === name).prompt;

const QUESTION = 'Are we ready to launch?';
const feedback = () =>
  existsSync(join(suite.feedbackFolder, 'feedback.jsonl')) ? recordsIn(suite.feedbackFolder, 'feedback.jsonl') : [];

/** Each marked sentence, put together from its pieces. */
const marked = (page) =>
  page.locator('.rg-unsourced').evaluateAll((pieces) =>
    pieces
      .map((piece) => piece.textContent + (piece.dataset.label ? '\n' : ''))
      .join('')
      .split('\n')
      .slice(0, -1),
  );

test('a thumbs-down goes through the reviewer to a dataset and the golden set', async (t) => {
  const reason = '<img src=x onerror=alert(1)> =HYPERLINK("x") $x^2$';
  const page = await suite.openAssistant(t);
  await say(page, QUESTION);
  await button(page, 'Bad answer').click();
  await page.getByRole('textbox', { name: 'Reason (optional)' }).fill(reason);
  await page.keyboard.press('Enter');
  await until(() => feedback().length === 2);

  for (const protocol of ['ai-sdk', 'ag-ui']) {
    for (const name of ['two-tools', 'tool-fails', 'no-results', 'research', 'full-flow']) {
      const url = `${suite.url}/api/chat`;
      const session = createSession({ protocol, url, feedback: `${url}/feedback`, body: { task: name } });
      await session.send(promptOf(name));
      if (name === 'full-flow') await session.approve(session.getSnapshot().run.blocker.toolCallId);
      session.giveFeedback(session.getSnapshot().messages[1].id, { type: 'thumb', value: 'down' });
      await until(() => session.getSnapshot().messages[1].feedback.status === 'sent');
      session.dispose();
    }
  }
  await suite.backend.idle();

  await page.goto(await startReviewer(t, suite.feedbackFolder, '--labelled-by', 'model', '--app', suite.url));
  await page.getByText('Feedback events: 12, each with its trace').waitFor();
  await button(page, 'Negative 11').waitFor();
  for (let index = 0; index < 11; index++) {
    const trace = page.locator('.rg-review-trace').nth(index);
    const prompt = await trace.locator('.rg-review-prompt').textContent();
    await trace.click();
    await page.locator('.rg-bubble', { hasText: prompt }).waitFor();
    await runIs(page, 'done');
    assert.equal(await page.locator('.rg-message').count(), 2, prompt);
    if (index === 10) {
      await page.getByRole('checkbox', { name: 'unsupported' }).check();
      await page.getByText('Not saved yet').waitFor();
      await button(page, 'Reload').click();
      await page.getByText('The logs have been read again.').waitFor();
    }
    await button(page, index === 10 ? 'Fail' : 'Pass').click();
    await button(page, `Labelled ${index + 1}`).waitFor();
  }
  await shows(page.locator('.rg-review-trace[aria-current]'), /^Are we ready to launch\?\s+fail/);
  await becomes(() => page.locator('.rg-review-reason').allTextContents(), [reason]);
  assert.equal(await page.locator('img').count(), 0);
  const source = page.locator('.rg-review-replay .rg-source > a').first();
  await shows(source, new URL(suite.url).host);
  assert.ok((await source.getAttribute('href')).startsWith(`${suite.url}/api/notes/`));
  await button(page, 'Add to golden set').click();
  await page.getByText('Added to golden.jsonl').waitFor();
  await button(page, 'Add to golden set').click();
  await page.getByText('Already in golden.jsonl, which has 1 case.').waitFor();
  await button(page, 'Export dataset').click();
  await page.getByText('Exported 11 cases to evals.jsonl.').waitFor();
  await screenshot(page, 'review');
  await button(page, 'Tasks 12').click();
  await page.getByRole('row', { name: /^research 2 of 2 0 \d+\.\d s$/ }).waitFor();
  await assertAccessible(page);
  await screenshot(page, 'review-tasks');

  const cases = recordsIn(suite.feedbackFolder, 'evals.jsonl');
  const traces = new Set(cases.map(({ metadata }) => metadata.trace_id));
  assert.deepEqual(traces, new Set(feedback().map((event) => event.trace_id)));
  for (const { vars, metadata } of cases) {
    assert.equal(vars.input, metadata.task ? promptOf(metadata.task) : QUESTION);
    assert.ok(metadata.output.length > 20);
  }
  const { verdict, tags, reasons, labelled_by } = cases.at(-1).metadata;
  assert.deepEqual([verdict, tags, reasons, labelled_by], ['fail', ['unsupported'], [reason], 'model']);
  assert.match(runglass(['calibrate'], { cwd: suite.feedbackFolder }).stdout, /Supported +0 of 1/);

  // Without the app's address, a source is no link. A deleted thread leaves no words in the list.
  const reviewer = await startReviewer(t, suite.feedbackFolder);
  await page.goto(reviewer);
  await page.getByRole('button', { name: QUESTION }).click();
  await shows(source, '/api/notes/');
  assert.equal(await page.locator('.rg-review-replay a[href]').count(), 0);
  await page.goto('/');
  await button(page, `Delete ${QUESTION}`).press('Enter');
  await button(page, 'Delete').click();
  await button(page, `Delete ${QUESTION}`).waitFor({ state: 'detached' });
  await until(async () => {
    await page.goto(reviewer);
    return /^Trace .*no trace/s.test(await page.locator('.rg-review-trace').nth(10).innerText());
  });
});

test('in the notes assistant, markers open their passage, and what has no source is marked', async (t) => {
  const page = await suite.openAssistant(t, '/?protocol=ag-ui');
  await button(page, 'Scripts').click();
  await page.evaluate(() => runglass.speed(Infinity));
  await button(page, 'Citations').click();
  await page.getByText('Partly supported').waitFor();
  await becomes(
    () => marked(page),
    ['Most customers will upgrade in the first week.', 'Support has hired two more people [3].'],
  );
  await assertAccessible(page);
  await screenshot(page, 'citations');
  await page
    .getByRole('link', { name: /^Source 1/ })
    .first()
    .click();
  await becomes(() => page.locator('dialog mark').textContent(), 'Crashes fell from 2.1% to 0.3% of sessions.');
  await screenshot(page, 'citations-source');
  await page.keyboard.press('Escape');

  // The second source has one passage, and two markers.
  for (const [index, shown] of [
    /closest passage.*\n3\. The pricing page needs a legal review\.$/s,
    /cited passage.*\nThe help pages are not written yet$/s,
  ].entries()) {
    await page
      .getByRole('link', { name: /^Source 2/ })
      .nth(index)
      .click();
    await page.locator('dialog mark').waitFor();
    assert.match((await page.locator('dialog :is(mark, [role=status])').allTextContents()).join('\n'), shown);
    await page.keyboard.press('Escape');
  }

  await say(page, promptOf('abstains'));
  await page.getByRole('group', { name: 'No answer' }).getByText('None of your notes matches').waitFor();
  await runIs(page, 'done');
  assert.equal(await page.locator('.rg-assistant').last().locator('.rg-level').count(), 0);
  await screenshot(page, 'abstention');
});

test('after Continue, each marker opens the source that had its id when it was written', async (t) => {
  const page = await suite.open(t, '/ask/');
  const answers = [
    [
      { type: 'citation', id: 1, title: 'Tides', passage: 'Twice a day.' },
      { type: 'token', text: 'High [1]. And' },
    ],
    [
      { type: 'token', text: 'Full [1].' },
      { type: 'citation', id: 1, title: 'Moon', passage: 'Monthly.' },
      { type: 'done' },
    ],
  ];
  await page.route('**/api/ask', (route) => {
    const body = answers.shift().map((event) => `data: ${JSON.stringify(event)}\n\n`);
    return route.fulfill({ contentType: 'text/event-stream', body: body.join('') });
  });
  await say(page, 'When?');
  await button(page, 'Retry').click();
  await page
    .locator('.rg-announcer')
    .getByText(/High \[1\]\..*Full \[1\]\./s)
    .waitFor({ state: 'attached' });
  const titles = await page.locator('.rg-cite').evaluateAll((markers) => markers.map(({ title }) => title));
  assert.deepEqual(titles, ['Source 1: Tides', 'Source 1: Moon']);
});

test('markers bind as sources come, marks keep the selection, and every view has them', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => begin({}, 'It is **so** [1]. This has *no* source at all. Last [D2]'));
  await page.getByText('source at all').waitFor();
  assert.equal(await page.locator('.rg-cite, .rg-cite-missing').count(), 0);
  await page.evaluate(() => wire.push(source('a')));
  await page.getByRole('link', { name: 'Source 1: a (example.com)' }).waitFor();
  await page.evaluate(() => {
    const text = document.querySelector('.rg-markdown em').nextSibling;
    getSelection().setBaseAndExtent(text, 1, text, 20);
    return finish(source('D2'), { type: 'data-support', data: { score: 0.93 } });
  });
  await becomes(() => marked(page), ['This has no source at all.']);
  assert.equal(await page.evaluate(() => getSelection().toString()), 'source at all. Last');
  assert.doesNotMatch(await page.locator('.rg-assistant').textContent(), /upport|0\.93/);

  await page.evaluate(() => mountElsewhere());
  await until(async () => (await marked(page)).length === 3);
  const lines = await page
    .locator('.rg-unsourced')
    .evaluateAll((all) => all.map((one) => getComputedStyle(one).textDecorationStyle));
  assert.deepEqual(new Set(lines), new Set(['dotted']));
});

test('marks follow what a gate lets through, however late', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(async () => {
    const gate = sentenceGate({ check: (text) => turned.then(() => !text.includes('Secret')) });
    const { promise: turned, resolve } = Promise.withResolvers();
    await begin({}, 'Cited [1]. Not cited. Secret here.', { gate, reveal: smoothReveal() });
    await finish(source('a'));
    resolve();
  });
  await becomes(() => marked(page), ['Not cited.']);
});

test('unsourced sentences can be hidden without ever showing, or noted once', async (t) => {
  const page = await suite.open(t);
  const text = 'Kept [1]. Dropped.\n\n- Gone [7]\n- Stays [1]';
  await page.evaluate(
    (text) => begin({ unsourced: 'hide' }, '').then(() => wire.push(source('a')) ?? wire.text(text)),
    text,
  );
  await page.getByText('once it has been checked').waitFor();
  await frames(page);
  assert.doesNotMatch(await page.locator('.rg-assistant').innerText(), /Dropped/);
  await page.evaluate(() => finish());
  await shows(page.locator('.rg-markdown'), /^Kept \[1\]\.\s+Stays \[1\]$/);
  assert.equal(await page.getByRole('listitem').count(), 1);
  await page.getByText('2 statements with no source are hidden.').waitFor();
  const spoken = () => page.locator('.rg-assistant').evaluate((message) => spokenText(message));
  assert.match(await spoken(), /^Kept \[1\]\.\s+Stays \[1\]$/);
  await button(page, 'Show').click();
  await page.getByText('Dropped.').waitFor();
  assert.match(await spoken(), /Dropped/);

  await page.evaluate((text) => begin({ unsourced: 'note' }, text).then(() => finish(source('a'))), text);
  await becomes(() => page.locator('.rg-trust-header').textContent(), '2 statements in this answer have no source.');
  await page.evaluate((text) => begin({}, text).then(() => finish()), text);
  assert.equal(await page.locator('.rg-unsourced, .rg-trust-note, .rg-level').count(), 0);
});

test("a provider's ranged citation gets a marker that scrolls a web page to its passage", async (t) => {
  const page = await suite.open(t);
  suite.files.set('/long', [
    'text/html',
    `<link rel="icon" href="data:,">${'<p>Filler.'.repeat(300)}<p>A well-known fact, and more.`,
  ]);
  await page.evaluate(async (url) => {
    await begin({}, '😀 First. **Second** one. Third.');
    const citations = [
      { source: { url, title: 'Long' }, startIndex: 10, endIndex: 25, citedText: 'A well-known fact, and more.' },
    ];
    wire.push({ ...wire.say.endText()[0], citations }, { type: 'finish' });
    wire.close();
  }, `${suite.url}/long`);
  await runIs(page, 'done');
  await becomes(() => marked(page), ['😀 First.', 'Third.']);
  await becomes(() => page.locator('.rg-markdown').textContent(), '😀 First. Second one.[1] Third.');
  const [opened] = await Promise.all([page.context().waitForEvent('page'), page.locator('.rg-cite').click()]);
  await until(() => opened.evaluate(() => scrollY > 1000).catch(() => false));
  await opened.close();
});

test('a double click dismisses one notification, a mute loses none, and Escape leaves only the editor', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => mountInDialog());
  const titles = () => page.locator('.rg-notifications strong').allTextContents();
  await button(page, 'Dismiss').first().dblclick();
  await becomes(titles, ['Second', 'Third']);
  await button(page, 'Mute news').first().click();
  await becomes(titles, []);
  await button(page, 'Unmute news').click();
  await becomes(titles, ['Second', 'Third']);

  await button(page, 'Edit: Likes tea.').click();
  await page.keyboard.press('Escape');
  await frames(page);
  assert.deepEqual([await page.getByRole('textbox').count(), await page.getByRole('dialog').count()], [0, 1]);
  await page.keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'hidden' });
});

test('marks find their place in every sample of Markdown', async (t) => {
  const page = await suite.open(t);
  const samples = JSON.parse(readFileSync('tests/markdown/cases.json', 'utf8')).map((sample) => sample.markdown);
  const misplaced = await page.evaluate(async (texts) => {
    const found = [];
    for (const text of texts) {
      await begin({}, text);
      await finish(source('zz'));
      if (document.querySelector('.rg-assistant').dataset.unsourced !== 'mark') found.push(text);
    }
    return found;
  }, samples);
  assert.ok(samples.length >= 50 && samples.every(Boolean));
  assert.deepEqual(misplaced, []);
});

test('a copy and an edited draft are reported, and a failed event goes again', async (t) => {
  const page = await suite.open(t, '/fixture', { expected: /ERR_FAILED/ });
  await page.evaluate(() => mountScripted());
  const from = suite.backend.feedback.length;
  const events = () => suite.backend.feedback.slice(from).map(({ type, value }) => [type, value]);
  await say(page, promptOf('full-flow'));
  await button(page, 'Edit').click();
  const body = page.getByRole('textbox', { name: 'body' });
  const words = (await body.inputValue()).split(/\s+/);
  await body.fill(words.slice(3).join(' '));
  await button(page.locator('.rg-approval'), 'Send email').click();
  await until(() => events().length === 1);
  await button(page.locator('.rg-approval'), 'Send email').click();
  await runIs(page, 'done');
  await page.locator('.rg-assistant .rg-copy').click();
  await until(() => events().length === 2);

  await page.route('**/feedback', (route) => route.abort());
  await button(page, 'Good answer').click();
  await page.getByText('Feedback not sent').waitFor();
  await page.unrouteAll();
  await until(() => events().length === 3);
  assert.deepEqual(events(), [
    ['edit', 3 / words.length],
    ['copy', true],
    ['thumb', 'up'],
  ]);
  await until(() => page.evaluate(() => !Object.keys(localStorage).join().includes('feedback')));
});

test('memory says why it was used, and a refused change rolls back', async (t) => {
  const page = await suite.openAssistant(t);
  await say(page, 'What do you remember?');
  const used = page.getByRole('group', { name: 'Remembered for this answer' });
  await used.getByText('Why: The assistant looked at every memory.').first().waitFor();
  await used.getByRole('button', { name: /^Delete: Works in/ }).click();
  await used.getByText('That memory was not deleted. Your workspace profile sets this one.').waitFor();
  await used.locator('s').waitFor({ state: 'detached' });
  await screenshot(page, 'memory-use');

  await button(page, 'Memory').click();
  const dialog = page.getByRole('dialog', { name: 'Memory' });
  await dialog.getByRole('button', { name: /^Edit: Sends/ }).click();
  await dialog.getByRole('textbox').fill('Sends it on <b>Mondays</b>.');
  await page.keyboard.press('Enter');
  await used.getByText('At the time it said: Sends the weekly update').waitFor();
  await dialog.getByText('Sends it on <b>Mondays</b>.').waitFor();
  await assertAccessible(page);
  await screenshot(page, 'memory');
});

test('the fourth notification goes to the digest, and one click mutes a category', async (t) => {
  const page = await suite.open(t, '/');
  await button(page, 'Notifications').click();
  for (let count = 0; count < 4; count++) await button(page, 'Send a sample').click();
  await page.getByText('1 more in your digest').waitFor();
  await assertAccessible(page);
  await screenshot(page, 'notifications');
  await button(page, 'Mute reminders').first().click();
  const opening = page.context().waitForEvent('page');
  await page.getByRole('link', { name: /^Open/ }).click();
  const note = await opening;
  await note.getByText('Hosting').waitFor();
  await note.close();
  await page.getByText(/suggestions at \d+:00, 1 of 1/).waitFor();
  await page.getByText('Nothing new.').waitFor();
  await button(page, 'Unmute reminders').waitFor();
});
