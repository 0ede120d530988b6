import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import {
  assertAccessible,
  button,
  composer,
  eventsUntil,
  hasFocus,
  runIs,
  say,
  screenshot,
} from '../browser/harness.mjs';
import { becomes, until } from '../support/waiting.mjs';
import { lastCall, partsOf, reload, send, snapshot, statusIs, stored, storedAs, threadsSuite } from './pages.mjs';

const suite = threadsSuite();
const texts = async (page) => partsOf(await snapshot(page), 'text').map(({ text }) => text);
const alert = (page, text) => page.getByRole('alert').filter({ hasText: text });
const approve = async (page) => page.evaluate((id) => void current().approve(id), (await lastCall(page)).id);
const failWrites = (page, name) =>
  page.evaluate((name) => {
    window.gate = () => Promise.reject(new DOMException('No room.', name));
  }, name);

async function atApproval(t, options) {
  const page = await suite.tab(t, options);
  await page.evaluate(() => current().send('full-flow'));
  await storedAs(page, 'awaiting_approval');
  return [page, await suite.watch(page)];
}

/** Plays a script, and holds the backend at the event that makes the answer's parts as wanted. */
async function playUntil(page, script, isWanted, protocol) {
  void suite.backend.hold(await eventsUntil(isWanted, protocol, script));
  await send(page, script);
  await until(async () => isWanted((await snapshot(page)).messages.at(-1)?.parts ?? []));
}

async function whileSending(t, options) {
  const page = await suite.tab(t, options);
  await playUntil(page, 'stop-sent', (parts) => parts.at(-1)?.status === 'running');
  return [page, await suite.watch(page)];
}

describe('after a reload', () => {
  for (const protocol of ['ai-sdk', 'ag-ui']) {
    test(`${protocol}: a pending approval is still there, and is posted once (17)`, async (t) => {
      const [page, backend] = await atApproval(t, { protocol });
      const before = await snapshot(page);
      await reload(page);
      assert.deepEqual((await snapshot(page)).messages, before.messages);
      assert.equal(backend.requests('run').length + backend.requests('resume').length, 1);

      await page.locator('.rg-prompts').getByRole('button', { name: 'Send' }).click();
      await runIs(page, 'done');
      await storedAs(page, 'done');
      await reload(page);
      await until(() => backend.requests('resume')[0]?.status === 204); // Scenario 10b.
      assert.equal((await lastCall(page)).status, 'completed');
      assert.deepEqual(await page.evaluate('current().getTransitions()'), []);
      assert.deepEqual([backend.requests('run').length, backend.emails().length], [2, 1]);
    });

    test(`${protocol}: a live run resumes from its cursor, and neither doubles nor shrinks (9)`, async (t) => {
      const page = await suite.tab(t, { protocol });
      await page.evaluate(() => current().send('no-results'));
      const whole = await texts(page);

      await page.evaluate('void threads.create()');
      const isUnderWay = (parts) => parts.filter(({ type }) => type === 'text')[1]?.text.length > 12;
      await playUntil(page, 'no-results', isUnderWay, protocol);
      const backend = await suite.watch(page);
      await until(() => page.evaluate('threads.getSnapshot().threads.length === 2'));
      await stored(page, (await texts(page))[2].slice(-5));
      const resumed = page.waitForRequest(/resume/);
      await reload(page);
      const part = (await texts(page))[2];
      assert.ok(part.length > 0 && part.length < whole[2].length && whole[2].startsWith(part));
      assert.match((await resumed).headers()['last-event-id'], /^\d+$/);

      suite.backend.release();
      await statusIs(page, 'done');
      assert.deepEqual(await texts(page), whole);
      assert.deepEqual((await snapshot(page)).diagnostics, []);
      assert.equal(backend.requests('run').length, 1);
    });
  }

  test('an unknown outcome is looked up again', async (t) => {
    const [page, backend] = await whileSending(t);
    await page.route('**/lookup', (route) => route.abort());
    await page.evaluate('current().stop()');
    await stored(page, '"outcomeUnknown":true');
    await page.goto('about:blank');
    suite.backend.release();
    await suite.backend.idle();
    await page.unrouteAll();
    await page.goBack();
    await page.evaluate('threads.ready');
    await until(async () => (await lastCall(page)).status === 'completed');
    assert.equal(backend.emails().length, 1);
  });

  test('with no way to resume, the run is lost and its call is looked up', async (t) => {
    const [page, backend] = await whileSending(t, { noResume: true });
    await stored(page, '"status":"running"');
    await reload(page);
    await statusIs(page, 'error');
    suite.backend.release();
    await until(async () => (await lastCall(page)).status === 'completed');
    assert.deepEqual([backend.requests('run').length, backend.emails().length], [1, 1]);
  });

  test('an approval that was on its way is not posted again', async (t) => {
    const [page, backend] = await atApproval(t);
    void suite.backend.hold(0);
    await approve(page);
    await until(() => backend.requests('run').length === 2);
    await reload(page);
    assert.ok(!(await snapshot(page)).run.allowed.includes('approve'));
    suite.backend.release();
    // The page that is going away may see its request fail, and its look-up then bars the call.
    await until(async () => ['completed', 'cancelled'].includes((await lastCall(page)).status));
    await suite.backend.idle();
    const sent = (await lastCall(page)).status === 'completed';
    assert.deepEqual([backend.requests('run').length, backend.emails().length], [2, sent ? 1 : 0]);
  });

  test('a page tool that was running does not run again, and its outcome is unknown', async (t) => {
    const page = await suite.tab(t, { pageTool: true });
    await page.evaluate(() => current().send('Pay'));
    await approve(page);
    await until(() => page.evaluate('runs() === 1'));
    await reload(page);
    await until(async () => (await lastCall(page)).outcomeUnknown);
    const { run } = await snapshot(page);
    assert.deepEqual([run.error.code, run.allowed.includes('retry')], ['page_closed', false]);
    assert.equal(await page.evaluate('runs()'), 1);
  });
});

