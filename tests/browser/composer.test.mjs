import assert from 'node:assert/strict';
import { test } from 'node:test';
import { becomes } from '../support/waiting.mjs';
import { assertAccessible, browserSuite, button, composer, runIs, say, screenshot, shows } from './harness.mjs';

const suite = browserSuite('tests/browser/fixture.js');
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const requestCount = (page) => page.evaluate('wire.requests.length');
const textsOf = ({ messages }) => messages.map(({ parts }) => parts.find((part) => part.type === 'text')?.text);
const file = (name, mimeType, buffer = Buffer.from('text')) => ({ name, mimeType, buffer });

test('Enter sends, but not with Shift or in a composition, and the draft outlasts a reload', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => chat({}, { threadId: 'kept' }));
  await say(page, '  ');
  await composer(page).fill('One');
  await page.keyboard.press('Shift+Enter');
  const ime = await page.context().newCDPSession(page);
  await ime.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  await ime.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 });
  await ime.send('Input.insertText', { text: '日本' });
  await ime.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
  assert.equal(await page.evaluate(() => session.getSnapshot().messages.length), 0);

  await page.reload();
  await page.evaluate(() => chat({}, { threadId: 'kept' }));
  await button(page, 'Send').dblclick();
  assert.deepEqual(textsOf(await page.evaluate(() => wire.request(1))), ['One\n日本']);
  assert.deepEqual(await page.evaluate(() => [session.getSnapshot().run.status, sessionStorage.length]), [
    'waiting',
    0,
  ]);
});

test('scenario 29: a message sent during a run waits, and is kept after a stop', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => chat());
  await say(page, 'First');
  await runIs(page, 'waiting');
  await say(page, 'Unwanted');
  const row = await page.locator('.rg-queued').elementHandle();
  await composer(page).fill('Second');
  await button(page, 'Queue').click();
  await button(page, 'Remove Second').waitFor();
  assert.ok(await row.evaluate((first) => first.isConnected), 'A row is drawn once.');
  await button(page, 'Remove Unwanted').click();
  await page.getByText('Unwanted').waitFor({ state: 'detached' });
  await becomes(() => requestCount(page), 1);
  await page.evaluate(() => wire.answer(1, 'Whole answer'));
  assert.deepEqual(textsOf(await page.evaluate(() => wire.request(2))), ['First', 'Whole answer', 'Second']);

  await say(page, 'Third');
  await button(page, 'Stop').click();
  await page.getByText('Not sent').waitFor();
  assert.equal(await requestCount(page), 2);
  await screenshot(page, 'queue');
  await assertAccessible(page);
  await button(page, 'Send now').click();
  assert.equal(textsOf(await page.evaluate(() => wire.request(3))).at(-1), 'Third');
});

test('a chat set to interrupt stops the run and then sends', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => chat({ whenWorking: 'interrupt' }));
  await say(page, 'First');
  await page.evaluate(async () => (await wire.request(1)) && wire.begin('Half an'));
  await page.getByText('Half an').waitFor();
  await say(page, 'Second');
  assert.equal(textsOf(await page.evaluate(() => wire.request(2))).at(-1), 'Second');
  await page.locator('.rg-assistant').getByText('Interrupted').waitFor();
});

