import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { type Command, readArgs, usageError, wholeNumber } from './command.ts';

const DEFAULT_PORT = 4700;

const help = `Usage: runglass acp [options] -- COMMAND...

Starts a coding agent that speaks the Agent Client Protocol, in this folder, and gives it a page with the chat and
the operator's console. The page is for this machine alone, and needs the printed token. Ctrl-C ends both.

Options:
  --port N        ${DEFAULT_PORT} by default; 0 takes any free port
  --store FOLDER  Where the threads are kept: a folder in .runglass for each COMMAND by default
  --terminal      Run commands for an agent that asks its client to. Leave it off for an agent in a sandbox

Environment:
  RUNGLASS_TOKEN  A token that stays the same from one start to the next

Example:
  runglass acp -- npx opencode-ai acp`;

async function run(args: string[]): Promise<void> {
  const { values, positionals } = readArgs(args, {
    port: { type: 'string', default: String(DEFAULT_PORT) },
    store: { type: 'string' },
    terminal: { type: 'boolean', default: false },
  });
  const [program, ...rest] = positionals;
  if (!program) throw usageError('Name the agent’s command after --.');
  const port = wholeNumber('--port', values.port, 65535);
  const hash = createHash('sha256').update(JSON.stringify(positionals)).digest('hex').slice(0, 8);
  const folder = values.store ?? join('.runglass', `acp-${hash}`);
  // The SDK is large, and no other command needs it.
  const { serveAcp } = await import('../acp/serve.ts');
  await serveAcp({ command: [program, ...rest], port, folder, hasTerminals: values.terminal });
}

export const acp: Command = { summary: 'Give a coding agent a web page, over the Agent Client Protocol', help, run };
