// Waiting for what comes a frame, a fetch or a write later.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';

/** Only a failing test waits this long, so it allows for a machine that is very busy. */
export const PATIENCE_MS = 60_000;

/** Gives the first truthy value of `condition`. */
export async function until(condition, explain = () => `Never held: ${condition}`) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(10)) {
    const value = await condition();
    if (value) return value;
  }
  assert.fail(await explain());
}

/** Waits until `read` gives a value that is deeply equal to `expected`. */
export async function becomes(read, expected) {
  await until(
    async () => isDeepStrictEqual(await read(), expected),
    async () => assert.deepEqual(await read(), expected),
  );
}
