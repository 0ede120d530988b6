// Every test runs in StrictMode, on a development build of each major version.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { describe, test } from 'node:test';
import { build } from 'esbuild';
import { root } from '../../tools/setup/shell.ts';
import { browserSuite, button, frames, runIs, say } from '../browser/harness.mjs';
import { becomes, until } from '../support/waiting.mjs';

const versions = { 18: { react: 'react-18', 'react-dom': 'react-dom-18' }, 19: {} };

async function renderOnServer(alias) {
  const contents = `import { renderToString } from 'react-dom/server'; import { App } from './tests/react/app.jsx';
    export const html = renderToString(<App fetch={() => { throw new Error('No request is due.'); }} />);`;
  const stdin = { contents, loader: 'jsx', resolveDir: root };
  const { outputFiles } = await build({
    stdin,
    alias,
    jsx: 'automatic',
    bundle: true,
    platform: 'node',
    logLevel: 'error',
    write: false,
  });
  const module = {};
  new Function('module', 'require', outputFiles[0].text)(module, createRequire(import.meta.url));
  return module.exports.html;
}

for (const [major, alias] of Object.entries(versions)) {
  describe(`React ${major}`, () => {
    const suite = browserSuite('tests/react/fixture.jsx', { alias, jsx: 'automatic' });

    test('a stored thread renders on the server and hydrates', async (t) => {
      const html = await renderOnServer(alias);
      assert.match(html, /&lt;i&gt;Weather\?.*weather.*Done.*It is <strong>cold<\/strong>/s);
      const [type, shell] = suite.files.get('/fixture');
      suite.files.set('/rendered', [type, shell.replace('<main>', `<main>${html}`)]);
      const page = await suite.open(t, '/rendered');
      assert.equal(await page.evaluate(() => hydrate(app()) ?? React.version.slice(0, 2)), major);
      await page.getByText('Oslo: 4 °C').waitFor();
      assert.equal(await page.locator('article').count(), 2);
      assert.equal(await page.evaluate('wire.requests.length'), 0);
    });

    test('new props reach the view and the request without a remount, and bad input leaves the plain card', async (t) => {
      const page = await suite.open(t, '/fixture', { expected: /No such city|The above error occurred/ });
      await page.evaluate(() => {
        render(app({ body: { turn: 1 } }));
        window.first = main.querySelector('article');
        render(app({ body: { turn: 2 }, unit: '°F' }));
      });
      await page.getByText('Oslo: 4 °F').waitFor();
      await say(page, 'And elsewhere?');
      assert.equal((await page.evaluate(() => wire.request(1))).turn, 2);
      await page.evaluate(() => {
        for (const city of [7, 'Atlantis', 'Rome']) {
          wire.push({ type: 'tool-input-available', toolCallId: `c${city}`, toolName: 'weather', input: { city } });
          wire.push({ type: 'tool-output-available', toolCallId: `c${city}`, output: 70 });
        }
      });
      await page.getByText('Rome: 70 °F').waitFor();
      await becomes(async () => [await page.locator('.rg-tool').count(), await page.locator('output').count()], [4, 2]);
      assert.deepEqual(await page.evaluate(() => [first.isConnected, wire.requests.length]), [true, 1]);
    });

    test('growing text renders only the component that selected it', async (t) => {
      const page = await suite.open(t);
      const result = await page.evaluate(async () => {
        const messages = [{ id: 'old', role: 'user', parts: [{ type: 'text', text: 'Old' }] }];
        const session = createSession({ url: '/chat', fetch: wire.fetch, messages });
        render(h(Probes, { session }));
        const wasDisabled = [...main.querySelectorAll('button')].find((each) => each.textContent === 'Halt').disabled;
        void session.send('Go');
        await wire.request(1);
        wire.begin('One');
        while (!main.querySelector('section').textContent.includes('One')) await frame();
        rendered.clear();
        for (const delta of [' **two', ' three']) await frame(wire.text(delta));
        while (!main.querySelector('section').textContent.includes('three')) await frame();
        return {
          rendered: [...rendered],
          wasDisabled,
          text: main.querySelector('section').lastChild.textContent.trim(),
        };
      });
      assert.deepEqual(result, { rendered: ['assistant'], wasDisabled: true, text: 'One two three' });
      await button(page, 'Halt').click();
      await runIs(page, 'interrupted');
    });

    test('a hot reload keeps the session and its run', async (t) => {
      const page = await suite.open(t);
      await page.evaluate(() => {
        refresh.register(Before, 'Page');
        render(h(Before, { fetch: wire.fetch }));
      });
      await say(page, 'Go');
      await page.evaluate(async () => (await wire.request(1)) && wire.begin('Half'));
      await page.getByRole('article', { name: 'Before' }).waitFor();
      await page.evaluate(() => {
        refresh.register(After, 'Page');
        refresh.performReactRefresh();
        wire.text(' and whole');
        wire.finish();
      });
      await page.getByRole('article', { name: 'After' }).getByText('Half and whole').waitFor();
      assert.deepEqual([await page.locator('.rg-chat').count(), await page.evaluate('wire.requests.length')], [1, 1]);
    });

    test('a resume is asked for once, and a session that was left is collected', async (t) => {
      const page = await suite.open(t);
      await page.evaluate(async () => {
        window.resumes = 0;
        const fetch = async () => ++resumes && new Response(null, { status: 204 });
        render(app({ threadId: 'one', resume: '/resume', fetch }));
        while (resumes === 0) await frame();
        window.left = new WeakRef(session);
        render(app({ threadId: 'two' }));
        window.threadId = session.getSnapshot().threadId;
        window.session = undefined;
        root.unmount();
        window.root = undefined;
        render(null);
      });
      await frames(page);
      assert.deepEqual(await page.evaluate('[resumes, threadId, main.childElementCount]'), [1, 'two', 0]);
      await until(async () => (await page.requestGC()) ?? page.evaluate('left.deref() === undefined'));
    });
  });
}
