// Real processes for the kit's tests and benchmark: redis-server, and servers that can be killed.
import { type ChildProcess, fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { condaPrefix } from '../setup/conda.ts';
import type { SampleOptions } from './sample-server.ts';

export async function kill(child: ChildProcess, signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
  if (child.kill(signal)) await once(child, 'exit');
}

/** Listens on a socket in `folder`, and on no port. It starts from the snapshot there, if `SAVE` has made one. */
export async function startRedis(folder: string) {
  const socket = join(folder, 'redis.sock');
  const program = join(await condaPrefix('redis'), 'bin/redis-server');
  const settings = ['--port', '0', '--unixsocket', socket, '--dir', folder, '--save', ''];
  const child = spawn(program, [...settings, '--enable-debug-command', 'local']);
  process.on('exit', () => child.kill());
  const printed = [];
  for await (const line of createInterface(child.stdout)) {
    if (/ready to accept connections/i.test(line)) return { socket, kill: () => kill(child) };
    printed.push(line);
  }
  throw new Error(`redis-server did not start:\n${printed.join('\n')}`);
}

export async function startSampleServer(options: SampleOptions) {
  const child = fork(new URL('sample-server.ts', import.meta.url), [JSON.stringify(options)], {
    execArgv: ['--import', 'tsx'],
  });
  const port = await new Promise((resolve, reject) => {
    child.once('message', resolve).once('exit', () => reject(new Error('The sample server did not start.')));
  });
  return { url: `http://127.0.0.1:${port}/api/chat`, kill: () => kill(child) };
}
