// Shows that the seeded test can catch faults of the kit, by planting each bug of server/bugs.mjs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { playSeeds } from './play.mjs';
import { bugs } from './server/bugs.mjs';

/** A seed does not fix the timing of sockets. If a bug slips past its own seed, the following ones get their turn. */
const SEEDS_MAX = 300;

for (const [bug, { seed: first }] of Object.entries(bugs)) {
  test(`is caught: ${bug}`, async (t) => {
    let last;
    for await (last of playSeeds({ first, count: SEEDS_MAX, atOnce: 1, bug }));
    assert.ok(last.caught, `It survived ${SEEDS_MAX} seeds.`);
    t.diagnostic(`seed ${last.seed}: ${last.caught}`);
  });
}