test('files come by picker, paste and drop, within the limits', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => chat({ attachments: { accept: 'image/*,.txt', maxBytes: 2 ** 20, maxFiles: 3 } }));
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Attach files').click()]);
  await chooser.setFiles([
    file('dot.png', 'image/png', Buffer.from(PIXEL, 'base64')),
    file('big.txt', 'text/plain', Buffer.alloc(2 ** 20 + 1)),
    file('tool.exe', 'application/x-msdownload'),
  ]);
  await shows(page.getByRole('alert'), /big.txt is over the limit of 1 MB.\ntool.exe is not a kind/);
  await page.waitForFunction(() => main.querySelector('.rg-thumbnail')?.naturalWidth === 1);

  await composer(page).evaluate((field) => {
    const holding = (...names) => {
      const transfer = new DataTransfer();
      for (const name of names) transfer.items.add(new File(['hi'], name, { type: 'text/plain' }));
      return transfer;
    };
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData: holding('PASTED.TXT'), bubbles: true }));
    field.dispatchEvent(new DragEvent('drop', { dataTransfer: holding('dropped.txt', 'extra.txt'), bubbles: true }));
  });
  await shows(page.getByRole('alert'), /^extra.txt was not attached: the limit is 3/);
  await screenshot(page, 'attachments');
  await assertAccessible(page);
  await button(page, 'Remove dropped.txt').click();
  await button(page, 'Send').click();

  const { parts } = (await page.evaluate(() => wire.request(1))).messages[0];
  assert.deepEqual(
    parts.filter((part) => part.type === 'file').map(({ filename, url }) => [filename, url]),
    [
      ['dot.png', `data:image/png;base64,${PIXEL}`],
      ['PASTED.TXT', 'data:text/plain;base64,aGk='],
    ],
  );
  await page.locator('.rg-user').getByRole('img', { name: 'dot.png' }).waitFor();
});

test('an edit removes a file that the server refused', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => {
    const fetch = (url, init) =>
      init.body.includes('large.pdf') ? new Response('', { status: 413 }) : wire.fetch(url, init);
    chat({}, { fetch });
    const file = (filename) => ({ url: 'data:application/pdf;base64,aGk=', mediaType: 'application/pdf', filename });
    session.send('', { files: [file('large.pdf'), file('small.pdf')] });
  });
  await shows(page.locator('.rg-status'), /too large.*Edit the message/s);
  await button(page, 'Edit message').click();
  await screenshot(page, 'edit-files');
  await assertAccessible(page);
  await button(page, 'Remove large.pdf').click();
  await page.keyboard.press('Enter');
  const { parts } = (await page.evaluate(() => wire.request(1))).messages[0];
  assert.deepEqual(
    parts.map(({ filename }) => filename),
    ['small.pdf'],
  );
});

test('a file that later requests leave out says so', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => {
    chat(
      {},
      {
        fetch: (url, init) =>
          init.body.includes('large.pdf') ? new Response('', { status: 413 }) : wire.fetch(url, init),
      },
    );
    session.send('Read this', {
      files: [{ url: 'data:application/pdf;base64,aGk=', mediaType: 'application/pdf', filename: 'large.pdf' }],
    });
  });
  await runIs(page, 'error');
  await say(page, 'Then without it');
  await page.evaluate(() => wire.answer(1, 'I have no file.'));
  await shows(page.locator('.rg-file'), /large.pdf\s*Not sent/);
  await screenshot(page, 'file-not-sent');
});

test('a message waits for its upload, and stays if that fails', async (t) => {
  const page = await suite.open(t, '/fixture', { expected: /Failed to fetch/ });
  await page.evaluate(() => {
    const upload = () => new Promise((resolve, reject) => Object.assign(window, { upload: { resolve, reject } }));
    chat({ attachments: { upload } });
  });
  const attach = () => page.locator('[type=file]').setInputFiles(file('a.txt', 'text/plain'));
  await attach();
  await say(page, 'Read this');
  await page.evaluate(() => upload.reject(new Error('Quota')));
  await page.getByText('a.txt could not be attached: Quota').waitFor();
  assert.deepEqual([await composer(page).inputValue(), await requestCount(page)], ['Read this', 0]);

  await attach();
  await page.evaluate(() => upload.reject(new TypeError('Failed to fetch')));
  await page.getByText('a.txt could not be attached: Something went wrong').waitFor();

  await attach();
  await composer(page).press('Enter');
  await page.evaluate(() => upload.resolve('https://example.com/a.txt'));
  const { parts } = (await page.evaluate(() => wire.request(1))).messages[0];
  assert.equal(parts.find((part) => part.type === 'file').url, 'https://example.com/a.txt');
});

