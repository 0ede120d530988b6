import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { launchChromium } from '../../tools/setup/browser.ts';
import { assertAccessible, browserSuite, button, copyWith, frames, screenshot } from '../browser/harness.mjs';
import { becomes, PATIENCE_MS } from '../support/waiting.mjs';
import { onlyGrammars } from './grammars.mjs';
import { hostileTexts } from './hostile.mjs';

const suite = browserSuite('tests/markdown/fixture.js', {
  splitting: true,
  plugins: [onlyGrammars('javascript', 'html', 'mermaid')],
});
const sample = readFileSync(new URL('sample.md', import.meta.url), 'utf8');

/** A second origin that notes each request. The fixture's CSP would hide them, so a page with none is served too. */
async function watch(t) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ url: request.url, referrer: request.headers.referer });
    response.writeHead(200, { 'content-type': 'image/svg+xml' }).end('<svg xmlns="http://www.w3.org/2000/svg"/>');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  t.after(() => server.close().closeAllConnections());
  return { requests, origin: `http://127.0.0.1:${server.address().port}` };
}

async function openWithoutCsp(t) {
  const page = await suite.open(t);
  await (await page.context().newCDPSession(page)).send('Page.setBypassCSP', { enabled: true });
  await page.reload();
  return page;
}

test('an answer with every construct is drawn, accessible, and loads each extra only when it is needed', async (t) => {
  suite.requested.length = 0;
  const page = await suite.open(t);
  await page.evaluate(() => {
    mountNow({ extras });
    view.end('Plain text.');
    view.dispose();
  });
  const extraFiles = () => suite.requested.filter((url) => /temml|langs|engine-javascript/.test(url));
  await frames(page);
  assert.deepEqual(extraFiles(), []);

  await page.setViewportSize({ width: 760, height: 1500 });
  await page.evaluate((text) => {
    mountNow({ extras });
    for (const character of text) view.push(character);
    view.end();
  }, sample);
  for (const selector of ['.math-display math', '.rg-diagram', 'code span[style]:text("fetch")']) {
    await page.locator(selector).waitFor();
  }
  assert.notDeepEqual(extraFiles(), []);
  assert.match(await page.locator('span[style]:text("waits longer")').getAttribute('style'), /comment/);
  const direction = (text) => page.getByText(text).evaluate((node) => getComputedStyle(node).direction);
  assert.deepEqual([await direction('שלב שני'), await direction('Switch the traffic')], ['rtl', 'ltr']);
  assert.equal(await page.getByRole('link', { name: 'runbook' }).getAttribute('title'), 'docs.example.com');

  await screenshot(page, 'markdown-light');
  await page.emulateMedia({ colorScheme: 'dark' });
  await screenshot(page, 'markdown-dark');
  await assertAccessible(page);

  assert.equal(await copyWith(button(page, 'Copy').first()), sample.match(/```js\n(.*?)\n```/s)[1]);
  await page.getByRole('link', { name: '1', exact: true }).click();
  assert.equal(await page.evaluate(() => document.activeElement.textContent + location.hash), 'This is sample text.');
});

for (const [name, open] of [
  ['under Trusted Types and a strict CSP', suite.open],
  ['with no CSP to catch it', openWithoutCsp],
]) {
  test(`no prefix of a hostile text runs script or makes a request, ${name}`, async (t) => {
    const { origin, requests } = await watch(t);
    const page = await open(t);
    const found = await page.evaluate(async (texts) => {
      const found = new Set();
      for (const text of texts) {
        mountNow({ extras, imageOrigins: ['https://cdn.example.com'] });
        for (let end = 1; end <= text.length; end++) {
          view.push(text[end - 1]);
          for (const node of element.querySelectorAll('img:not(.rg-diagram), script, iframe, [href]')) {
            if (node.localName !== 'a' || !/^https?:$/.test(node.protocol)) found.add(node.outerHTML);
          }
        }
        view.end();
      }
      return [...found];
    }, hostileTexts(origin));
    await page.locator('code.language-html').first().scrollIntoViewIfNeeded();
    for (const selector of ['math', '.rg-diagram', 'code span[style]']) await page.locator(selector).first().waitFor();
    await page.waitForLoadState('networkidle');
    assert.deepEqual(found, []);
    assert.deepEqual([...requests, ...suite.requested.filter((url) => /leak|^\/x$/.test(url))], []);
    assert.equal(await page.evaluate(() => 'ran' in window), false);
  });
}

