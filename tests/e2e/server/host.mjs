// The machine that the server runs on. Its folder outlives each server.
import { startInProcess } from './in-process.mjs';
import { startOwnProcess } from './own-process.mjs';

export function createHost({ settings, chronicle, folder, answer }) {
  const startServer = settings.realProcess ? startOwnProcess : startInProcess;
  const onCrash = (code) => chronicle.breach('crash', `the server's process ended by itself, with code ${code}`);
  let server;
  return {
    /** Missing while the server is down. Its old port may be someone else's by then. */
    port: () => server?.port,
    async start() {
      server = await startServer({ settings, folder, answer, onCrash });
      chronicle.note('server', 'is up');
    },
    async kill() {
      const dying = server;
      server = undefined;
      await dying?.kill();
    },
  };
}
