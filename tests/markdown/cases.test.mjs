import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { renderMarkdown } from 'runglass';
import { bodyOf, streamed } from './support.mjs';

const cases = JSON.parse(readFileSync(new URL('cases.json', import.meta.url), 'utf8'));

for (const { id, markdown, final, never_visible } of cases) {
  test(id, () => {
    const { frames, html } = streamed([...markdown]);
    assert.equal(html, renderMarkdown(markdown));
    const body = bodyOf(html);
    for (const text of final.text_includes) assert.ok(body.textContent.includes(text), `${text} in ${html}`);
    for (const text of final.text_excludes) assert.ok(!body.textContent.includes(text), `${text} in ${html}`);
    for (const selector of final.selects) assert.ok(body.querySelector(selector), `${selector} in ${html}`);
    for (const selector of final.not_selects) assert.ok(!body.querySelector(selector), `${selector} in ${html}`);
    for (const frame of [...frames, html]) {
      const shown = bodyOf(frame).textContent;
      for (const text of never_visible) assert.ok(!shown.includes(text), `${text} shows in ${frame}`);
    }
  });
}