test('an image loads on a click, or at once from a listed origin, and sends no referrer', async (t) => {
  const { origin, requests } = await watch(t);
  const page = await openWithoutCsp(t);
  const show = (text, options) =>
    page.evaluate(([text, options]) => [mountNow(options), view.end(text)], [text, options]);
  await show(`![Sales](${origin}/clicked)`);
  await page.getByRole('button', { name: `Sales Load image · ${new URL(origin).host}` }).click();
  await page.getByAltText('Sales').evaluate((image) => image.decode());
  await show(`![Costs](${origin}/listed)`, { imageOrigins: [origin] });
  await page.getByAltText('Costs').evaluate((image) => image.decode());
  assert.deepEqual(requests, [
    { url: '/clicked', referrer: undefined },
    { url: '/listed', referrer: undefined },
  ]);
});

test('a selection survives further text, a closing marker and the end', async (t) => {
  const page = await suite.open(t);
  const cases = [
    ['Some chosen words', ' and more.\n\nNext.'],
    ['**Some chosen words', '** and more'],
    ['[Some chosen words', '](https://example.com) and more'],
    ['Some chosen words', '\n===\n'],
    ['- Some chosen words', '\n\n- and a loose item'],
    ['Some chosen words', `${' and more'.repeat(100)} [later]\n\n[later]: /a`],
    ['| a |\n|-|\n| Some chosen words', ` |${'\n| more |'.repeat(60)}`],
    ['```\nSome chosen words', `${'\nmore'.repeat(60)}\n\`\`\`\nAfter.`],
    ['Some *chosen words', ' and no closer'],
    ['Some *words and `chosen', ' with no closer'],
  ];
  for (const [before, after] of cases) {
    await page.evaluate(
      ([before, after]) => {
        mountNow({ extras });
        view.push(before);
        const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
        while (!walker.nextNode().data.includes('chosen'));
        const start = walker.currentNode.data.indexOf('chosen');
        getSelection().setBaseAndExtent(walker.currentNode, start, walker.currentNode, start + 6);
        for (const character of after) view.push(character);
        view.end();
      },
      [before, after],
    );
    assert.equal(await page.evaluate(() => getSelection().getRangeAt(0).toString()), 'chosen', before);
  }
});

test('a wide table scrolls, and a long table or list stays one to a screen reader', async (t) => {
  // As with a screen reader running, where Chromium also exposes the rows that are off screen.
  const browser = await launchChromium(['--force-renderer-accessibility']);
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(`${suite.url}/fixture`);
  await page.evaluate(() => {
    const row = (cell) => `|${` ${cell} |`.repeat(12)}\n`;
    mountNow();
    view.end(row('Heading') + row('-') + row('unbreakable').repeat(100) + '\n5. item'.repeat(100));
  });
  assert.ok(await page.locator('.rg-table').evaluate((node) => node.scrollWidth > node.clientWidth));
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  const cdp = await page.context().newCDPSession(page);
  async function heard() {
    const { nodes } = await cdp.send('Accessibility.getFullAXTree');
    const count = (role) => nodes.filter((node) => node.role?.value === role).length;
    const isNumbered = nodes.some((node) => node.name?.value === '104. ');
    return [...['table', 'columnheader', 'row', 'list', 'listitem'].map(count), isNumbered];
  }
  await becomes(heard, [1, 12, 101, 1, 100, true]);
});

test('the mount draws at most once a frame, and a page can replace renderings', async (t) => {
  const page = await suite.open(t);
  const result = await page.evaluate(async () => {
    const own = (name) => (props) =>
      Object.assign(document.createElement('b'), { title: `${name} ${Object.values(props)}` });
    const names = ['code', 'link', 'image', 'math', 'citation'];
    mount({ renderers: Object.fromEntries(names.map((name) => [name, own(name)])) });
    for (const character of '[a](https://example.com) ![b](/c) $d$ [D1, D3]\n```e\nf\n```') view.push(character);
    view.end();
    const before = element.innerHTML;
    await frame();
    return [before, ...[...element.querySelectorAll('b')].map((node) => node.title + node.textContent)];
  });
  assert.deepEqual(result, [
    '',
    'link https://example.com,,example.coma',
    'image /c,b,,,true',
    'math d,false',
    'citation [D1, D3],D1,D3',
    'code e,f\n',
  ]);
});

test('a smooth reveal spreads a burst, but not past a stop or the end, nor under reduced motion', async (t) => {
  const page = await suite.open(t);
  const shownAfter = (action) =>
    page.evaluate(async (action) => {
      mountNow({ reveal: smoothReveal({ lagMs: action === 'wait' ? 50 : 600_000 }) });
      view.push('x'.repeat(1000));
      await frame();
      view[action]?.();
      while (action === 'wait' && element.textContent.length < 1000) await frame();
      return element.textContent.length;
    }, action);
  const atFirst = await shownAfter('nothing');
  assert.ok(atFirst > 0 && atFirst < 100, `${atFirst}`);
  for (const action of ['stop', 'end', 'wait']) assert.equal(await shownAfter(action), 1000);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  assert.equal(await shownAfter('nothing'), 1000);
});
