import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseScript, type Script, ScriptError } from '../../web/dev/testing/script.ts';
import { inspector } from '../../web/wasm/inspect.ts';
import { serveBackend } from '../backend/serve.ts';
import { type Command, CommandError, readArgs, readText, reasonOf, wholeNumber } from './command.ts';
import { print, table } from './terminal.ts';

const DEFAULT_PORT = 4400;

const help = `Usage: runglass serve [SCRIPT...] [options]

Serves a scripted agent to this machine alone, in the AI SDK and AG-UI protocols, with no model or key.
A SCRIPT is a JSON file or a folder of them. With none, it plays the bundled scripts. Ctrl-C ends it.

Options:
  --port N        ${DEFAULT_PORT} by default; 0 takes any free port
  --pace MS       Milliseconds between events: 30 by default
  --resumable     Go on with a run after a disconnect, so that it can be resumed
  --feedback DIR  Append feedback events to DIR/feedback.jsonl

Routes:
  POST /api/chat, /api/chat/cancel, /api/chat/lookup, /api/chat/feedback
  GET  /api/chat/resume?threadId={threadId}&runId={runId}, /api/scripts

Examples:
  runglass serve
  runglass serve scripts/ --port 8080 --pace 0`;

function filesIn(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /^[^.].*\.json$/i.test(name));
  if (names.length === 0) throw new CommandError(`${path}: it has no .json file.`);
  return names.sort().map((name) => join(path, name));
}

async function readScript(file: string): Promise<Script> {
  const text = await readText(file);
  try {
    return parseScript(JSON.parse(text), file);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // The message of JSON.parse does not always say where.
    const line = inspector().lineOfJsonFault(text);
    throw new CommandError(`${file}: line ${line}: This is not valid JSON.`);
  }
}

async function run(args: string[]): Promise<void> {
  const { values, positionals } = readArgs(args, {
    port: { type: 'string', default: String(DEFAULT_PORT) },
    pace: { type: 'string' },
    resumable: { type: 'boolean' },
    feedback: { type: 'string' },
  });
  const port = wholeNumber('--port', values.port, 65535);
  const pace = values.pace === undefined ? undefined : wholeNumber('--pace', values.pace, 60_000);
  try {
    const files = positionals.flatMap(filesIn);
    const scripts = files.length > 0 ? await Promise.all(files.map(readScript)) : undefined;
    const { resumable, feedback: feedbackFolder } = values;
    const { url, backend, close } = await serveBackend({
      port,
      pace,
      scripts,
      resumable,
      feedbackFolder,
      onLog: print,
    });
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, close);
    const rows = backend.scripts.map(({ name, prompt }) => [name, prompt]);
    print([`Listening on ${url}/api/chat`, '', ...table([['SCRIPT', 'PROMPT'], ...rows]), '']);
  } catch (error) {
    if (error instanceof ScriptError) throw new CommandError(error.message);
    if ((error as NodeJS.ErrnoException).syscall !== 'listen') throw error;
    throw new CommandError(`port ${port}: ${reasonOf(error as Error)}. Choose another with --port.`);
  }
}

export const serve: Command = { summary: 'Serve a scripted agent on this machine', help, run };
