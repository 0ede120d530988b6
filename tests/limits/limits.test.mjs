// Each default limit, passed in a process of its own that is ended if it takes too much memory or time.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { floods, MIB } from './floods.mjs';

const WASM_PAGE = 2 ** 16;
const caps = ['--max-old-space-size=256', `--wasm-max-mem-pages=${(256 * MIB) / WASM_PAGE}`];

for (const name of [...Object.keys(floods), 'values in a result', 'diagnostics', 'nesting in Markdown']) {
  test(`past the limit on ${name}, what came stays and the page goes on`, async () => {
    const child = [...caps, 'tests/limits/child.mjs', name];
    const { stdout } = await promisify(execFile)(process.execPath, child, { timeout: 120_000 });
    assert.equal(stdout, 'held\n');
  });
}
