import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import spec from 'commonmark-spec';
import { renderMarkdown } from 'runglass';
import { ALLOWED_SCHEME, streamed, withoutRel } from './support.mjs';

const GFM_SPEC = '../shared/data/gfm-spec.txt';
const withTabs = (text) => text.replaceAll('→', '\t');

/** Raw HTML passes through the spec's renderer, so a piece of it stands unescaped in both the source and the result. */
function passesHtmlThrough({ markdown, html }) {
  const tags = markdown.match(/<(?:[!?]|\/?[a-z][a-z0-9-]*(?=[\s/>]|$))[^\s>]*/gi) ?? [];
  const escaped = (tag) => tag.replace('<', '&lt;');
  const count = (text, part) => text.split(part).length - 1;
  return tags.some((tag) => html.includes(tag) && count(html, escaped(tag)) < count(markdown, tag));
}

function linksToRefusedScheme({ html }) {
  return [...html.matchAll(/(?:href|src)="([a-z][a-z0-9+.-]*:)/gi)].some(([, scheme]) => !ALLOWED_SCHEME.test(scheme));
}

function checkExamples(context, examples, dialect) {
  const options = { dialect, imageOrigins: ['*'] };
  const failures = [];
  let excepted = 0;
  for (const example of examples) {
    const whole = renderMarkdown(example.markdown, options);
    assert.equal(streamed([...example.markdown], options).html, whole, example.markdown);
    if (withoutRel(whole) === example.html) continue;
    if (passesHtmlThrough(example) || linksToRefusedScheme(example)) excepted++;
    else failures.push({ ...example, actual: whole });
  }
  assert.deepEqual(failures, []);
  context.diagnostic(`${examples.length - excepted} of ${examples.length} match; the policies change the rest`);
}

test('the CommonMark examples, whole and a character at a time', (context) => {
  const examples = spec.tests.map(({ markdown, html }) => ({ markdown: withTabs(markdown), html: withTabs(html) }));
  assert.equal(examples.length, 652);
  checkExamples(context, examples, 'commonmark');
});

test('the GFM extension examples, likewise', { skip: !existsSync(GFM_SPEC) && `${GFM_SPEC} is absent` }, (context) => {
  const found = readFileSync(GFM_SPEC, 'utf8').matchAll(/^`{32} example \w+\n(.*?)^\.\n(.*?)^`{32}$/gms);
  const examples = [...found].map(([, markdown, html]) => ({ markdown: withTabs(markdown), html: withTabs(html) }));
  assert.equal(examples.length, 24);
  checkExamples(context, examples, 'gfm');
});
