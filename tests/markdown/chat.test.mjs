import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { createMarkdownStream, renderMarkdown } from 'runglass';
import { bodyOf, streamed } from './support.mjs';

const compact = (html) => html.replace(/\n| (rel|data-host)="[^"]*"/g, '');
const shown = (html) => bodyOf(html).textContent.replace(/\s+/g, ' ').trim();
const row = (cells) => `| a | b |\n|-|-|\n${cells}`;

test('finished texts', () => {
  for (const [text, part] of [
    ['a\nb', '<p>a<br />b</p>'],
    ['> [!TIP]\n> Rest.', '<blockquote class="alert alert-tip"><p class="alert-title">Tip</p><p>Rest.</p>'],
    ['<details><summary>*a*</summary>b</details>c', '<details><summary><em>a</em></summary><p>b</p></details><p>c</p>'],
    ['x[^a]\n\n[^a]: y', '<sup><a href="#rg-note-1">1</a></sup></p><ol class="footnotes"><li id="rg-note-1">y</li>'],
    ['x[^1]', '<p>x[^1]</p>'],
    ['vector<std::string>', '<p>vector&lt;std::string&gt;</p>'],
    ['$HOME/$USER and \\[1\\]', '<p>$HOME/$USER and [1]</p>'],
    ['So: $$\na\n$$\n\n- b', 'a</span></p><ul><li>b'],
    ['$$\na\n\n- b\n$$', '<span class="math math-display">a- b</span>'],
    ['**https://example.com/a**，好', '<strong><a href="https://example.com/a">https://example.com/a</a></strong>，好'],
    ['שלום\n\nhello', '<p dir="rtl">שלום</p><p>hello</p>'],
    [row('| `x | y` | $P(A|B)$ |'), '<td><code>x | y</code></td><td><span class="math">P(A|B)</span></td>'],
    [row('| ` | `x` |'), '<td>`</td><td><code>x</code></td>'],
    [row('|$5|US$|'), '<td>$5</td><td>US$</td>'],
    ['![Sales](https://example.com/a.png)', '<a href="https://example.com/a.png">Sales</a> (example.com)'],
  ]) {
    const { html } = streamed([...text]);
    assert.equal(html, renderMarkdown(text));
    assert.ok(compact(html).includes(part), html);
  }
});

test('what has shown is never taken back', () => {
  for (const text of [
    '***Both** at once*, __this__ and **a [link](https://example.com "t") here**',
    'See ![chart](/c.png) and [![badge](/b.svg)](/a), <https://example.com>, &copy;, &#169; and a\\*b',
    'Text\n1. one\n   * [ ] two\n\nTitle\n=====\n***\n~~~py\nx\n~~~\n## Done ##\n> [!NOTE]\n> a',
    'items[0][i], List<String>, a < b, 2 * 3, 2**10, *.txt, ~5, AT&T, $5 and $$ for lunch',
    'Note[^1] and ``a`b`` and \\(x + y\\) and $\\pi$\n\n[^1]: 2\n\n[a]: /b "c"\n',
    '<details>\n<summary>More</summary>\n\n<kbd>a</kbd><br>b\n</details>',
    `*${'A long aside. '.repeat(60)}End.* [Signed](https://example.com/${'a'.repeat(6000)}) after`,
  ]) {
    const { frames, html } = streamed(text.match(text.length > 1000 ? /.{1,20}/gs : /./gs));
    [...frames, html].map(shown).reduce((before, now) => {
      assert.ok(now.startsWith(before), `"${before}" became "${now}"`);
      return now;
    });
  }
});

test('ordinary text is not held back', () => {
  for (const text of ['Hello!', 'In 2024', 'It costs $5', 'R&D', 'a | b', '1.5 litres', 'see example.com', '-5 °C']) {
    assert.equal(shown(streamed([...text]).frames.at(-1)), text);
  }
});

test('after a stop, text keeps the look it had', () => {
  const stream = createMarkdownStream();
  stream.push('A **bold [link](https://exa');
  stream.stop();
  assert.equal(stream.html(), '<p>A <strong>bold <a>link</a></strong></p>\n');
});

test('line endings, a byte order mark, NUL and surrogates, at any split', () => {
  for (const [text, clean] of [
    ['\ufeff# a\r\nb\r\n\r\n```\r\nc\r\n```\r\n', '# a\nb\n\n```\nc\n```\n'],
    ['a\rb\r\r- c', 'a\nb\n\n- c'],
    ['a\0b \ud83dc \ude00 😀\ud83d', 'a\ufffdb \ufffdc \ufffd 😀\ufffd'],
  ]) {
    assert.equal(renderMarkdown(text), renderMarkdown(clean));
    assert.equal(streamed(text.split('')).html, renderMarkdown(clean));
  }
});

test('it works without TextEncoder and TextDecoder', () => {
  const script = `delete globalThis.TextEncoder; delete globalThis.TextDecoder;
    const { renderMarkdown } = await import('runglass');
    process.stdout.write(renderMarkdown('é😀'.repeat(2000)));`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });
  assert.equal(printed, `<p>${'é😀'.repeat(2000)}</p>\n`);
});

test('limits and mistakes give clear errors, and keep what had arrived', () => {
  const stream = createMarkdownStream({ limits: { textBytes: 8 } });
  stream.push('kept');
  assert.throws(() => stream.push('too much'), { code: 'text_too_large' });
  assert.throws(() => stream.push(undefined), /must be a string/);
  stream.end();
  assert.throws(() => stream.push('a'), /has ended/);
  assert.equal(stream.html(), '<p>kept</p>\n');
  stream.dispose();
  assert.throws(() => stream.html(), /disposed/);
  assert.throws(() => renderMarkdown('a', { dialect: 'github' }), /commonmark, gfm, chat/);

  const deep = bodyOf(renderMarkdown(`${'>'.repeat(70)} a`));
  assert.deepEqual([deep.querySelectorAll('blockquote').length, deep.textContent.trim()], [64, '>>>>>> a']);
});
