// Plays seeds side by side, and posts each one's result. This has a thread of its own because node:test tracks every
// promise of its thread, which doubles the time that web streams take.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { playSeed } from './story.mjs';

const { seeds, atOnce, root } = workerData;
const unplayed = seeds.values();

async function playInTurn() {
  for (const seed of unplayed) {
    const folder = join(root, String(seed));
    await mkdir(folder);
    const chronicle = await playSeed(seed, folder);
    const { counts, breaches } = chronicle;
    parentPort.postMessage({ seed, counts, breaches, story: breaches.size > 0 ? String(chronicle) : '' });
  }
}

await Promise.all(Array.from({ length: atOnce }, playInTurn));
// The code of killed servers may still have timers.
process.exit();
