// Loads a log into the console, and exports one from it.

import type { Protocol } from '../../session/options.ts';
import { type Entry, type Log, LogError, readLog, recordedLog, redact, serializeLog } from '../devtools/log.ts';
import { consoleCore, type Settings, type StringCutter } from './watch.ts';

const SAMPLE_BYTES = 1024 * 1024;

export const protocolOf = (bytes: Uint8Array) =>
  (consoleCore().protocolAtStart(bytes.subarray(0, SAMPLE_BYTES)) || undefined) as Protocol | undefined;

function streamLog(protocol: Protocol, chunks: Uint8Array[]): Log {
  const log = recordedLog(
    protocol,
    chunks.map((bytes) => ({ now: 0, request: 0, bytes })),
  );
  // The whole file is in memory already, so the limits that protect a live page can be lifted.
  log.options.limits = { reorderEvents: 2 ** 31, eventBytes: 2 ** 30 };
  return log;
}

function runsIn(bytes: Uint8Array, protocol: Protocol): { id: string; log: Log }[] {
  if (protocol !== 'native') return [{ id: '', log: streamLog(protocol, [bytes]) }];
  const runs: { id: string; ranges: number[] }[] = JSON.parse(consoleCore().splitRuns(bytes));
  return runs.map(({ id, ranges }) => {
    const chunks = ranges.flatMap((start, index) => (index % 2 ? [] : bytes.subarray(start, ranges[index + 1])));
    return { id, log: streamLog(protocol, chunks) };
  });
}

function textOf(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new LogError('This is not UTF-8 text. Save it as UTF-8.', 1);
  }
}

/** A stream goes to the reducer as it is, so that one that a crash cut off shows as far as it got. */
export function readLogs(file: string | Uint8Array, named?: Protocol): { id: string; log: Log }[] {
  const bytes = typeof file === 'string' ? new TextEncoder().encode(file) : new Uint8Array(file);
  const protocol = protocolOf(bytes);
  if (protocol) return runsIn(bytes, named ?? protocol);
  const log = readLog(textOf(bytes), named);
  if (log.entries[0]?.now !== 0) return [{ id: '', log }];
  const framed = log.entries.map((entry) => ('bytes' in entry ? new TextDecoder().decode(entry.bytes) : ''));
  return runsIn(new TextEncoder().encode(framed.join('')), log.options.protocol as Protocol);
}

/** Redacts before it shortens long strings, since a secret that was cut in two would not be recognised. */
export function exportLog(log: Log, settings: Settings): string {
  const { options, entries } = redact(log, settings.redact);
  const cutters = new Map<number | 'documents', StringCutter>();
  function cut(source: number | 'documents', chunk: Uint8Array | string): Uint8Array {
    const cutter = cutters.get(source) ?? new (consoleCore().StringCutter)(settings.payloadBytes);
    cutters.set(source, cutter);
    return cutter.pass(chunk);
  }
  const bounded = (value: unknown) => JSON.parse(new TextDecoder().decode(cut('documents', JSON.stringify(value))));
  const boundedEntry = (entry: Entry) =>
    'bytes' in entry
      ? { ...entry, bytes: cut(entry.request, entry.bytes) }
      : { ...entry, action: bounded(entry.action) };
  const text = serializeLog({ options: bounded(options), entries: entries.map(boundedEntry) });
  for (const cutter of cutters.values()) cutter.delete();
  return text;
}
