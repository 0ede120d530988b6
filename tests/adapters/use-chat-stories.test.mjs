// Seeded stories through the AI SDK's hook and ours. They may differ only as the table in docs/migrating.md says.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { useChat as useTheirs } from '@ai-sdk/react';
import { useChat as useOurs } from 'runglass/use-chat';
import { DIFFERENCES } from './differences.mjs';
import { play } from './stories.mjs';

const STORIES = Number(process.env.STORIES ?? 40);
const AT_ONCE = 20;

test('each difference that the stories allow is documented', () => {
  const doc = readFileSync('docs/migrating.md', 'utf8');
  for (const row of Object.keys(DIFFERENCES)) assert.ok(doc.includes(`\n| ${row} |`), row);
});

test(`${STORIES} stories give the same messages, requests and callbacks`, async () => {
  async function compare(seed) {
    const logs = await Promise.all([play(useTheirs, seed), play(useOurs, seed)]);
    for (const step of logs.flat()) for (const level of Object.values(DIFFERENCES)) level(step);
    const [theirs, ours] = JSON.parse(JSON.stringify(logs));
    for (const [index, step] of theirs.entries()) assert.deepEqual({ seed, ...ours[index] }, { seed, ...step });
  }
  for (let first = 1; first <= STORIES; first += AT_ONCE) {
    await Promise.all(
      Array.from({ length: Math.min(AT_ONCE, STORIES - first + 1) }, (_, index) => compare(first + index)),
    );
  }
});