describe('two tabs', () => {
  test('both approve at once, and one approval is posted', async (t) => {
    const [first, backend] = await atApproval(t);
    const second = await suite.tab(t);
    await Promise.all([approve(second), approve(first)]);
    await Promise.all([statusIs(first, 'done'), statusIs(second, 'done')]);
    assert.deepEqual((await snapshot(second)).messages, (await snapshot(first)).messages);
    assert.deepEqual([backend.requests('run').length, backend.emails().length], [2, 1]);
  });

  test('a question that one answers is gone from the other, which cannot answer it again', async (t) => {
    const [first, backend] = await atApproval(t);
    await approve(first);
    await storedAs(first, 'done');
    const second = await suite.tab(t);
    const asks = async (page) => Boolean((await snapshot(page)).run.confirmation);
    for (const page of [first, second]) {
      await page.evaluate('current().regenerate()');
      await until(() => asks(page));
    }
    await second.evaluate('current().confirm()');
    await statusIs(first, 'awaiting_approval');
    const stillAsks = await asks(first);
    await first.evaluate('current().confirm()');
    assert.deepEqual([stillAsks, backend.requests('run').length], [false, 3]);
  });

  test('each adds to the thread in turn, and a page tool runs where the user is', async (t) => {
    const first = await suite.tab(t, { pageTool: true });
    await first.evaluate(() => current().send('One'));
    await stored(first, '"asker":"page"');
    const second = await suite.tab(t, { pageTool: true });
    await approve(second);
    await until(() => second.evaluate('"finishPaying" in window'));
    await second.evaluate('finishPaying("paid")');
    await statusIs(first, 'done');
    await first.evaluate(() => current().send('Two'));
    await second.evaluate(() => current().send('Three'));
    await stored(second, 'Three');
    await reload(first);
    assert.deepEqual(await texts(first), ['One', 'Two', 'Three']);
    assert.equal(await first.evaluate('runs()'), 1);
  });

  test('one follows a live run, can stop it, and takes over when the other closes', async (t) => {
    const [first, backend] = await whileSending(t);
    await stored(first, '"status":"running"');
    const second = await suite.tab(t);
    assert.equal((await lastCall(second)).status, 'running');
    await second.evaluate('current().stop()');
    await Promise.all([statusIs(first, 'interrupted'), statusIs(second, 'interrupted')]);
    assert.equal(backend.requests('resume').length, 0);
    await first.close();
    suite.backend.release();
    await until(async () => (await lastCall(second)).status === 'completed');
  });

  test('without locks, the second writer is refused and posts no approval', async (t) => {
    const [first, backend] = await atApproval(t, { noLocks: true });
    const second = await suite.tab(t, { noLocks: true });
    await approve(first);
    await statusIs(first, 'done');
    await approve(second);
    await alert(second, 'changed in another tab').waitFor();
    assert.deepEqual([backend.requests('run').length, backend.emails().length], [2, 1]);
  });
});

