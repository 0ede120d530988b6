import { type Log, LogError, readLog } from '../../web/dev/devtools/log.ts';
import { openReplay } from '../../web/dev/devtools/replay.ts';
import type { Protocol } from '../../web/session/options.ts';
import { PROTOCOLS } from '../../web/session/options.ts';
import type { Diagnostic, Part, Snapshot } from '../../web/session/snapshot.ts';
import type { Transition } from '../../web/session/types.ts';
import { type Command, CommandError, EXIT, readArgs, readText, usageError, wholeNumber } from './command.ts';
import { print, table } from './terminal.ts';

export function protocolNamed(given: string | undefined): Protocol | undefined {
  const protocol = PROTOCOLS.find((name) => name === given);
  if (protocol !== given) throw usageError(`There is no protocol named ${given}.`);
  return protocol;
}

const help = `Usage: runglass replay FILE [options]

Replays a log exported from the devtools, or a recorded stream: server-sent events, NDJSON or a JSON
array of events. Prints each change of the run's and the calls' statuses. FILE may be - for standard input.

Options:
  --json           Print { protocol, events, transitions, diagnostics, snapshot } instead
  --at N           Stop just after event N
  --protocol NAME  The protocol of a recorded stream, which is otherwise told from its events:
                   ${PROTOCOLS.join(', ')}
  --check          Exit with 3 if the run ends in an error or leaves a diagnostic

Examples:
  runglass replay runglass-log.jsonl
  runglass replay answer.sse --at 12 --json`;

interface Report {
  protocol: unknown;
  events: number;
  transitions: Transition[];
  diagnostics: (Diagnostic & { line?: number })[];
  snapshot: Snapshot;
}

/** Entry by entry, to tie each diagnostic to its line. */
function report({ options, entries }: Log, lastEvent?: number): Report {
  const told: Log = { options, entries: [] };
  const replay = openReplay(told, lastEvent);
  const diagnostics: Report['diagnostics'] = [];
  let known: readonly Diagnostic[] = [];
  for (const entry of entries) {
    told.entries.push(entry);
    const all = replay.getSnapshot().diagnostics;
    for (const diagnostic of all.slice(known.length)) diagnostics.push({ line: entry.line, ...diagnostic });
    known = all;
  }
  const [events, transitions, snapshot] = [replay.events(), replay.getTransitions(), replay.getSnapshot()];
  return { protocol: options.protocol, events, transitions, diagnostics, snapshot };
}

const callsIn = (parts: readonly Part[]): Extract<Part, { type: 'tool' }>[] =>
  parts.flatMap((part) => (part.type === 'subagent' ? callsIn(part.parts) : part.type === 'tool' ? [part] : []));

function describe({ protocol, events, transitions, diagnostics, snapshot }: Report): string[] {
  const calls = callsIn(snapshot.messages.flatMap((message) => message.parts));
  const names = new Map(calls.map(({ id, name }) => [id, `${name} (${id})`]));
  const rows = transitions.map(({ event, toolCallId, from = 'new', to, trigger, source }) => [
    String(event),
    toolCallId === undefined ? 'run' : (names.get(toolCallId) ?? toolCallId),
    `${from} -> ${to}`,
    `${trigger} (${source})`,
  ]);
  const { status, stop, error } = snapshot.run;
  return [
    ...table([['EVENT', 'OF', 'CHANGE', 'CAUSE'], ...rows]),
    '',
    ...diagnostics.map(({ line, code, message }) => `${line ? `Line ${line}` : 'At the end'}: ${code}: ${message}`),
    ...calls.filter((call) => call.outcomeUnknown).map(({ id }) => `The outcome of ${names.get(id)} is unknown.`),
    `${events} ${protocol} event${events === 1 ? '' : 's'}. Run: ${status}${stop ? `, stop ${stop}` : ''}.`,
    ...(error ? [`${error.code}: ${error.message}`] : []),
  ];
}

async function run(args: string[]): Promise<void> {
  const { values, positionals } = readArgs(args, {
    json: { type: 'boolean' },
    at: { type: 'string' },
    protocol: { type: 'string' },
    check: { type: 'boolean' },
  });
  const [file] = positionals;
  if (file === undefined || positionals.length > 1) throw usageError('replay takes one file.');
  const protocol = protocolNamed(values.protocol);
  const lastEvent = values.at === undefined ? undefined : wholeNumber('--at', values.at, 2 ** 31);

  let found: Report;
  try {
    found = report(readLog(await readText(file), protocol), lastEvent);
  } catch (error) {
    throw error instanceof LogError ? new CommandError(`${file}: line ${error.line}: ${error.reason}`) : error;
  }
  if (found.events < (lastEvent ?? 0)) throw new CommandError(`${file}: it ends at event ${found.events}.`);
  print(values.json ? JSON.stringify(found, null, 2).split('\n') : describe(found));
  if (values.check && (found.snapshot.run.error || found.diagnostics.length > 0)) process.exitCode = EXIT.check;
}

export const replay: Command = { summary: 'Replay an exported log or a recorded stream', help, run };
