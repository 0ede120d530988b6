// Plays seeds side by side, and posts each one's result. This has a thread of its own because node:test tracks every
// promise of its thread, which doubles the time that web streams take.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { bugs } from './server/bugs.mjs';
import { playSeed } from './story.mjs';

const { seeds, atOnce, root, bug } = workerData;
const unplayed = seeds.values();

async function playInTurn() {
  for (const seed of unplayed) {
    const folder = join(root, String(seed));
    await mkdir(folder);
    const chronicle = await playSeed(seed, folder, bug);
    const { counts, breaches } = chronicle;
    const caught = [...breaches.keys()].find((sentence) => bugs[bug]?.breach.test(sentence));
    parentPort.postMessage({ seed, counts, breaches, caught, story: breaches.size > 0 ? String(chronicle) : '' });
    if (caught) return;
  }
}

await Promise.all(Array.from({ length: atOnce }, playInTurn));
// The code of killed servers may still have timers.
process.exit();
