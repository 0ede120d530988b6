// Two Chromium profiles hold one conversation, through two servers on Postgres behind PgBouncer.
import assert from 'node:assert/strict';
import { request as forward } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { after, before, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { startPostgres } from '../../tools/backend/postgres.ts';
import { launchChromium } from '../../tools/setup/browser.ts';
import { root } from '../../tools/setup/shell.ts';
import { assertAccessible, button, fixtureFiles, runIs, say, screenshot, shows } from '../browser/harness.mjs';
import { createDice } from '../e2e/dice.mjs';
import { listen } from '../server/support/http.mjs';
import { becomes, PATIENCE_MS, until } from '../support/waiting.mjs';
import { fleet } from './fleet.mjs';

let [postgres, browser, files] = [];
before(async () => {
  const page = join(root, 'tests/server-threads/page.js');
  [postgres, browser, files] = await Promise.all([startPostgres(), launchChromium(), fixtureFiles(page)]);
});
after(() => Promise.all([browser.close(), postgres.kill()]));

/** A profile behind a proxy, which signs it in as `user()` and passes its requests to `server()`. */
async function profile(t, server, user, viewport = { width: 1100, height: 700 }) {
  const { url } = await listen(t, (request, response) => {
    const [type, body] = files.get(request.url) ?? [];
    if (type) return response.writeHead(200, { 'content-type': type }).end(body);
    const headers = { ...request.headers, 'x-user': user() };
    const options = { host: '127.0.0.1', port: server().port, path: request.url, method: request.method, headers };
    const upstream = forward(options, (answer) =>
      pipeline(answer, response.writeHead(answer.statusCode, answer.headers), () => {}),
    );
    request
      .pipe(upstream)
      .on('error', () => (response.headersSent ? response.destroy() : response.writeHead(502).end()));
  });
  const context = await browser.newContext({ viewport });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  t.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  await page.goto(new URL('/fixture', url).href);
  return page;
}

const thread = (page) => page.locator('.rg-thread');
const snapshotOf = (page) => page.evaluate(() => threads.getSnapshot().session.getSnapshot());

test('a phone approves what a laptop asked, the list finds it, and a message outlives a sign-out and a reload', async (t) => {
  const { start, emails } = fleet(t, { database: postgres.pooled });
  const servers = await Promise.all([start(), start()]);
  let user = 'ada';
  const laptop = await profile(
    t,
    () => servers[0],
    () => user,
  );
  await say(laptop, 'When is high tide?');
  await runIs(laptop, 'done');
  await button(laptop, 'New conversation').click();
  await say(laptop, 'call send_email about the launch');
  await runIs(laptop, 'awaiting_approval');
  await screenshot(laptop, 'server-threads-laptop');

  const phone = await profile(
    t,
    () => servers[1],
    () => 'ada',
    { width: 390, height: 700 },
  );
  await phone.locator('.rg-approve').click();
  await shows(thread(laptop), 'Answer to call send_email');
  assert.equal(emails().length, 1);
  await button(phone, 'Conversations').click();
  await phone.getByRole('searchbox').fill('tide');
  await becomes(() => phone.locator('.rg-thread-title').allInnerTexts(), ['When is high tide?']);
  await screenshot(phone, 'server-threads-phone');
  await assertAccessible(phone);

  user = '';
  await say(laptop, 'Typed while signed out');
  await shows(laptop.locator('.rg-threads-stage'), /You are signed out.*Typed while signed out/s);
  await shows(laptop.locator('.rg-status'), 'You are signed out');
  await screenshot(laptop, 'server-threads-signed-out');
  await assertAccessible(laptop);
  await laptop.goto('about:blank');
  user = 'ada';
  await laptop.goBack();
  await shows(thread(laptop), 'Answer to Typed while signed out');
});

test('while servers are killed at random, no message is lost, no tool runs twice, and both screens end the same', async (t) => {
  const dice = createDice(process.env.SEED ?? 1);
  const { start, emails } = fleet(t, { database: postgres.pooled });
  const servers = await Promise.all([start(), start()]);
  const one = await profile(
    t,
    () => servers[0],
    () => 'bob',
  );
  await say(one, 'First');
  await runIs(one, 'done');
  const pages = [
    one,
    await profile(
      t,
      () => servers[1],
      () => 'bob',
    ),
  ];
  await shows(thread(pages[1]), 'Answer to First');
  // Each user approves whatever is asked, and sends on what an error has held.
  for (const page of pages) {
    await page.evaluate(() =>
      setInterval(() => {
        const { session } = threads.getSnapshot();
        const { run, queue } = session.getSnapshot();
        if (run.blocker) session.approve(run.blocker.toolCallId);
        else if (!run.working && queue[0]?.held) session.sendQueued(queue[0].id);
      }, 150),
    );
  }

  const sent = ['First'];
  for (let round = 0; round < 4; round++) {
    const spare = await start();
    const typed = [`call send_email ${round}`, `slow ${round}${' word'.repeat(15)}`];
    if (dice.chance(0.5)) typed.reverse();
    sent.push(...typed);
    await Promise.all(pages.map((page, index) => say(page, typed[index])));
    await setTimeout(dice.between(0, 1000));
    const victim = dice.pick([0, 1]);
    await servers[victim].kill();
    servers[victim] = spare;
  }

  const prompts = ({ messages }) => messages.filter(({ role }) => role === 'user').map(({ parts }) => parts[0].text);
  const isOver = (snapshot) => !snapshot.run.working && !snapshot.run.blocker && snapshot.queue.length === 0;
  await until(
    async () => {
      const [first, second] = await Promise.all(pages.map(snapshotOf));
      return isOver(first) && isOver(second) && JSON.stringify(first.messages) === JSON.stringify(second.messages);
    },
    async () => JSON.stringify(await Promise.all(pages.map(snapshotOf))),
  );
  assert.deepEqual(prompts(await snapshotOf(one)).sort(), sent.sort());
  assert.deepEqual(emails(), [...new Set(emails())]);
  const calls = (await snapshotOf(one)).messages.flatMap(({ parts }) => parts.filter(({ type }) => type === 'tool'));
  for (const { status, input } of calls.filter(({ status }) => status !== 'cancelling')) {
    assert.equal(emails().includes(input.to), status === 'completed', `${input.to} is ${status}`);
  }
  await until(async () => (await thread(one).innerText()) === (await thread(pages[1]).innerText()));
  await screenshot(one, 'server-threads-after-kills');
});
