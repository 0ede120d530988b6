// Replacing pieces in React, in StrictMode and on both major versions.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { browserSuite, button, composer, hasFocus, runIs, say, shows } from '../browser/harness.mjs';
import { becomes } from '../support/waiting.mjs';

const versions = { 18: { react: 'react-18', 'react-dom': 'react-dom-18' }, 19: {} };
const own = (page, name) => page.locator(`[data-own=${name}]`);

for (const [major, alias] of Object.entries(versions)) {
  describe(`React ${major}`, () => {
    const suite = browserSuite('tests/brand/fixture.jsx', { alias, jsx: 'automatic' });

    test('with every piece replaced the chat still works, and growing text renders none', async (t) => {
      const page = await suite.open(t, '/fixture', { expected: /A broken card|The above error occurred/ });
      await page.evaluate(() => {
        begin({
          tools: Object.fromEntries(['weather', 'log', 'broken', 'other'].map((name) => [name, { risk: 'read' }])),
        });
        render(Branded, { classNames: { bubble: 'one two', markdown: { td: 'cell' } } });
      });
      await shows(own(page, 'Welcome'), 'How can I help?');
      await say(page, 'First');
      await own(page, 'Bubble').locator('.rg-bubble.one.two').waitFor();
      await page.evaluate(async () => (await wire.request(1)) && wire.begin('## Title\n\nSee [this](https://exa'));
      await page.locator('h3', { hasText: 'Title' }).waitFor();
      await page.evaluate(() => wire.text('mple.com) and more'));
      await shows(own(page, 'a'), /^this$/);
      await shows(own(page, 'assistant'), /Sample Shop.*See this and more/s);

      const [before, after] = await page.evaluate(async () => {
        const before = { ...renders };
        for (let count = 0; count < 10; count++) await frame(wire.text(` word${count}`));
        while (!main.textContent.includes('word9')) await frame();
        return [before, renders];
      });
      assert.deepEqual(after, before);

      await page.evaluate(() => {
        wire.text('\n\n| A |\n|---|\n| 1 |\n\n![Chart](https://example.com/a.png)\n\n```js\nx\n```\n');
        wire.push(wire.say.endText());
        for (const toolName of ['weather', 'log', 'broken', 'other']) {
          wire.push({ type: 'tool-input-available', toolCallId: toolName, toolName, input: { city: 'Oslo' } });
          wire.push({ type: 'tool-output-available', toolCallId: toolName, output: 1 });
        }
        wire.push(wire.say.finish());
        wire.close();
      });
      await shows(page.locator('.rg-announcer'), /Answer finished. Title\s+See this and more/);
      await own(page, 'table').locator('td.cell').waitFor();
      await shows(page.locator('samp'), 'js: x');
      await shows(page.locator('output'), 'Oslo');
      await own(page, 'Tool').locator('[data-tool=other]').waitFor();
      await page.locator('[data-tool=broken]').waitFor();
      assert.equal(await page.locator('[data-tool=log], [data-tool=weather], img').count(), 0);

      await button(own(page, 'user'), 'Reword').click();
      await page.keyboard.type(' again\n');
      await page.evaluate(async () => {
        await wire.request(2);
        const call = { type: 'tool-input-available', toolCallId: 'p', toolName: 'pay', input: { euros: 4 } };
        const asking = { type: 'tool-approval-request', toolCallId: 'p', approvalId: 'ok' };
        wire.push(wire.say.start('second'), call, asking, wire.say.finish());
        wire.close();
      });
      await own(page, 'Approval').locator('.rg-approve').click();
      assert.match(JSON.stringify(await page.evaluate(() => wire.request(3))), /again.*"approved":true/);
      await button(own(page, 'Send'), 'Stop').click();
      await runIs(page, 'interrupted');
      assert.equal(await page.locator('h3').count(), 0);
    });

    test('a component that reads the text gets all of it, and it is announced', async (t) => {
      const page = await suite.open(t);
      await page.evaluate(() => begin() && render(kit.Chat, { components: { Message: Reader } }));
      await say(page, 'Hello');
      await page.evaluate(async () => (await wire.request(1)) && wire.begin('One'));
      await shows(own(page, 'assistant'), 'One');
      await page.evaluate(() => wire.text(' **two**'));
      await shows(own(page, 'assistant'), 'One **two**');
      await page.evaluate(() => wire.finish());
      await shows(page.locator('.rg-announcer'), 'Answer finished. One two');
    });

    test('new props leave the focus, the caret and the draft where they are', async (t) => {
      const page = await suite.open(t);
      await page.evaluate(() => {
        window.ref = React.createRef();
        window.show = (props) => render(kit.Chat, { ref, drafts: false, ...props });
        begin();
        show({ suggestions: ['Old'] });
        window.field = main.querySelector('textarea');
        ref.current.focus();
        show({ suggestions: ['New'], welcome: { can: ['Sing'] }, classNames: { input: 'wide' } });
      });
      await button(page, 'New').waitFor();
      await shows(page.locator('.rg-welcome'), 'Sing');
      assert.ok(await page.evaluate(() => field.matches('.wide:focus')));

      await page.keyboard.type('ac');
      await page.keyboard.press('ArrowLeft');
      await page.evaluate(() => show({ strings: { send: 'Go' } }));
      await button(page, 'Go').waitFor();
      await hasFocus(composer(page));
      await page.keyboard.type('b');
      assert.equal(await page.evaluate(() => ref.current.text), 'abc');
    });

    test('the stock pieces and behaviours compose a chat', async (t) => {
      const page = await suite.open(t);
      await page.evaluate(() => begin() && render(Composed));
      await say(page, 'Hello');
      await page.evaluate(async () => (await wire.request(1)) && wire.begin('A line.\n\n'.repeat(30)));
      const scroller = page.locator('.short');
      const isAtEnd = () => scroller.evaluate((box) => box.scrollTop > 0 && box.scrollHeight - box.scrollTop < 202);
      await becomes(isAtEnd, true);
      await scroller.evaluate((box) => box.scrollTo(0, 0));
      await button(page, 'Down').click();
      await becomes(isAtEnd, true);
      await button(page, 'Halt').click();
      await shows(page.locator('.rg-announcer'), /stopped/i);
      await button(page, 'Continue').waitFor();
      assert.equal(await composer(page).inputValue(), '');

      await say(page, 'Anyone there?');
      await page.evaluate(async () => (await wire.request(2)) && session.stop());
      await button(page, 'Continue').waitFor();
      await say(page, 'Hello again');
      const notices = () => page.locator('.rg-user').evaluateAll((all) => all.map((one) => one.dataset.unanswered));
      await becomes(notices, [undefined, 'No answer arrived', undefined]);
    });

    test('a sidebar holds any children, and makes room for itself', async (t) => {
      const page = await suite.open(t);
      await page.evaluate(() => {
        window.changes = [];
        const children = React.createElement(kit.Chat, { session: begin() });
        window.show = (open) =>
          render(kit.Sidebar, { open, children, title: 'Help', onOpenChange: (to) => changes.push(to) });
        show(false);
      });
      await page.evaluate(() => show(true));
      await hasFocus(composer(page));
      const [content, panel] = [page.locator('main'), page.getByRole('dialog', { name: 'Help' })];
      assert.equal((await content.boundingBox()).width, (await panel.boundingBox()).x);
      await button(page, 'Close the chat').click();
      assert.deepEqual([(await content.boundingBox()).width, await page.evaluate('changes')], [1100, [false]]);
    });
  });
}
