// One seed from start to end: the user's moves among faults, and then the way on once the faults have stopped.
import { setTimeout as sleep } from 'node:timers/promises';
import { createDevice } from './browser/device.mjs';
import { openPage } from './browser/page.mjs';
import { User } from './browser/user.mjs';
import { createDice } from './dice.mjs';
import { mishaps, possibleMishaps } from './mishaps.mjs';
import { startProxy } from './proxy.mjs';
import { createHost } from './server/host.mjs';
import { waitFor } from './waiting.mjs';
import { createWorld } from './world/world.mjs';

const MOMENTS = { rest: 5, 'model: replies': 2, 'tool: begins': 2, 'tool: takes effect': 3, 'at once': 1 };
const MOVES_TO_RECOVER = 30;

async function playWithFaults(stage, user) {
  const { pages, world } = stage;
  const { seed, settings, chronicle } = world;
  /** By name, the mishaps that still last. */
  const spells = new Map();

  async function endSpells(isOver) {
    for (const [name, spell] of spells) {
      if (!isOver(spell)) continue;
      spells.delete(name);
      chronicle.note('MISHAP', `is over: ${name}`);
      await spell.end();
    }
  }

  let place = 0;
  user.act('ask', pages[place]);
  for (let move = 0; move < settings.moves; move++) {
    const dice = createDice(seed, 'move', move);
    const moment = dice.weighted(MOMENTS);
    if (moment !== 'at once') await waitFor(pages[place], chronicle, moment);
    if (dice.chance(0.3)) await sleep(dice.between(0, 40));

    const name = dice.weighted(possibleMishaps(stage));
    if (name !== 'none' && !spells.has(name)) {
      chronicle.note('MISHAP', `at ${pages[place].name}: ${name}`);
      chronicle.count(`mishap: ${name}`);
      const end = await mishaps[name](pages[place], stage, dice);
      if (end) spells.set(name, { end, lastMove: move + dice.between(-1, 1) });
      await endSpells(({ lastMove }) => lastMove < move);
      if (dice.chance(0.6)) await waitFor(pages[place], chronicle);
    }
    await endSpells(({ lastMove }) => lastMove < move);

    place = dice.between(0, pages.length - 1);
    user.act(dice.weighted(user.choices(pages[place])), pages[place]);
  }
  await waitFor(pages[place], chronicle, 'tool: takes effect');
  await endSpells(() => true);
}

/** The user takes what the page offers until an answer is done. A turn that cannot be retried needs a new message. */
async function findWayOn(page, user, chronicle) {
  let hasMoved = false;
  for (let move = 0; move < MOVES_TO_RECOVER; move++) {
    await waitFor(page, chronicle);
    if (hasMoved && page.session.getSnapshot().run.status === 'done') return;
    const choices = user.choices(page);
    const action = ['approve', 'checkOutcome', 'confirm', 'retry', 'goOn'].find((name) => choices[name]);
    user.act(action, page);
    hasMoved = true;
  }
  chronicle.breach('dead end', `${page.name} gets no answer in ${MOVES_TO_RECOVER} moves with no faults`);
}

/** Gives the seed's chronicle. The server keeps its files in `folder`. */
export async function playSeed(seed, folder, bug) {
  const world = createWorld(seed, bug);
  const { settings, chronicle, answer } = world;
  chronicle.note('seed', `${seed} ${JSON.stringify(settings)}`);
  const host = createHost({ settings, chronicle, folder, answer });
  const proxy = await startProxy(host, world);
  const pages = [];
  const user = new User(world, createDice(seed, 'user'));
  try {
    await host.start();
    pages.push(await openPage('A', createDevice('A'), proxy.url, world));
    await playWithFaults({ world, host, proxy, pages }, user);
    world.hasFaults = false;
    chronicle.note('seed', 'has no more faults');
    // Tabs share one thread, so one of them is enough.
    for (const page of settings.secondPage === 'tab' ? pages.slice(-1) : pages) await findWayOn(page, user, chronicle);
    chronicle.count('checked: seeds');
  } catch (error) {
    chronicle.breach('stuck', error.stack);
  } finally {
    await Promise.all(pages.map((page) => page.close()));
    await host.kill();
    proxy.close();
  }
  return chronicle;
}
