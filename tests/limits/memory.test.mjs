// The memory of a whole conversation, and of a page that has many. The cases are in memory-child.mjs.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';

const LITTLE_WASM_MEMORY = `--wasm-max-mem-pages=${(64 * 2 ** 20) / 2 ** 16}`;

function inChild(name, outcome, ...flags) {
  test(`${name}: ${outcome}`, async () => {
    const child = ['--expose-gc', '--max-old-space-size=4096', ...flags, 'tests/limits/memory-child.mjs', name];
    const { stdout } = await promisify(execFile)(process.execPath, child, { timeout: 300_000 });
    assert.equal(stdout, 'held\n');
  });
}

for (const name of [
  'a patch that doubles the state',
  'patches that each double the state',
  'patches that copy a long string',
  'a patch that doubles a data part',
  'events that add up past the default limit',
  'small values that add up past a limit of its own',
]) {
  inChild(name, 'the run ends with a code, what came stays, and the thread goes on');
}
inChild('a stored patch that doubles the state', 'the import is refused');
inChild('a stored thread with 300 MiB of screenshots', 'it opens, goes on, is saved, and opens again');
inChild('idle threads', 'their memory is freed, and the sessions that the app holds still work');
inChild('a trap', 'its session shows a code, and other and new sessions go on', LITTLE_WASM_MEMORY);
inChild('a trap in a stored thread', 'the thread opens again', LITTLE_WASM_MEMORY);
