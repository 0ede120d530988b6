// The Markdown stream's JavaScript side: strings, errors and lifetimes. tests/core/markdown tests the parser.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { createMarkdownStream, renderMarkdown } from 'runglass';
import { streamed } from './support.mjs';

test('a stop is not an end', () => {
  const stream = createMarkdownStream();
  stream.push('**bold');
  stream.stop();
  assert.equal(stream.html(), '<p><strong>bold</strong></p>\n');
});

test('a byte order mark, NUL and surrogates cross to the core, at any split', () => {
  const text = '\ufeff# a\0b \ud83dc \ude00 😀\ud83d';
  const html = renderMarkdown('# a\ufffdb \ufffdc \ufffd 😀\ufffd');
  assert.deepEqual([renderMarkdown(text), streamed(text.split('')).html], [html, html]);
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
});