describe('a store that fails', () => {
  test('a real quota is reported, and the answer stays on screen', async (t) => {
    const page = await suite.tab(t);
    await page.goto(page.url().replace('127.0.0.1', 'localhost')); // An origin whose quota no other test has used.
    await page.evaluate('threads.ready');
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(page.url()).origin, quotaSize: 1 });
    await say(page, 'no-results');
    await runIs(page, 'done');
    await alert(page, 'Storage is full').waitFor();
    await screenshot(page, 'threads-full');
    await assertAccessible(page);

    const before = await texts(page);
    await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(page.url()).origin });
    await alert(page, 'Storage is full').waitFor({ state: 'detached' });
    await reload(page);
    assert.deepEqual(await texts(page), before);
  });

  test('an approval waits until it is saved', async (t) => {
    const [page, backend] = await atApproval(t);
    await failWrites(page, 'UnknownError');
    await approve(page);
    await alert(page, 'not saved yet').waitFor();
    assert.deepEqual([backend.requests('run').length, (await lastCall(page)).status], [1, 'awaiting_approval']);
    await page.evaluate('delete window.gate');
    await statusIs(page, 'done');
    assert.equal(backend.emails().length, 1);
  });

  test('Stop does not wait for a store that hangs', async (t) => {
    const [page, backend] = await whileSending(t);
    await page.evaluate('window.gate = () => new Promise(() => {}); current().stop()');
    await until(() => backend.requests('cancel').length === 1);
    await runIs(page, 'interrupted');
  });

  test('a thread from a newer version is refused, and left as it is', async (t) => {
    const page = await suite.tab(t);
    const entry = { revision: 1, whole: true, text: '{"format":"runglass-thread","version":2}' };
    await page.evaluate((entry) => database.write({ id: 'later', title: 'Later', updatedAt: 1 }, entry), entry);
    await reload(page);
    await button(page, 'Later').click();
    await alert(page, 'version 2, which needs a newer Runglass').waitFor();
    assert.deepEqual(await page.evaluate('database.read("later", 0)'), [entry]);
  });
});

