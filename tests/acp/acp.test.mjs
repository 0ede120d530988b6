// `runglass acp` with a scripted agent.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { launchChromium } from '../../tools/setup/browser.ts';
import { root } from '../../tools/setup/shell.ts';
import { assertAccessible, button, composer, runIs, say, screenshot, shows } from '../browser/harness.mjs';
import { command, pageAt, serving, statusOf, upstream } from '../gateway/support.mjs';
import { callsOf, reaches, runOf, texts } from '../server-threads/support.mjs';
import { becomes, until } from '../support/waiting.mjs';

const AGENT = [process.execPath, join(root, 'tests/acp/agent.mjs')];

async function start(t, { own = [], flags = [], cwd } = {}) {
  const server = await serving(t, ['acp', '--port', '0', ...own, '--', ...AGENT, ...flags], { cwd });
  const file = join(server.cwd, 'heard.jsonl');
  const facts = () => (existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1).map(JSON.parse) : []);
  return Object.assign(server, { heard: (name) => facts().flatMap((fact) => (name in fact ? [fact[name]] : [])) });
}

const cards = (device) => callsOf(device).map(({ status, outcomeUnknown }) => (outcomeUnknown ? 'unknown' : status));
const partsOf = ({ session }) => session.getSnapshot().messages.at(-1).parts;

async function asking(server, prompt) {
  const device = await server.device({ threadId: crypto.randomUUID() });
  await device.session.send(prompt);
  assert.equal(runOf(device).status, 'awaiting_approval');
  return { ...device, asked: runOf(device).blocker.toolCallId };
}

async function goesOn(device) {
  await device.session.send('Hello?');
  assert.deepEqual([runOf(device).error, texts(device).at(-1)], [undefined, 'Hello.']);
}

test('a call waits for permission whatever the agent says, and the plain answers count once', async (t) => {
  const server = await start(t);
  const allowed = await asking(server, 'fix it');
  assert.deepEqual([cards(allowed), server.heard('edit')], [['awaiting_approval'], []]);
  await allowed.session.approve(allowed.asked);
  assert.deepEqual(
    partsOf(allowed).map(({ type, name }) => name ?? type),
    ['reasoning', 'plan', 'text', 'edit', 'execute', 'text'],
  );
  const [, plan, , edit, run] = partsOf(allowed);
  assert.deepEqual([plan.data.entries[0].status, edit.output.diffs[0].path], ['completed', 'greet.js']);
  assert.deepEqual([run.title, run.input, run.status], ['bash', { command: 'npm test' }, 'completed']);
  assert.deepEqual(allowed.session.getSnapshot().diagnostics, []);

  const denied = await asking(server, 'fix it');
  await denied.session.reject(denied.asked);
  assert.deepEqual([cards(denied), runOf(denied).status], [['rejected'], 'done']);

  const parallel = await asking(server, 'parallel');
  assert.deepEqual(cards(parallel), ['running', 'awaiting_approval']);
  await parallel.session.approve(parallel.asked);
  assert.deepEqual([cards(parallel), runOf(parallel).status], [['failed', 'completed'], 'done']);
  assert.deepEqual([server.heard('edit'), server.heard('asks')], [['once', 'no'], ['once']]);
});

test('after Stop a killed command is unknown and one that was not allowed never ran, also after a restart', async (t) => {
  const server = await start(t);
  const killed = await server.device({ threadId: 'killed' });
  void killed.session.send('slow');
  await until(() => callsOf(killed)[0]?.output?.text === 'Halfway');
  await killed.session.stop();
  await becomes(() => [cards(killed), runOf(killed).stop], [['unknown', 'unknown'], 'confirmed']);

  const stopped = await asking(server, 'parallel');
  await stopped.session.stop();
  await becomes(() => [cards(stopped), server.heard('asks')], [['unknown', 'cancelled'], ['cancelled']]);
  await goesOn(stopped);

  await goesOn(await asking(server, 'fix it'));
  const deleted = await asking(server, 'fix it');
  await deleted.threads.delete(deleted.id);
  await becomes(() => server.heard('edit'), ['cancelled', 'cancelled']);

  const waiting = await asking(server, 'fix it');
  server.child.kill('SIGTERM');
  assert.equal(await server.exited, 0);
  const next = await start(t, { cwd: server.cwd });
  const reopened = await next.device({ threadId: 'killed' });
  await goesOn(reopened);
  assert.deepEqual(cards(reopened), ['unknown', 'unknown']);
  assert.equal(next.heard('sessionId').at(-1), next.heard('sessionId')[0]);

  const late = await next.device({ threadId: waiting.id });
  await late.session.approve(waiting.asked);
  assert.match(runOf(late).error.message, /no longer waits/);
  await becomes(() => cards(late), ['cancelled']);
  await goesOn(late);
});

