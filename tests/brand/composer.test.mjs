// The composer's tools, what it keeps over a reload, the shells, and copying.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import Papa from 'papaparse';
import {
  assertAccessible,
  browserSuite,
  button,
  composer,
  frames,
  hasFocus,
  runIs,
  say,
  screenshot,
  shows,
} from '../browser/harness.mjs';
import { becomes } from '../support/waiting.mjs';

const suite = browserSuite('tests/brand/fixture.jsx', { jsx: 'automatic' });
const options = (page) => page.getByRole('listbox').getByRole('option').allInnerTexts();

async function asPhone(page, height = 720) {
  await page.setViewportSize({ width: 390, height });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Emulation.setTouchEmulationEnabled', { enabled: true });
}

test('the model and the toggles go with a message and with a new answer, and outlast a reload', async (t) => {
  const page = await suite.open(t);
  const show = () =>
    page.evaluate(() => {
      const models = [{ id: 'quick' }, { id: 'careful', label: 'Careful' }];
      mountChat(main, begin(), {
        plugins: [modelPicker({ models }), composerToggle({ name: 'web', label: 'Search' })],
      });
    });
  const choices = ({ model, web }) => [model, web];
  await show();
  await say(page, 'Hello');
  assert.deepEqual(choices(await page.evaluate(() => wire.answer(1, 'Hi'))), ['quick', false]);
  await page.getByRole('combobox', { name: 'Model' }).selectOption('Careful');
  await button(page, 'Search').click();
  await button(page, 'Regenerate').click();
  assert.deepEqual(choices(await page.evaluate(() => wire.answer(2, 'Hi'))), ['careful', true]);
  await page.reload();
  await show();
  await say(page, 'Again');
  assert.deepEqual(choices(await page.evaluate(() => wire.request(1))), ['careful', true]);
});

test('one menu completes commands and mentions, by keyboard and by pointer', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => {
    const commands = [{ name: 'summarise' }, { name: 'clear', run: () => Object.assign(window, { cleared: true }) }];
    const all = [
      { id: 'd', label: 'design' },
      { id: 'q', label: '<b>quality' },
    ];
    const mentions = async (query) => all.filter(({ label }) => label.includes(query));
    mountChat(main, begin(), { plugins: [commandMenu({ commands, mentions })] });
  });
  await composer(page).pressSequentially('/');
  assert.deepEqual(await options(page), ['/summarise', '/clear']);
  await assertAccessible(page);
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  assert.deepEqual([await page.evaluate('cleared'), await composer(page).inputValue()], [true, '']);

  await page.keyboard.type('/mar');
  await page.keyboard.press('Tab');
  await page.keyboard.type('@');
  await page.getByRole('option', { name: '<b>quality' }).click();
  await page.keyboard.type('a/b team@de');
  assert.deepEqual(await options(page), []);
  await page.keyboard.type(' @de');
  await becomes(() => options(page), ['design']);
  await page.keyboard.press('Escape');
  assert.deepEqual(await options(page), []);
  await page.keyboard.press('Enter');
  const { messages, mentions } = await page.evaluate(() => wire.request(1));
  assert.equal(messages[0].parts[0].text, '/summarise @<b>quality a/b team@de @de');
  assert.deepEqual(mentions, [{ id: 'q', label: '<b>quality' }]);
});

test('a reload keeps the text and the files of a new conversation, and names a file that it could not keep', async (t) => {
  const page = await suite.open(t);
  const show = () => page.evaluate(() => void mountChat(main, begin()));
  const inDatabase = (change) =>
    page.evaluate(async (change) => {
      const done = (request) =>
        new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
      const database = await done(indexedDB.open('runglass-unsent-files'));
      const files = database.transaction('files', 'readwrite').objectStore('files');
      const [keys, all] = await Promise.all([done(files.getAllKeys()), done(files.getAll())]);
      if (change) await done(files.delete(keys[all.findIndex(({ name }) => name === change)]));
      database.close();
      return all.map(({ name }) => name).sort();
    }, change);
  await show();
  await composer(page).fill('Read these');
  // Larger than all of sessionStorage.
  await page.evaluate(() => {
    const picked = new DataTransfer();
    picked.items.add(new File(['a'.repeat(6e6)], 'large.txt', { type: 'text/plain' }));
    picked.items.add(new File(['b'], 'lost.txt', { type: 'text/plain' }));
    main.firstChild.dispatchEvent(new DragEvent('drop', { dataTransfer: picked }));
  });
  await becomes(() => inDatabase(), ['large.txt', 'lost.txt']);
  await inDatabase('lost.txt');
  await page.reload();
  await show();
  await shows(page.getByRole('alert'), 'lost.txt could not be kept');
  await button(page, 'Send').click();
  const sent = await page.evaluate(async () =>
    (await wire.request(1)).messages[0].parts.map((part) => part.text ?? part.url.length),
  );
  assert.deepEqual(sent.sort(), [8e6 + 'data:text/plain;base64,'.length, 'Read these']);
  await becomes(() => inDatabase(), []);
  assert.equal(await page.evaluate('sessionStorage.length'), 0);
});

