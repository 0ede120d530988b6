// A server in a process of its own, which is killed with SIGKILL.
import { fork } from 'node:child_process';
import { once } from 'node:events';

export async function startOwnProcess({ settings, folder, answer, onCrash }) {
  const main = new URL('./process-main.mjs', import.meta.url);
  const child = fork(main, [JSON.stringify(settings)], { cwd: folder, execArgv: [] });
  const exited = once(child, 'exit').then(([code, signal]) => signal === 'SIGKILL' || onCrash(code));
  const port = await new Promise((resolve, reject) => {
    exited.then(() => reject(new Error('The server did not start.')));
    child.on('message', ({ id, question, details }) => {
      if (question === 'listening') resolve(details);
      // The process may be dead before its answer is written.
      else child.send({ id, value: answer(question, details) }, () => {});
    });
  });
  return {
    port,
    async kill() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}
