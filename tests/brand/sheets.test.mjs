// The stylesheets share one prefix, so a name that two of them define would get the rules of both.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import postcss from 'postcss';
import { root } from '../../tools/setup/shell.ts';

const web = join(root, 'web');
const read = (file) => readFileSync(join(web, file), 'utf8');

test('only the root and the text box are defined in two stylesheets', () => {
  const sheets = readdirSync(web, { recursive: true }).filter((file) => /^(?!examples).*\.css$/.test(file));
  const owners = new Map();
  const shared = new Set();
  for (const sheet of sheets) {
    const define = (name) => ((owners.get(name) ?? sheet) === sheet ? owners.set(name, sheet) : shared.add(name));
    const css = postcss.parse(read(sheet));
    css.walkAtRules('keyframes', ({ params }) => void define(params));
    css.walkRules(({ selectors }) => {
      for (const selector of selectors) {
        const [, name] = /^(?:\.rg-root )?(\.rg-[\w-]+)$/.exec(selector) ?? [];
        if (name) define(name);
      }
    });
  }
  assert.deepEqual([...shared].sort(), ['.rg-input', '.rg-root']);
});
