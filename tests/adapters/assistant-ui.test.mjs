import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memoryStore } from 'runglass/server';
import { browserSuite, button, composer, say } from '../browser/harness.mjs';
import { serve } from '../server/support/http.mjs';
import { agentKit } from '../server-threads/agent.mjs';
import { becomes, until } from '../support/waiting.mjs';

const suite = browserSuite('tests/adapters/assistant-ui-fixture.jsx', { jsx: 'automatic', logLevel: 'error' });

const open = (t, protocol = 'ai-sdk') => suite.open(t, `/fixture#${protocol}`);
const tool = (page, name, status) => page.locator(`[data-tool=${name}][data-status=${status}]`);
const article = (page, index) => page.getByRole('article').nth(index);
const runIs = (page, status) => page.waitForFunction((is) => session.deref().getSnapshot().run.status === is, status);
const emails = (page) => page.evaluate(() => backend.effects.filter(({ name }) => name === 'send_email').length);

for (const protocol of ['ai-sdk', 'ag-ui']) {
  test(`${protocol}: an approval, feedback, and a reload that asks first`, async (t) => {
    const page = await open(t, protocol);
    await say(page, 'full-flow');
    await tool(page, 'search_notes', 'complete').waitFor();
    await button(page, 'Allow').waitFor();
    assert.equal(await emails(page), 0);
    await button(page, 'Allow').click();
    await tool(page, 'send_email', 'complete').waitFor();
    await runIs(page, 'done');
    assert.equal(await emails(page), 1);

    await button(article(page, 1), 'Bad').click();
    await page.waitForFunction(() => backend.feedback[0]?.value === 'down');

    const asked = page.waitForEvent('dialog').then(async (dialog) => [dialog.message(), await dialog.accept()]);
    await button(article(page, 1), 'Reload').click();
    assert.match((await asked)[0], /send_email/);
    await button(page, 'Deny').click();
    await tool(page, 'send_email', 'error').waitFor();
    assert.equal(await emails(page), 1);
  });
}

test('after Cancel, a tool shows what really became of it', async (t) => {
  for (const [script, status, sent] of [
    ['stop-sent', 'complete', 1],
    ['stop-unsent', 'error', 0],
  ]) {
    const page = await open(t);
    await page.evaluate(() => void backend.hold());
    await say(page, script);
    await page.evaluate(async () => {
      while (session.deref().getSnapshot().run.status !== 'running_tool') await backend.step();
    });
    await tool(page, 'send_email', 'running').waitFor();
    await button(page, 'Cancel').click();
    await tool(page, 'send_email', status).waitFor();
    assert.equal(await emails(page), sent);
  }
});

test('Cancel before the first token leaves the prompt in the thread', async (t) => {
  const page = await open(t);
  await page.evaluate(() => void backend.hold());
  await say(page, 'research');
  await button(page, 'Cancel').click();
  await runIs(page, 'interrupted');
  await becomes(() => page.getByRole('article').count(), 1);
  assert.match(await article(page, 0).textContent(), /^research/);
  assert.equal(await composer(page).inputValue(), '');
});

test("an edit makes a branch, and the picker moves the session's", async (t) => {
  const page = await open(t);
  await say(page, 'research');
  await runIs(page, 'done');
  await page.locator('cite').first().waitFor();
  await button(article(page, 0), 'Edit').click();
  await page.getByLabel('Edited message').fill('no-results');
  await page.keyboard.press('Enter');
  await tool(page, 'search_notes', 'complete').waitFor();
  await article(page, 0).getByText('2/2').waitFor();
  await runIs(page, 'done');
  await button(article(page, 0), 'Previous').click();
  await page.waitForFunction(() => session.deref().getSnapshot().messages[0].parts[0].text === 'research');
  await page.locator('cite').first().waitFor();
  await article(page, 0).getByText('1/2').waitFor();
});

test('an error shows, also before any answer', async (t) => {
  const page = await open(t);
  await say(page, 'connection-drops');
  await page.getByRole('alert').getByText('The connection was lost').waitFor();
  await page.evaluate(() => session.deref().send('Hello', { body: { script: 'missing' } }));
  await article(page, 3).getByRole('alert').getByText('404').waitFor();
});

test('on a thread that the server keeps, it sends, approves after a reload, and has only real branches', async (t) => {
  let sent = 0;
  const kit = agentKit({ store: memoryStore(), owner: () => 'ada', execute: () => ++sent });
  const { url } = await serve(t, (request) => {
    const [type, body] = suite.files.get(new URL(request.url).pathname) ?? [];
    return type ? new Response(body, { headers: { 'content-type': type } }) : kit.fetch(request);
  });
  // The server closes before the page does, which cuts off the stream that follows the thread.
  const page = await suite.open(t, new URL('/fixture#server', url).href, {
    expected: /Failed to load resource: net::/,
  });
  await say(page, 'Hi');
  await article(page, 1).getByText('Answer to Hi').waitFor();
  await runIs(page, 'done');
  assert.equal(await page.getByRole('group').count(), 0);

  await say(page, 'call send_email');
  await button(page, 'Allow').waitFor();
  await page.reload();
  await button(page, 'Allow').click();
  await article(page, 3).getByText('Answer to call send_email').waitFor();
  await runIs(page, 'done');

  page.once('dialog', (dialog) => dialog.accept());
  await button(article(page, 2), 'Edit').click();
  await page.getByLabel('Edited message').fill('Bye');
  await page.keyboard.press('Enter');
  await article(page, 3).getByText('Answer to Bye').waitFor();
  await runIs(page, 'done');
  await article(page, 2).getByText('2/2').waitFor();
  await button(article(page, 2), 'Previous').click();
  await tool(page, 'send_email', 'complete').waitFor();
  assert.equal(sent, 1);
});

test('after an unmount, the session is collected', async (t) => {
  const page = await open(t);
  await say(page, 'no-results');
  await runIs(page, 'done');
  await page.evaluate(() => {
    root.unmount();
    window.root = undefined;
  });
  await until(async () => {
    await page.requestGC();
    return page.evaluate(() => !session.deref());
  });
});
