// Plays seeds in a worker, for the test files of this folder.
import { on } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';

/** Yields each seed's result as it ends. `bug` names one in server/bugs.mjs, and the seeds end once it is `caught`. */
export async function* playSeeds({ first, count, atOnce, bug }) {
  const root = await mkdtemp(join(tmpdir(), 'runglass-e2e-'));
  const seeds = Array.from({ length: count }, (_, index) => first + index);
  const worker = new Worker(new URL('./worker.mjs', import.meta.url), {
    workerData: { seeds, atOnce, root, bug },
    execArgv: [],
    // Streams make much short-lived garbage.
    resourceLimits: { maxYoungGenerationSizeMb: 192 },
  });
  try {
    for await (const [result] of on(worker, 'message', { close: ['exit'] })) yield result;
  } finally {
    await rm(root, { recursive: true, maxRetries: 3 });
  }
}