describe('the list', () => {
  test('leaving a thread neither cancels nor mixes its run (28)', async (t) => {
    const [page, a] = await whileSending(t);
    await button(page, 'New conversation').click();
    await say(page, 'no-results');
    const b = await suite.watch(page);
    await until(() => b.requests('run').length === 1);
    assert.equal(b.requests('run')[0].body.messages.length, 1);
    assert.deepEqual(await texts(page), ['no-results']);
    await button(page, 'Stop').click();
    await until(() => b.requests('cancel').length > 0);

    suite.backend.release();
    await page.getByRole('img', { name: 'Working' }).waitFor({ state: 'detached' });
    assert.equal(await page.getByText('The reminder went').count(), 0);
    await button(page, 'stop-sent').click();
    await page.locator('.rg-thread').getByText('The reminder went to team@example.com').waitFor();
    assert.equal(a.requests('cancel').length, 0);
  });

  test('rename, export, delete and import work by keyboard, and reach the other tab', async (t) => {
    const [page] = await atApproval(t);
    const other = await suite.tab(t);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await page.bringToFront();
    await button(page, 'New conversation').focus();
    await press('Tab', 'Tab', 'Tab', 'Tab', 'Enter');
    await page.keyboard.type('Launch <b>mail');
    await assertAccessible(page);
    await screenshot(page, 'threads-rename');
    await press('Enter');
    await hasFocus(page.getByRole('button', { name: /^Launch <b>mail/ }));
    await other.getByRole('button', { name: /^Launch <b>mail/ }).waitFor();

    const [download] = await Promise.all([page.waitForEvent('download'), press('Tab', 'Tab', 'Enter')]);
    const file = { name: 'launch.json', mimeType: 'application/json', buffer: readFileSync(await download.path()) };
    const picker = page.locator('.rg-thread-list input[type=file]');
    await picker.setInputFiles(file);
    await alert(page, 'launch.json was not imported. That thread is already here.').waitFor();

    await press('Tab', 'Enter');
    await hasFocus(button(page, 'Cancel'));
    await page.emulateMedia({ colorScheme: 'dark' });
    await screenshot(page, 'threads-delete');
    await assertAccessible(page);
    await press('Tab', 'Enter');
    await other.getByText('No conversations yet.').waitFor();
    await hasFocus(button(page, 'New conversation'));
    assert.deepEqual(await page.evaluate('database.list()'), []);

    await picker.setInputFiles(file);
    await runIs(page, 'interrupted');
    assert.equal((await lastCall(page)).status, 'cancelled');
    await button(other, 'Launch <b>mail').waitFor();
  });

  test('on a phone and right to left, a button swaps the list and the chat', async (t) => {
    const [page] = await atApproval(t);
    await page.evaluate('document.dir = "rtl"');
    assert.ok((await page.getByRole('navigation').boundingBox()).x > 550);
    await screenshot(page, 'threads-rtl');
    await page.setViewportSize({ width: 375, height: 700 });
    await screenshot(page, 'threads-phone');
    await button(page, 'Conversations').click();
    await composer(page).waitFor({ state: 'hidden' });
    await screenshot(page, 'threads-phone-list');
    await assertAccessible(page);
    await button(page, 'New conversation').click();
    await hasFocus(composer(page));
  });

  test('"Waiting for you" and the draft of a new conversation outlast a reload', async (t) => {
    const page = await suite.tab(t);
    await say(page, 'full-flow');
    await runIs(page, 'awaiting_approval');
    // A second tab knows only what is saved.
    await runIs(await suite.tab(t), 'awaiting_approval');
    await page.bringToFront();
    await button(page, 'New conversation').click();
    await composer(page).fill('Half a thought');
    await page.reload();
    await button(page, 'full-flow Waiting for you').click();
    await runIs(page, 'awaiting_approval');
    await page.locator('.rg-approve').click();
    await runIs(page, 'done');
    await button(page, 'full-flow').waitFor();
    await page.reload();
    await button(page, 'New conversation').click();
    await becomes(() => composer(page).inputValue(), 'Half a thought');
  });

  for (const view of ['react', 'element']) {
    test(`the ${view} view shows the current thread`, async (t) => {
      const page = await suite.tab(t, { view });
      await say(page, 'stop-sent');
      const answer = page.locator('.rg-thread').getByText('The reminder went');
      await answer.waitFor();
      await button(page, 'New conversation').click();
      await answer.waitFor({ state: 'detached' });
      await button(page, 'stop-sent').click();
      await answer.waitFor();
    });
  }
});

test('a database as 0.1.0 left it opens whole', async (t) => {
  const { row, entries } = JSON.parse(readFileSync('tests/released/stored-0.1.0.json', 'utf8')).files.page;
  const page = await suite.tab(t);
  await page.evaluate(
    ([row, entries]) =>
      new Promise((resolve) => {
        const request = indexedDB.open('released', 1);
        request.onupgradeneeded = () => {
          const { revision } = entries.at(-1);
          request.result.createObjectStore('threads', { keyPath: 'id' }).put({ ...row, revision });
          const kept = request.result.createObjectStore('entries');
          for (const entry of entries) kept.put(entry, [row.id, entry.revision]);
        };
        request.onsuccess = () => {
          request.result.close();
          location.hash = encodeURIComponent(JSON.stringify({ name: 'released' }));
          resolve();
        };
      }),
    [row, entries],
  );
  await reload(page);
  await page.getByText('Answer to call send_email first').waitFor();
  await runIs(page, 'awaiting_approval');
  const found = await page.evaluate(() => threads.search('tide'));
  assert.deepEqual([found[0].title, (await snapshot(page)).messages.length], ['When is high tide?', 6]);
});
