// Generated Markdown, judged by what only Node has: the DOM view, other parsers, and a real HTML parser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import MarkdownIt from 'markdown-it';
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { parseFragment, serialize } from 'parse5';
import { renderMarkdown } from 'runglass';
import { createMarkdownView } from '../../web/views/markdown/view.ts';
import { fallBackToInlinedCore } from '../../web/wasm/inlined.ts';
import { generate, generateGfm } from './documents.mjs';
import { ALLOWED_SCHEME, bodyOf, randomFrom, split, streamed, withoutRel } from './support.mjs';

const ROUNDS = Number(process.env.MARKDOWN_ROUNDS ?? 400);

function forSeeds(check) {
  for (let seed = 1; seed <= ROUNDS; seed++) check(randomFrom(seed * 7919));
}

test('a view that was patched along the way equals one drawn at once', () => {
  fallBackToInlinedCore();
  const page = bodyOf('').ownerDocument;
  const draw = (pieces, last) => {
    const element = page.createElement('div');
    const view = createMarkdownView(element, { citations: true });
    for (const piece of pieces) view.push(piece);
    view.end(last);
    return canonical(element.innerHTML);
  };
  forSeeds((random) => {
    const text = generate(random, 'chat') + generate(random, 'chat') + generateGfm(random);
    assert.equal(draw(split(text, random)), draw([], text), JSON.stringify(text));
  });
});

function* elementsOf(node) {
  for (const child of node.childNodes ?? []) {
    if (child.tagName) yield child;
    yield* elementsOf(child);
  }
}

function canonical(html) {
  const fragment = parseFragment(html);
  for (const { attrs } of elementsOf(fragment)) attrs.sort((a, b) => a.name.localeCompare(b.name));
  return serialize(fragment);
}

// Line ends between blocks do not matter. Nor does the indentation of a line within a code span, which the spec strips.
const comparable = (html) =>
  canonical(html)
    .replace(/(?<!<pre>)<code>.*?<\/code>/gs, (code) => code.replace(/\s/g, ''))
    .replace(/\n*(<\/?(?:li|ul|ol|p|h\d|hr|pre|blockquote)\b[^>]*>)\n*/g, '$1');
const ours = (text, dialect) => comparable(withoutRel(renderMarkdown(text, { dialect, imageOrigins: ['*'] })));

test('generated CommonMark agrees with micromark', () => {
  const markdownIt = new MarkdownIt('commonmark', { html: false });
  let judged = 0;
  forSeeds((random) => {
    const text = generate(random, 'commonmark');
    const html = micromark(text, { extensions: [{ disable: { null: ['htmlFlow', 'htmlText'] } }] });
    // micromark has quirks of its own, so it is the judge only where markdown-it sides with it. Both nest links.
    if (comparable(html) !== comparable(markdownIt.render(text)) || /<a (?:(?!<\/a>).)*<a /s.test(html)) return;
    assert.equal(ours(text, 'commonmark'), comparable(html), JSON.stringify(text));
    judged++;
  });
  assert.ok(judged > ROUNDS * 0.8, `only ${judged} were judged`);
});

test('generated GFM agrees with micromark', () => {
  forSeeds((random) => {
    const text = generateGfm(random);
    const html = micromark(text, { extensions: [gfm()], htmlExtensions: [gfmHtml()] });
    assert.equal(ours(text, 'gfm'), comparable(html), JSON.stringify(text));
  });
});

const ATTRIBUTES = {
  ...Object.fromEntries(
    'h1 h2 h3 h4 h5 h6 ul pre hr table thead tbody tr details summary em strong del br sub sup kbd u mark'
      .split(' ')
      .map((tag) => [tag, []]),
  ),
  a: ['href', 'title', 'rel', 'data-host'],
  blockquote: ['class'],
  code: ['class'],
  input: ['type', 'checked', 'disabled'],
  li: ['id'],
  ol: ['start', 'class'],
  p: ['class'],
  span: ['class'],
  td: ['align'],
  th: ['align'],
};

test('every frame holds only allowed elements, attributes and URLs', () => {
  forSeeds((random) => {
    const { frames, html } = streamed(split(generate(random, 'chat'), random, 24));
    for (const frame of [...frames, html]) {
      for (const { tagName, attrs } of elementsOf(parseFragment(frame))) {
        assert.ok(Object.hasOwn(ATTRIBUTES, tagName), frame);
        for (const { name, value } of attrs) {
          assert.ok(name === 'dir' || ATTRIBUTES[tagName].includes(name), frame);
          if (name === 'href') assert.match(new URL(value, 'https://example.com').protocol, ALLOWED_SCHEME, frame);
        }
      }
    }
  });
});