test('an empty thread says what it does, and its suggestions go away by typing or Escape', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() =>
    chat({
      welcome: { can: ['Search'], willNot: ['Pay'] },
      suggestions: ({ messages }) => [messages.length ? 'Go on' : 'Begin'],
    }),
  );
  await shows(page.locator('.rg-welcome'), /AI assistant.*It can\s+Search.*It will not\s+Pay/s);
  await composer(page).fill('B');
  await button(page, 'Begin').waitFor({ state: 'hidden' });
  await composer(page).fill('');
  await button(page, 'Begin').click();
  assert.deepEqual(textsOf(await page.evaluate(() => wire.answer(1, 'Begun'))), ['Begin']);
  await button(page, 'Go on').press('Escape');
  await button(page, 'Go on').waitFor({ state: 'hidden' });
  await page.locator('.rg-welcome').waitFor({ state: 'hidden' });
});

test('suggestions are asked for again after an undo', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => {
    const isUndone = ({ parts }) => parts.some(({ undo }) => undo === 'done');
    const suggestions = ({ messages }) => [messages.some(isUndone) ? 'Paint it again' : 'Paint it'];
    chat({ suggestions }, { tools: { paint: { risk: 'reversible', undo() {} } } });
  });
  await button(page, 'Paint it').click();
  await page.evaluate(async () => {
    await wire.request(1);
    wire.push({ type: 'tool-input-available', toolCallId: 'c', toolName: 'paint', input: {} });
    wire.push({ type: 'tool-output-available', toolCallId: 'c', output: 'Painted' });
    wire.push(wire.say.openText());
    wire.text('Done');
    wire.finish();
  });
  await button(page, 'Paint it').waitFor();
  await button(page, 'Undo').click();
  await button(page, 'Paint it again').waitFor();
});

test('strings can be replaced, and the layout mirrors', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => {
    document.dir = 'rtl';
    const messages = earlier(2);
    messages[0].parts[0].text = 'ما الجديد؟';
    chat({ strings: { send: 'إرسال', message: 'رسالة', assistant: 'المساعد' } }, { messages });
  });
  const left = async (locator) => (await locator.boundingBox()).x;
  assert.ok((await left(button(page, 'إرسال'))) < (await left(page.getByRole('textbox', { name: 'رسالة' }))));
  assert.ok((await left(page.locator('.rg-bubble'))) < (await left(page.locator('.rg-badge'))));
  assert.equal(await page.locator('.rg-input').evaluate((field) => getComputedStyle(field).direction), 'rtl');
  await page.getByRole('article', { name: 'المساعد' }).waitFor();
  await screenshot(page, 'right-to-left');
});

test('speech is off by default, and speaking or sending cuts off the read-aloud', async (t) => {
  const page = await suite.open(t);
  await page.evaluate(() => chat({}, { messages: earlier(2) }));
  assert.equal(await page.getByRole('button', { name: /Dictate|Read aloud/ }).count(), 0);
  // A headless browser has no voice and no microphone.
  await page.evaluate(() => {
    window.voice = [];
    speechSynthesis.speak = ({ text }) => voice.push(text);
    speechSynthesis.cancel = () => voice.push('cut off');
    window.SpeechRecognition = class {
      start = () => Object.assign(window, { microphone: this });
      abort = () => this.onend();
    };
    view.dispose();
    chat({ plugins: [speech()] }, { messages: earlier(2) });
  });
  await button(page, 'Read aloud').click();
  await composer(page).fill('Now');
  await button(page, 'Dictate').click();
  await page.evaluate(() => {
    for (const transcript of ['go', 'go on']) microphone.onresult({ results: [[{ transcript }]] });
  });
  assert.equal(await composer(page).inputValue(), 'Now go on');
  await button(page, 'Read aloud').click();
  await button(page, 'Send').click();
  await becomes(() => page.evaluate('voice'), ['Answer 1 of many.', 'cut off', 'Answer 1 of many.', 'cut off']);
  await becomes(() => button(page, 'Dictate').getAttribute('aria-pressed'), 'false');
});
