// The machine that the server runs on. Its folder outlives each server.
import { startInProcess } from './in-process.mjs';
import { startOwnProcess } from './own-process.mjs';
import { VolatileLogs } from './volatile.mjs';

export function createHost({ settings, chronicle, folder, answer }) {
  const startServer = settings.realProcess ? startOwnProcess : startInProcess;
  const onCrash = (code) => chronicle.breach('crash', `the server's process ended by itself, with code ${code}`);
  const ledgers = new VolatileLogs();
  let server;
  return {
    /** Missing while the server is down. Its old port may be someone else's by then. */
    port: () => server?.port,
    async start() {
      server = await startServer({ settings, folder, answer, onCrash, ledgers });
      chronicle.note('server', 'is up');
    },
    rollBack: (count) => ledgers.rollBack(count),
    async kill() {
      const dying = server;
      server = undefined;
      await dying?.kill();
    },
  };
}
