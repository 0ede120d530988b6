// React's components and hooks on a thread that the kit leads, in StrictMode.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { memoryStore } from 'runglass/server';
import { launchChromium } from '../../tools/setup/browser.ts';
import { root } from '../../tools/setup/shell.ts';
import { fixtureFiles, runIs, say } from '../browser/harness.mjs';
import { serve } from '../server/support/http.mjs';
import { becomes } from '../support/waiting.mjs';
import { agentKit } from './agent.mjs';

test('a React page sends, reloads and approves, and the tool runs once', async (t) => {
  const files = await fixtureFiles(join(root, 'tests/server-threads/react-page.jsx'), { jsx: 'automatic' });
  let emails = 0;
  const kit = agentKit({ store: memoryStore(), owner: () => 'ada', execute: () => ++emails });
  const { url } = await serve(t, async (request) => {
    const { pathname } = new URL(request.url);
    const [type = 'text/plain', body] = files.get(pathname) ?? [];
    return pathname === '/api/chat' ? kit.fetch(request) : new Response(body, { headers: { 'content-type': type } });
  });
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  const lines = () => page.locator('#lines li').allTextContents();

  await page.goto(new URL('/fixture', url).href);
  await say(page, 'slow start');
  await becomes(lines, ['slow start', 'Answer to slow start']);
  await say(page, 'call send_email');
  await runIs(page, 'awaiting_approval');
  await page.reload();
  await page.locator('.rg-approve').click();
  await becomes(lines, ['slow start', 'Answer to slow start', 'call send_email', 'Answer to call send_email']);
  assert.deepEqual([emails, errors], [1, []]);
});
