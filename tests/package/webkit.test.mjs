// The demo's main flow in Debian's WebKitGTK, through WebDriver. Playwright drives only its own build of WebKit.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../tools/setup/shell.ts';
import { webKitDriverPath, xvfbPath } from '../../tools/setup/system.ts';
import { startAssistant } from '../support/assistant.mjs';
import { until } from '../support/waiting.mjs';

const ENTER = '\ue007';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Gives a function that sends a WebDriver command to a new session. */
async function launchWebKit(t) {
  const groups = [];
  // Each leads a process group, so that the browser's own processes end with it.
  const start = (program, args, options) =>
    groups[groups.push(spawn(program, args, { detached: true, ...options })) - 1];
  t.after(() => {
    for (const { pid, exitCode } of groups.reverse()) if (exitCode === null) process.kill(-pid);
  });
  const screen = ['-displayfd', '1', '-screen', '0', '1100x900x24', '-nolisten', 'tcp'];
  const display = start(await xvfbPath(), screen, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [number] = await once(display.stdout, 'data');
  const port = await freePort();
  const env = { ...process.env, DISPLAY: `:${String(number).trim()}`, WEBKIT_DISABLE_COMPOSITING_MODE: '1' };
  start(await webKitDriverPath(), [`--port=${port}`], { env, stdio: 'ignore' });

  async function ask(path, body) {
    const init = body && { method: 'POST', body: JSON.stringify(body) };
    const { value } = await (await fetch(`http://127.0.0.1:${port}/${path}`, init)).json();
    assert.ok(!value?.error, `${path}: ${value?.error} ${value?.message}`);
    return value;
  }
  await until(() => ask('status').catch(() => false));
  const { sessionId } = await ask('session', { capabilities: {} });
  return (path, body) => ask(`session/${sessionId}/${path}`, body);
}

test('the demo in WebKit: search, draft, approve, sent; then a Stop', { timeout: 240_000 }, async (t) => {
  const { url, pauses, sent } = await startAssistant(t);
  const command = await launchWebKit(t);
  const evaluate = (code) => command('execute/sync', { script: `return ${code}`, args: [] });
  const query = (selector) => `document.querySelector(${JSON.stringify(selector)})`;
  async function find(selector) {
    await until(
      () => evaluate(`Boolean(${query(selector)})`),
      () => `Nothing matches ${selector}`,
    );
    return `element/${Object.values(await command('element', { using: 'css selector', value: selector }))[0]}`;
  }
  const type = async (selector, text) => command(`${await find(selector)}/value`, { text });
  const runIs = (status) => find(`.rg-thread[data-run=${status}]`);

  await command('url', { url });
  await evaluate("window.errors = [], addEventListener('error', ({ message }) => errors.push(message))");
  await type('textarea[aria-label=Message]', `Summarise my launch notes and email the team${ENTER}`);
  await runIs('awaiting_approval');
  assert.equal(await evaluate(`${query('.rg-thread li .rg-cite')}.textContent`), 'N1');
  // The styles that undo a page's reset must leave our own as they are.
  assert.notEqual(await evaluate(`getComputedStyle(${query('.rg-bubble')}).paddingLeft`), '0px');
  assert.equal(sent().length, 0);
  mkdirSync(join(root, 'build/screenshots'), { recursive: true });
  writeFileSync(join(root, 'build/screenshots/webkit.png'), await command('screenshot'), 'base64');
  await type('.rg-approve', ENTER);
  await runIs('done');
  assert.match(await evaluate(`${query('.rg-thread')}.textContent`), /to team@example.com was sent/);

  const held = pauses.hold('text', 2);
  await type('textarea[aria-label=Message]', `What are the launch risks?${ENTER}`);
  await held;
  await command(`${await find('[data-action=stop]')}/click`, {});
  await runIs('interrupted');
  assert.equal(sent().length, 1);
  assert.deepEqual(await evaluate('errors'), []);
});
