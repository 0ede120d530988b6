// A server that is cheap to kill. Its code runs on, but is cut off from its sockets, its files and the world.
import { join } from 'node:path';
import { fileStore } from 'runglass/server';
import { serveRoute } from './route.mjs';

export async function startInProcess({ settings, folder, answer, ledgers }) {
  const underWay = new Set();
  let killed = false;

  const whileAlive =
    (work) =>
    async (...values) => {
      if (killed) throw new Error('This server was killed.');
      const result = Promise.resolve(work(...values));
      underWay.add(result);
      return result.finally(() => underWay.delete(result));
    };

  const files = fileStore(join(folder, '.runglass'));
  const store = {
    ...files,
    open(kind, options) {
      const logs = settings.rollsBack && options.reportsLosses ? ledgers : files.open(kind, options);
      return { ...logs, append: whileAlive(logs.append), read: whileAlive(logs.read) };
    },
  };
  const server = await serveRoute({ settings, store, ask: whileAlive(answer) });
  return {
    port: server.address().port,
    async kill() {
      killed = true;
      server.close().closeAllConnections();
      await Promise.allSettled(underWay);
    },
  };
}
