// Running other programs from the project's scripts.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root: string = fileURLToPath(new URL('../..', import.meta.url));

/** A failure whose message is all that the reader needs. */
export class TaskError extends Error {}

// Progress goes to stderr, because `npm pack` prints its result on stdout.
export function progress(message: string): void {
  console.error(`[runglass] ${message}`);
}

export function findProgram(name: string, env = process.env): string | undefined {
  return (env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

/** What a program prints, or undefined if it fails. */
export function outputOf(program: string, args: string[], env = process.env): string | undefined {
  const result = spawnSync(program, args, { cwd: root, env, encoding: 'utf8', maxBuffer: Infinity });
  return result.status === 0 ? result.stdout : undefined;
}

export interface RunOptions {
  env?: NodeJS.ProcessEnv;
  /** The project's root by default. */
  cwd?: string;
  /** Print the program's output only if it fails. */
  quiet?: boolean;
  /** Send the program's output to stdout, for test reports. */
  report?: boolean;
}

export function run(program: string, args: string[], options: RunOptions = {}): Promise<void> {
  const output = options.quiet ? 'pipe' : options.report ? 1 : 2;
  const child = spawn(program, args, { cwd: options.cwd ?? root, env: options.env, stdio: ['ignore', output, output] });
  let printed = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on('data', (text) => {
      printed += text;
    });
  }
  return new Promise((resolve, reject) => {
    child.on('error', (error) => reject(new TaskError(`Cannot run ${program}: ${error.message}`)));
    child.on('close', (status) => {
      if (status === 0) resolve();
      else reject(new TaskError(`${printed}${program} ${args.slice(0, 4).join(' ')} failed.`));
    });
  });
}

export async function main(task: () => Promise<void>): Promise<void> {
  try {
    await task();
  } catch (error) {
    if (!(error instanceof TaskError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}
