// npm run real-agent: `runglass acp` with opencode from npm, in a scratch folder, against a stand-in model on loopback.
// It is no part of `npm test`, as the agent is a download of about 200 MB.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { launchChromium } from '../../tools/setup/browser.ts';
import { cacheFolder, installOnce } from '../../tools/setup/cache.ts';
import { run } from '../../tools/setup/shell.ts';
import { button, runIs, say, screenshot, shows } from '../browser/harness.mjs';
import { pageAt, serving, upstream } from '../gateway/support.mjs';
import { scratchFolder } from '../server/support/http.mjs';
import { callsOf, runOf, texts } from '../server-threads/support.mjs';
import { becomes, until } from '../support/waiting.mjs';

/** The program itself, which the package opencode-ai only picks. */
const PACKAGE = `opencode-${process.platform}-${process.arch}`;
const PIN = `${PACKAGE}@1.19.5`;
const TURNED_OFF = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'CLAUDE_CODE', 'EXTERNAL_SKILLS'];

const bash = (command) => ['bash', { command, description: 'A sample command' }];
const callsIn = (project) => ({
  halfway: bash('echo started; touch first; sleep 60; touch second'),
  never: bash('touch never'),
  greet: bash('echo Hello from a shell'),
  write: ['write', { filePath: join(project, 'note.txt'), content: 'High tide\n' }],
});

/** Makes the call that the user's last message names, and otherwise answers in words. */
const standIn = (calls) => async (request) => {
  const { messages, tools } = request.body;
  const { role, content } = messages.at(-1);
  const [name, input] = (tools && role === 'user' && calls[content[0]?.text ?? content]) || [];
  const call = { index: 0, id: 'call_1', type: 'function', function: { name, arguments: JSON.stringify(input) } };
  const chunk = (delta, reason) => ({ id: 'sample', choices: [{ index: 0, delta, finish_reason: reason }] });
  await request.send(
    chunk({ role: 'assistant', reasoning_content: 'Let me see.' }),
    chunk(name ? { tool_calls: [call] } : { content: 'Done.' }),
    { ...chunk({}, name ? 'tool_calls' : 'stop'), usage: { prompt_tokens: 900, completion_tokens: 20 } },
    'data: [DONE]\n\n',
  );
  request.response.end();
};

function environment(baseURL) {
  const home = scratchFolder();
  // With no ripgrep on its path, it would download one.
  mkdirSync(join(home, 'bin'));
  writeFileSync(join(home, 'bin/rg'), '#!/bin/sh\n', { mode: 0o755 });
  const models = { sample: { name: 'Stand-in', limit: { context: 100_000, output: 1000 } } };
  const config = {
    ...{ autoupdate: false, share: 'disabled', snapshot: false, experimental: { openTelemetry: false } },
    ...{ model: 'local/sample', enabled_providers: ['local'], permission: { bash: 'ask', edit: 'ask' } },
    provider: { local: { npm: '@ai-sdk/openai-compatible', options: { baseURL }, models } },
  };
  return {
    // It gets none of this user's settings or keys.
    ...Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined])),
    ...Object.fromEntries(TURNED_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
    ...{ HOME: home, PATH: `${home}/bin:/usr/bin:/bin`, npm_config_offline: 'true', DO_NOT_TRACK: '1' },
    ...{ OPENCODE_PURE: '1', OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
  };
}

const cards = (device) => callsOf(device).map(({ status, outcomeUnknown }) => (outcomeUnknown ? 'unknown' : status));

test(PIN, async (t) => {
  const folder = cacheFolder('opencode', PIN);
  await installOnce(folder, () => run('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', PIN]));
  const cwd = realpathSync(scratchFolder());
  const model = await upstream(t, standIn(callsIn(cwd)));
  const env = environment(model.url);
  const agent = [join(folder, 'node_modules', PACKAGE, 'bin/opencode'), 'acp'];
  const start = (...own) => serving(t, ['acp', '--port', '0', ...own, '--', ...agent], { cwd, env });
  const exists = (file) => existsSync(join(cwd, file));
  const server = await start();
  const device = await server.device();

  await t.test('a call waits for permission, and after Stop it never ran', async () => {
    await device.session.send('never');
    assert.deepEqual([runOf(device).error, cards(device)], [undefined, ['awaiting_approval']]);
    assert.equal(callsOf(device)[0].input.command, 'touch never');
    await device.session.stop();
    await becomes(() => cards(device), ['cancelled']);
  });

  await t.test('a command that is killed halfway has an unknown outcome', async () => {
    await device.session.send('halfway');
    void device.session.approve(runOf(device).blocker.toolCallId);
    await until(() => exists('first') && callsOf(device)[1].output?.text?.includes('started'));
    await device.session.stop();
    await becomes(() => cards(device), ['cancelled', 'unknown']);
    await device.session.send('Well?');
    assert.deepEqual([texts(device).at(-1), exists('second'), exists('never')], ['Done.', false, false]);
  });

  await t.test('after a restart the agent has its session, and the thread its outcomes', async () => {
    server.child.kill('SIGTERM');
    await server.exited;
    const next = await start();
    const again = await next.device({ threadId: device.id });
    await again.session.send('And now?');
    assert.match(JSON.stringify(model.requests.at(-1).body), /halfway.*And now/);
    assert.deepEqual(cards(again), ['cancelled', 'unknown']);
    next.child.kill('SIGTERM');
    await next.exited;
  });

  await t.test('the page shows its modes, a diff, a command’s output and an earlier session', async (t) => {
    const [other, browser] = await Promise.all([start('--store', scratchFolder()), launchChromium()]);
    const page = await pageAt(t, browser, other.page);
    t.after(() => browser.close());
    await page.getByLabel('Session Mode').waitFor();
    for (const prompt of ['greet', 'write']) {
      await say(page, prompt);
      await runIs(page, 'awaiting_approval');
      await screenshot(page, `opencode-${prompt}`);
      await button(page, 'Allow once').click();
      await runIs(page, 'done');
    }
    assert.equal(readFileSync(join(cwd, 'note.txt'), 'utf8'), 'High tide\n');
    assert.match(await page.locator('.rg-acp-output').first().textContent(), /Hello from a shell/);
    assert.match(await page.locator('.rg-acp-diff').textContent(), /note\.txt.*High tide/);
    await button(page, 'Earlier sessions').click();
    await page.locator('dialog .rg-acp-command').last().click();
    await shows(page.locator('.rg-thread'), 'And now?');
    await screenshot(page, 'opencode-loaded');
    other.child.kill('SIGTERM');
    await other.exited;
  });
});
