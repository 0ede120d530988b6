// The real session, kit and `streamText` over sockets, under seeded faults. Start reading at story.mjs.
//
//   browser/ ──▶ proxy.mjs ──▶ server/ ──▶ world/     checks/ holds screens and prompts against world/truth.mjs
//
// E2E_FIRST and E2E_SEEDS choose the seeds, E2E_AT_ONCE how many run side by side, and E2E_STORIES how many failures
// are told in full. A seed fixes the dice but not the timing of sockets, so a failure may take a few tries to come again.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { playSeeds } from './play.mjs';

const FIRST = Number(process.env.E2E_FIRST ?? 1);
const SEEDS = Number(process.env.E2E_SEEDS ?? 100);
const AT_ONCE = Number(process.env.E2E_AT_ONCE ?? 24);
const STORIES_SHOWN = Number(process.env.E2E_STORIES ?? 3);

test(`seeds ${FIRST} to ${FIRST + SEEDS - 1} repeat nothing, claim nothing false and have a way on`, async (t) => {
  const totals = new Map();
  const failures = [];
  for await (const { seed, counts, breaches, story } of playSeeds({ first: FIRST, count: SEEDS, atOnce: AT_ONCE })) {
    for (const [kind, count] of counts) totals.set(kind, (totals.get(kind) ?? 0) + count);
    if (breaches.size === 0) continue;
    if (failures.length < STORIES_SHOWN) console.log(`${story}\n`);
    const [[sentence, rule]] = breaches;
    failures.push(`seed ${seed}: ${rule}: ${sentence}`);
  }

  for (const kind of [...totals.keys()].sort()) t.diagnostic(`${kind}: ${totals.get(kind)}`);
  assert.ok(failures.length === 0, `${failures.length} of ${SEEDS} seeds failed:\n${failures.join('\n')}`);
  assert.equal(totals.get('checked: seeds'), SEEDS);
});
