import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../tools/setup/shell.ts';
import { browserSuite, button, composer, hasFocus, runIs, say, shows } from './harness.mjs';

const suite = browserSuite('tests/browser/fixture.js');

test('attributes alone run the email flow, themed by a variable and a part', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync('runglass-chat { --rg-accent: rgb(1, 2, 3) } runglass-chat::part(bubble) { font-style: italic }');
    document.adoptedStyleSheets = [sheet];
    const element = main.appendChild(document.createElement('runglass-chat'));
    element.setAttribute('url', '/api/chat?script=full-flow');
    element.setAttribute('protocol', 'ag-ui');
  });
  await say(page, 'Go');
  await button(page.locator('.rg-approval'), 'Send email').click();
  await runIs(page, 'done');
  await hasFocus(composer(page));
  assert.ok('forwardedProps' in suite.backend.requests.at(-1).body);
  await shows(page.locator('.rg-assistant'), /Sent to team@example.com/);
  assert.equal(
    await page.locator('.rg-primary').evaluate((send) => getComputedStyle(send).backgroundColor),
    'rgb(1, 2, 3)',
  );
  assert.equal(await page.locator('.rg-bubble').evaluate((bubble) => getComputedStyle(bubble).fontStyle), 'italic');
});

test('properties set before the upgrade count, and a run outlasts a move', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(async () => {
    window.element = document.implementation.createHTMLDocument().createElement('runglass-chat');
    element.sessionOptions = { url: '/chat', fetch: wire.fetch };
    element.options = { strings: { assistant: 'Guide' } };
    main.append(element);
    const sending = element.session.send('Go');
    await frame();
    element.remove();
    await wire.answer(1, 'Still here');
    await sending;
    window.whileAway = element.shadowRoot.childElementCount;
    main.append(element);
  });
  await shows(page.getByRole('article', { name: 'Guide' }), /Still here/);
  assert.equal(await page.evaluate('whileAway'), 0);

  await page.evaluate(() => {
    element.session = createSession({ url: '/chat', messages: earlier(2) });
  });
  await page.getByText('Question 0?').waitFor();
  assert.equal(await page.getByText('Still here').count(), 0);
});

test('the single file shows a session from another copy of the package', async (t) => {
  const [type, shell] = suite.files.get('/fixture');
  suite.files.set('/element.js', ['text/javascript', readFileSync(join(root, 'dist/element.js'), 'utf8')]);
  suite.files.set('/single', [
    type,
    shell.replace('<script', '<script type="module" src="/element.js"></script><script'),
  ]);
  const page = await suite.open(t, '/single');
  await page.evaluate(() => {
    const session = createSession({ url: '/chat', messages: earlier(2) });
    main.append(Object.assign(document.createElement('runglass-chat'), { session }));
  });
  await page.getByText('Answer 1 of many.').waitFor();
});

test('the entry loads on a server', async () => {
  const { defineChatElement } = await import('runglass/element');
  assert.doesNotThrow(() => defineChatElement());
});
