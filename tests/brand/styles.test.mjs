// The styles beside a page's own: Tailwind's real builds, and the colour scheme.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import tailwind4 from '@tailwindcss/postcss';
import postcss from 'postcss';
import tailwind3 from 'tailwindcss-3';
import { root } from '../../tools/setup/shell.ts';
import { browserSuite } from '../browser/harness.mjs';

const suite = browserSuite('tests/brand/fixture.jsx', { jsx: 'automatic' });
const UTILITIES = 'bg-black p-0 rounded-none';
const TEXT =
  '## Title\n\n- One\n- Two\n\n1. A [link](https://example.com)\n\n> `code`\n\n| A |\n|--:|\n| 1 |\n\n```js\nx\n```';
const ours = readFileSync(join(root, 'dist/styles.css'), 'utf8');
const compiled = async (plugin, css) => (await postcss(plugin).process(css, { from: join(root, 'page.css') })).css;

const builds = {
  3: (css) => compiled(tailwind3({ content: [{ raw: UTILITIES }] }), css ?? '@tailwind base; @tailwind utilities;'),
  4: (css) => compiled(tailwind4(), css ?? `@import "tailwindcss" source(none); @source inline("${UTILITIES}");`),
};

/** Every element's box and the styles that a reset changes, and then those of two elements with utilities. */
const measure = (page, sheets) =>
  page.evaluate(
    ([sheets, text, utilities]) => {
      document.styleSheets[0].disabled = true;
      document.adoptedStyleSheets = [
        ...sheets,
        'body { margin: 0 } header { display: none } main { height: 100vh }',
      ].map((css) => {
        const sheet = new CSSStyleSheet();
        sheet.replaceSync(css);
        return sheet;
      });
      const chat = mountChat(main, begin({ messages: answered(text) }));
      const styles = (element, ...names) => names.map((name) => getComputedStyle(element)[name]).join(' ');
      const stock = [...main.querySelectorAll('.rg-chat *')]
        .filter((element) => element.checkVisibility())
        .map((element) => {
          const { x, y, width, height } = element.getBoundingClientRect();
          const looks = styles(
            element,
            'listStyleType',
            'color',
            'backgroundColor',
            'textDecorationLine',
            'fontWeight',
          );
          return `${element.localName}.${element.className} ${[x, y, width, height]} ${looks}`;
        });
      addClassNames(main, { send: utilities, markdown: { code: utilities } });
      const own = ['.rg-send', 'code'].map((selector) =>
        styles(main.querySelector(selector), 'backgroundColor', 'padding', 'borderRadius'),
      );
      chat.dispose();
      return { stock, own };
    },
    [sheets, TEXT, UTILITIES],
  );

for (const [major, build] of Object.entries(builds)) {
  test(`Tailwind ${major}'s reset changes nothing and its utilities win, whichever sheet comes first`, async (t) => {
    const page = await suite.open(t);
    const { stock } = await measure(page, [ours]);
    assert.match(stock.join('\n'), /^li\..* disc .*^li\..* decimal /ms);
    // A bundler passes our sheet through Tailwind too.
    const sheets = [await build(ours), await build()];
    for (const order of [sheets, sheets.toReversed()]) {
      assert.deepEqual(await measure(page, order), { stock, own: Array(2).fill('rgb(0, 0, 0) 0px 0px') });
    }
  });
}

test("the chat follows the page's colour scheme, and not the system's", async (t) => {
  const page = await suite.open(t);
  await page.emulateMedia({ colorScheme: 'dark' });
  const areDark = await page.evaluate(() => {
    mountChat(main, begin());
    const isDark = () => getComputedStyle(main.firstChild).backgroundColor !== 'rgb(255, 255, 255)';
    const { style, classList } = document.documentElement;
    const steps = [
      () => {},
      () => style.setProperty('color-scheme', 'light dark'),
      () => style.removeProperty('color-scheme'),
      () => classList.add('dark'),
      () => style.setProperty('--rg-color-scheme', 'light'),
    ];
    return steps.map((step) => [step(), isDark()][1]);
  });
  assert.deepEqual(areDark, [false, true, false, true, false]);
});