test('a crash leaves an unknown outcome and a way on, and so does an agent that ignores a cancel', async (t) => {
  const server = await start(t, { flags: ['--forgetful'] });
  const device = await server.device();
  await device.session.send('crash');
  assert.match(runOf(device).error.message, /exited with code 3/);
  await becomes(() => cards(device), ['unknown']);
  await goesOn(device);
  assert.match(partsOf(device)[0].data.text, /could not take up its earlier session/);
  assert.match(server.heard('prompt').at(-1).at(-1).resource.text, /make install.*outcome unknown/);

  void device.session.send('deaf');
  await reaches(device, 'running_tool');
  await device.session.stop();
  await becomes(() => [cards(device), runOf(device).stop], [['unknown', 'unknown'], 'unconfirmed']);
  await goesOn(device);
});

test('it runs an agent’s commands only with --terminal, and every route needs the token', async (t) => {
  const [plain, running] = await Promise.all([start(t), start(t, { own: ['--terminal'] })]);
  const [refused, device] = await Promise.all([plain.device(), running.device()]);
  await Promise.all([refused.session.send('terminal'), device.session.send('terminal')]);
  assert.deepEqual([runOf(refused).status, plain.heard('exitCode')], ['error', []]);
  assert.deepEqual([callsOf(device)[0].output, running.heard('exitCode')], [{ text: 'From a terminal\n' }, [0]]);

  for (const path of ['/', '/health', '/files/all/pages/acp.js', '/api/acp', '/api/chat', '/api/chat/guard/claim']) {
    assert.equal(await statusOf(plain.origin + path, {}, path.startsWith('/api') ? 'POST' : 'GET'), 401, path);
  }
  assert.equal((await plain.post('/api/acp', { op: 'poll' }, { origin: 'http://other.example' })).status, 403);
});

test('a missing agent, a program that is none, another version and a busy port are named', async (t) => {
  const { port } = new URL((await upstream(t)).url);
  for (const [args, code, expected] of [
    [[], 2, /Name the agent’s command/],
    [['--host', '0.0.0.0', '--', ...AGENT], 2, /Unknown option '--host'/],
    [['--', 'no-such-agent', '--help'], 1, /no-such-agent cannot be started: no such program/],
    [['--', process.execPath, '-e', 'console.error("No key"); process.exit(4)'], 1, /No key.*exited with code 4/s],
    [['--', ...AGENT, '--future'], 1, /ACP version 1.*speaks version 9/],
    [['--port', port, '--', ...AGENT], 1, /port \d+: address already in use/],
  ]) {
    const run = command(t, ['acp', '--port', '0', ...args]);
    assert.equal(await run.exited, code, run.printed);
    assert.match(run.printed, expected);
  }
});

test('the page has modes, commands, options, diffs and a console that outlives the tab, and loads a session', async (t) => {
  const [server, browser] = await Promise.all([start(t), launchChromium()]);
  const first = await pageAt(t, browser, server.page);
  await first.getByLabel('Mode').selectOption('Plan');
  await becomes(() => server.heard('modeId'), ['plan']);
  await composer(first).fill('/re');
  await screenshot(first, 'acp-commands');
  await first.getByRole('button', { name: /Review the changes/ }).click();
  assert.equal(await composer(first).inputValue(), '/review ');
  await say(first, 'fix the greeting');
  await runIs(first, 'awaiting_approval');
  await first.close();

  const page = await pageAt(t, browser, server.page);
  await shows(page.locator('.rg-acp-diff'), /greet\.js.*Helo.*Hello/s);
  await screenshot(page, 'acp-permission');
  await button(page, 'Console (1)').click();
  await shows(page.locator('main'), /fix the greeting.*edit/is);
  assert.equal(await composer(page).isVisible(), false);
  await screenshot(page, 'acp-console');
  await button(page, 'Chat').click();
  await button(page, 'Always allow').click();
  await runIs(page, 'done');
  assert.deepEqual(server.heard('edit'), ['always']);
  await shows(page.locator('main'), '1.2K of 200K tokens · 0.02 USD');
  assert.equal(await page.locator('.rg-acp-output').last().textContent(), '3 passed <b>');
  await assertAccessible(page);
  await screenshot(page, 'acp-done');

  const elsewhere = await start(t, { cwd: server.cwd, own: ['--store', 'other'] });
  const phone = await pageAt(t, browser, elsewhere.page, { viewport: { width: 390, height: 780 } });
  t.after(() => browser.close());
  await button(phone, 'Earlier sessions').click();
  await button(phone, `Session ${server.heard('sessionId')[0]}`).click();
  await shows(phone.locator('.rg-thread'), /fix the greeting.*Fixed\..*its own word/s);
  await screenshot(phone, 'acp-phone');
  await say(phone, 'Thanks');
  await shows(phone.locator('.rg-thread'), 'Hello.');
  await say(phone, 'parallel');
  await button(phone, 'Console (1)').click();
  await button(phone, 'Approve').first().click();
  await becomes(() => server.heard('asks'), ['once']);
  assert.equal(new Set(server.heard('sessionId')).size, 1);
});
