#!/usr/bin/env node
// The `runglass` command.
import manifest from '../../package.json' with { type: 'json' };
import { acp } from './acp.ts';
import { calibrate } from './calibrate.ts';
import { type Command, CommandError, EXIT, usageError } from './command.ts';
import { gateway } from './gateway.ts';
import { replay } from './replay.ts';
import { review } from './review.ts';
import { serve } from './serve.ts';
import { tail } from './tail.ts';
import { complain, print } from './terminal.ts';

const commands = new Map<string, Command>(Object.entries({ gateway, acp, serve, tail, replay, review, calibrate }));

const HELP = `Usage: runglass COMMAND [options]

Commands:
${[...commands].map(([name, { summary }]) => `  ${name.padEnd(10)}${summary}`).join('\n')}

runglass COMMAND --help tells more, and runglass --version gives the version.

Exit codes: 0 success, 1 a file or a port could not be used, 2 wrong usage, 3 a check failed.`;

const isHelp = (word = '') => word === '--help' || word === '-h';

async function run([name, ...args]: string[]): Promise<void> {
  if (name === undefined) {
    complain(HELP.split('\n'));
    process.exitCode = EXIT.usage;
    return;
  }
  if (name === 'help' && args[0]) return run([args[0], '--help']);
  if (name === 'help' || isHelp(name)) return print(HELP.split('\n'));
  if (name === '--version' || name === '-v') return print(manifest.version);
  const command = commands.get(name);
  if (!command) throw usageError(`There is no command named ${name}. There are: ${[...commands.keys()].join(', ')}.`);
  // What follows `--` belongs to another program.
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  return own.some(isHelp) ? print(command.help.split('\n')) : command.run(args);
}

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

run(process.argv.slice(2)).catch((error) => {
  if (!(error instanceof CommandError)) throw error;
  complain(`runglass: ${error.message}`);
  process.exitCode = error.exitCode;
});
