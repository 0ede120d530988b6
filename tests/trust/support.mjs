import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { root } from '../../tools/setup/shell.ts';

const cli = join(root, 'dist/cli.js');

export const runglass = (args, options) =>
  spawnSync(process.execPath, [cli, ...args], { encoding: 'utf8', ...options });

export const recordsIn = (...path) =>
  readFileSync(join(...path), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Runs `runglass review` in `cwd` until the test ends, and gives its origin. */
export async function startReviewer(t, cwd, ...args) {
  const child = spawn(process.execPath, [cli, 'review', '--port', '0', ...args], { cwd });
  const exited = once(child, 'exit');
  t.after(() => child.kill() && exited);
  for await (const line of createInterface(child.stdout)) if (line.startsWith('Open ')) return line.slice(5, -1);
  throw new Error(`The reviewer did not start: ${child.stderr.read()}`);
}
