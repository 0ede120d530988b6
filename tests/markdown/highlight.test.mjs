import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createCssVariablesTheme, createHighlighterCoreSync } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import python from 'shiki/langs/python.mjs';
import { browserSuite, frames } from '../browser/harness.mjs';
import { becomes } from '../support/waiting.mjs';
import { onlyGrammars } from './grammars.mjs';

const suite = browserSuite('tests/markdown/highlight-fixture.js', {
  splitting: true,
  plugins: [onlyGrammars('python')],
});

const shiki = createHighlighterCoreSync({
  langs: [python],
  themes: [createCssVariablesTheme({ name: 'test', variablePrefix: '--rg-code-' })],
  engine: createJavaScriptRegexEngine(),
});

/** What Shiki makes of the whole text, in the form that the fixture's `colours` gives. */
const expected = (code) =>
  shiki
    .codeToTokensBase(code, { lang: 'python', tokenizeTimeLimit: 0 })
    .flat()
    .flatMap(({ content, color }) =>
      [...content.replace(/\s/g, '')].map((character) => character + (color.includes('foreground') ? '' : color)),
    );
const showsColoursOf = (page, code) => becomes(() => page.evaluate('colours()'), expected(code));

const CODE = 'def greet(name="😀"):\n\n    """Two\n    lines."""\n\treturn f"{name}!" * 2  # Twice.\n';
const FENCE = `\`\`\`Python\n${CODE}\`\`\``;

test('a worker colours each prefix as Shiki would, the unfinished line too, under Trusted Types', async (t) => {
  const page = await suite.open(t);
  await page.evaluate('mount(); view.push("```py\\n")');
  let code = '';
  for (const piece of CODE.match(/.{1,7}/gsu)) {
    code += piece;
    await page.evaluate((piece) => view.push(piece), piece);
    await frames(page);
    await showsColoursOf(page, code);
  }
  assert.equal(await page.locator('code').textContent(), CODE);
  assert.equal(page.workers().length, 1);
});

test('only what is in view is coloured, and then what the reader scrolls back to', async (t) => {
  const page = await suite.open(t);
  // The last lines' colours depend on a string that began far above them.
  const code = `first = 1\ntext = """\n${'if not code\n'.repeat(300)}"""\nlast = 2\n`;
  await page.evaluate(async (code) => {
    mount();
    view.end(`\`\`\`python\n${code}\`\`\``);
    await new Promise(requestAnimationFrame);
    new ResizeObserver(() => window.scrolledBack || box.scrollTo(0, 1e6)).observe(box.firstChild);
  }, code);
  await becomes(() => page.evaluate('colours().slice(-30)'), expected(code).slice(-30));
  assert.equal(await page.evaluate('colours()[5]'), '=');
  await page.evaluate('window.scrolledBack = true; box.scrollTo(0, 0)');
  await becomes(() => page.evaluate('colours().slice(0, 30)'), expected(code).slice(0, 30));
  assert.equal(await page.locator('code').textContent(), code);
});

test('a text that is out of view waits, and a long line still scrolls', async (t) => {
  const page = await suite.open(t);
  const code = `wide = [${'1, '.repeat(200)}]\n`;
  await page.evaluate((code) => {
    mount();
    box.style.marginBlockStart = '5000px';
    view.push(`\`\`\`python\n${code}`);
  }, code);
  await frames(page);
  await frames(page);
  assert.deepEqual(page.workers(), []);
  await page.locator('pre').scrollIntoViewIfNeeded();
  await showsColoursOf(page, code);
  assert.ok(await page.locator('pre').evaluate((pre) => pre.scrollWidth > 3 * pre.clientWidth));
});

for (const place of ['page', 'shadow root']) {
  test(`a selection keeps its ends and its direction while it is coloured, in the ${place}`, async (t) => {
    const page = await suite.open(t);
    await page.evaluate(async (isInShadow) => {
      mount({}, isInShadow);
      view.push('```python\nimport os\nwhile chosen');
      await new Promise(requestAnimationFrame);
      const text = box.querySelector('code > *').firstChild;
      getSelection().setBaseAndExtent(text, 19, text, 3);
    }, place !== 'page');
    await showsColoursOf(page, 'import os\nwhile chosen');
    await page.evaluate('view.end("(1): pass\\n```")');
    await showsColoursOf(page, 'import os\nwhile chosen(1): pass');
    const selected = await page.evaluate(() => {
      const selection = box.getRootNode().getSelection();
      return [selection.getRangeAt(0).toString(), selection.direction];
    });
    assert.deepEqual(selected, ['ort os\nwhile cho', 'backward']);
  });
}

for (const [policy, options, expectedReport] of [
  ["worker-src 'none'", {}, /worker-src/],
  ["require-trusted-types-for 'script'; trusted-types 'none'", {}, /trusted-types/],
  ["worker-src 'none'", { worker: false }, undefined],
]) {
  test(`the page colours the code itself under ${policy}, with ${JSON.stringify(options)}`, async (t) => {
    const page = await suite.open(t, '/fixture', { expected: expectedReport });
    const [contentType, body] = suite.files.get('/fixture');
    await page.route('/fixture', (route) =>
      route.fulfill({ contentType, body, headers: { 'content-security-policy': policy } }),
    );
    await page.reload();
    await page.evaluate(([options, text]) => [mount(options), view.end(text)], [options, FENCE]);
    await frames(page);
    await showsColoursOf(page, CODE);
    assert.deepEqual(page.workers(), []);
  });
}

test("a page's own grammar is used in each form that Shiki takes, and by no other view", async (t) => {
  const page = await suite.open(t);
  for (const name of ['python', 'lazy', 'compiled']) {
    await page.evaluate((name) => {
      const grammar = (match) => ({ name, scopeName: `source.${name}`, patterns: [{ match, name: 'comment' }] });
      class Emulated extends RegExp {
        exec = (text) => Object.assign(/b/dg, { lastIndex: this.lastIndex }).exec(text);
      }
      const forms = {
        python: grammar('b'),
        lazy: async () => ({ default: [grammar('b')] }),
        compiled: [grammar(new Emulated('', 'dg'))],
      };
      mount({ languages: { [name]: forms[name] } });
      view.end(`\`\`\`${name}\nab\n\`\`\``);
    }, name);
    await frames(page);
    await becomes(() => page.evaluate('colours()'), ['a', 'bvar(--rg-code-token-comment)']);
    await page.evaluate('box.remove()');
  }
  await page.evaluate((text) => [mount(), view.end(text)], FENCE);
  await frames(page);
  await showsColoursOf(page, CODE);
});
