// What befalls a conversation between the user's moves. A mishap that lasts gives back the function that ends it.
import { copyDevice, deviceWithHistory, THREAD_ID } from './browser/device.mjs';
import { openPage } from './browser/page.mjs';

async function openFromHistory(threadId, { pages, proxy, world }) {
  pages.push(await openPage('B', deviceWithHistory(world.history, threadId, 'B'), proxy.url, world));
}

function rollBack(appends, { host, world }) {
  host.rollBack(appends);
  for (const run of world.truth.runs.values()) run.mayBeLost = true;
}

export const mishaps = {
  async 'server killed'(_page, { host, world }) {
    if (world.settings.realProcess) world.chronicle.count('mishap: server killed, by SIGKILL');
    await host.kill();
    return host.start;
  },
  'store rolled back'(_page, stage, dice) {
    rollBack(dice.between(1, 8), stage);
  },
  async 'server killed, and store rolled back'(_page, stage, dice) {
    await stage.host.kill();
    rollBack(dice.between(1, 4), stage);
    return stage.host.start;
  },
  offline({ device }, { proxy }) {
    proxy.disconnect(device.name);
    return () => proxy.reconnect(device.name);
  },
  'token expired'({ device }) {
    device.token = 'expired';
    return () => {
      device.token = 'fresh';
    };
  },
  async reload(page, { pages, proxy, world }) {
    await page.close();
    // A device that stores nothing forgets what it has shown.
    if (!page.device.store) page.device.knowledge.runs.clear();
    pages[pages.indexOf(page)] = await openPage(page.name, page.device, proxy.url, world);
  },
  async 'second tab'({ device }, { pages, proxy, world }) {
    pages.push(await openPage('A2', device, proxy.url, world));
  },
  async 'second device'({ device }, { pages, proxy, world }) {
    pages.push(await openPage('B', await copyDevice(device, 'B'), proxy.url, world));
  },
  'second device, from history': (_page, stage) => openFromHistory(THREAD_ID, stage),
  'second device, from history with no thread id': (_page, stage) => openFromHistory(undefined, stage),
};

/** The weight of each mishap that this seed has. */
export function possibleMishaps({ host, pages, world: { settings, chronicle, history } }) {
  const { kills, realProcess, goesOffline, tokenExpires, reloads, secondPage, rollsBack } = settings;
  const wasKilled = chronicle.counts.has('mishap: server killed');
  const isDown = !host.port();
  return {
    none: 6,
    'server killed': kills && !isDown && (realProcess ? !wasKilled && 50 : 3),
    'store rolled back': rollsBack && 3,
    'server killed, and store rolled back': rollsBack && !isDown && 8,
    offline: goesOffline && 3,
    'token expired': tokenExpires && 3,
    reload: reloads && 3,
    'second tab': pages.length === 1 && secondPage === 'tab' && 10,
    'second device': pages.length === 1 && secondPage === 'device' && 10,
    'second device, from history': pages.length === 1 && history && 10,
    'second device, from history with no thread id': pages.length === 1 && history && 5,
  };
}
