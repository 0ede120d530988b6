import { createReadStream } from 'node:fs';
import { protocolOf, readLogs } from '../../web/dev/console/logs.ts';
import { openWatch, settingsOf, tell, type Watch } from '../../web/dev/console/watch.ts';
import { LogError } from '../../web/dev/devtools/log.ts';
import type { Protocol } from '../../web/session/options.ts';
import { PROTOCOLS } from '../../web/session/options.ts';
import { type Command, CommandError, EXIT, readArgs, reasonOf, usageError } from './command.ts';
import { protocolNamed } from './replay.ts';

const help = `Usage: curl -sN URL | runglass tail [options]
       runglass tail FILE [options]

Follows a stream as it arrives: status, phases, tools, checks, citations, text and cost.
It exits with 3 if the run fails, or if the stream ends before its final event.

Options:
  --protocol NAME  The stream's protocol, which is otherwise told from its first events:
                   ${PROTOCOLS.join(', ')}
  --redact PATH    A further field to hide, such as customer.email. May be repeated

Colours are used on a terminal, unless NO_COLOR is set.`;

const TICK_MS = 1000;
/** What has told no protocol by then is no stream, and is read whole. */
const GUESS_BYTES = 1024 * 1024;

async function* chunksOf(file: string): AsyncGenerator<Uint8Array> {
  try {
    yield* file === '-' ? process.stdin : createReadStream(file);
  } catch (error) {
    throw new CommandError(`${file}: ${reasonOf(error as Error)}.`);
  }
}

// The core has made this text safe, and the colours in it are its own.
const show = (watch: Watch, isLast = false) => void process.stdout.write(watch.takeTail(isLast));

function finish(watch: Watch): void {
  show(watch, true);
  if (JSON.parse(watch.status()).failure) process.exitCode = EXIT.check;
}

async function follow(file: string, named: Protocol | undefined, redact: string[] | undefined): Promise<void> {
  const colours = Boolean(process.stdout.isTTY && process.stdout.hasColors());
  const settings = { ...settingsOf({ redact }), tail: { colours } };
  const head: Uint8Array[] = [];
  let headBytes = 0;
  let watch: Watch | undefined;
  const report = (live: Watch, type: string) => tell(live, { now: Date.now(), action: { type } });
  // Lets a silent stream show as stale.
  setInterval(() => {
    if (!watch) return;
    report(watch, 'tick');
    show(watch);
  }, TICK_MS).unref();

  for await (let bytes of chunksOf(file)) {
    if (!watch) {
      head.push(bytes);
      const isEarly = headBytes < GUESS_BYTES;
      headBytes += bytes.length;
      const protocol = isEarly && (named ?? protocolOf(Buffer.concat(head)));
      if (!protocol) continue;
      watch = openWatch({ protocol }, settings);
      bytes = Buffer.concat(head);
    }
    tell(watch, { now: Date.now(), request: 0, bytes });
    show(watch);
  }
  if (watch) {
    report(watch, 'end');
    return finish(watch);
  }
  for (const { log } of readLogs(Buffer.concat(head), named)) {
    const replayed = openWatch(log.options, settings);
    for (const entry of log.entries) tell(replayed, entry);
    finish(replayed);
  }
}

async function run(args: string[]): Promise<void> {
  const { values, positionals } = readArgs(args, {
    protocol: { type: 'string' },
    redact: { type: 'string', multiple: true },
  });
  const [file = '-'] = positionals;
  if (positionals.length > 1) throw usageError('tail takes at most one file.');
  if (positionals.length === 0 && process.stdin.isTTY) throw usageError('Pipe a stream into tail, or name a file.');
  await follow(file, protocolNamed(values.protocol), values.redact).catch((error) => {
    const name = file === '-' ? 'standard input' : file;
    throw error instanceof LogError ? new CommandError(`${name}: line ${error.line}: ${error.reason}`) : error;
  });
}

export const tail: Command = { summary: 'Follow a live stream in the terminal', help, run };