test('on a phone the welcome opens at its top, and Enter starts a line', async (t) => {
  const page = await suite.open(t);
  await asPhone(page, 400);
  await page.evaluate(() => void mountChat(main, begin(), { welcome: { can: Array(20).fill('Search') } }));
  await frames(page);
  assert.deepEqual(await page.locator('.rg-scroller').evaluate((box) => [box.scrollTop, box.scrollHeight > 400]), [
    0,
    true,
  ]);
  await say(page, 'One');
  await page.keyboard.type('Two');
  await button(page, 'Send').click();
  assert.equal((await page.evaluate(() => wire.request(1))).messages[0].parts[0].text, 'One\nTwo');
});

test('a popup opens and closes by keyboard, says when it waits, and is modal on a phone', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => {
    const chat = Object.assign(document.createElement('runglass-chat'), { session: begin() });
    chat.setAttribute('shell', 'popup');
    main.append(chat);
  });
  await button(page, 'Open the chat').press('Enter');
  await hasFocus(composer(page));
  await page.keyboard.type('Pay\n');
  await runIs(page, 'waiting');
  await screenshot(page, 'popup');
  await assertAccessible(page);
  await page.keyboard.press('Escape');
  await hasFocus(button(page, 'Open the chat'));
  await page.evaluate(async () => {
    await wire.request(1);
    const call = { type: 'tool-input-available', toolCallId: 'p', toolName: 'pay', input: {} };
    wire.push(
      wire.say.start('a'),
      call,
      { type: 'tool-approval-request', toolCallId: 'p', approvalId: 'ok' },
      wire.say.finish(),
    );
    wire.close();
  });
  await asPhone(page);
  await button(page, 'Open the chat. It is waiting for you').click();
  await page.locator('dialog:modal').waitFor();
  assert.deepEqual(await page.getByRole('dialog').boundingBox(), { x: 0, y: 0, width: 390, height: 720 });
  await screenshot(page, 'popup-phone');
});

test('a table is saved as CSV in which text stays text, and all copying works without the clipboard API', async (t) => {
  const page = await suite.open(t);
  const cells = ['=1+1', '@SUM(A1)', '-2+3', '+cmd', '＝1', 'a;=1', '-5.5', 'say "hi", Zoë', 'one<br>two'];
  const text = `| Name | N |\n|---|---|\n${cells.map((cell, index) => `| ${cell} | ${index} |\n`).join('')}\n\`\`\`\nx\n\`\`\``;
  await page.evaluate((text) => {
    // As on plain http.
    window.clipboard = navigator.clipboard;
    Object.defineProperty(navigator, 'clipboard', { value: undefined });
    mountChat(main, begin({ messages: answered(text) }));
  }, text);
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download CSV').click()]);
  const csv = readFileSync(await download.path(), 'utf8');
  const safe = ['Name', "'=1+1", "'@SUM(A1)", "'-2+3", "'+cmd", "'＝1", "a;'=1", '-5.5', 'say "hi", Zoë', 'one\ntwo'];
  assert.equal(csv[0], '\ufeff');
  assert.deepEqual(
    Papa.parse(csv, { delimiter: ',', skipEmptyLines: true }).data.map(([first]) => first),
    safe,
  );

  const copied = () => page.evaluate(() => clipboard.readText());
  await button(page, 'Copy table').click();
  await becomes(async () => (await copied()).split('\n').slice(0, 2), ['Name\tN', "'=1+1\t0"]);
  await page.locator('.rg-code-copy').click();
  await becomes(copied, 'x');
  await button(page.locator('.rg-assistant .rg-actions'), 'Copy').click();
  await becomes(copied, text);
});
