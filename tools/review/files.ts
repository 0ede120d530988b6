// The JSON Lines files that the reviewer reads and writes.
import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Faults } from '../../web/features/trust/bindings.ts';
import { HttpError, isObject, type Json } from '../../web/server/http.ts';

/** Lenient, as a crash can cut a log inside a character. */
export const readLog = (file: string) => new TextDecoder().decode(readFileSync(file));

export function describeFaults(file: string, { count, first }: Faults): string[] {
  const lines = first.map(({ line, message }) => `${file}: line ${line}: ${message}`);
  return count > first.length ? [...lines, `${file}: and ${count - first.length} more.`] : lines;
}

function recordIn(line: string): Json | undefined {
  try {
    const record = JSON.parse(line);
    return isObject(record) ? record : undefined;
  } catch {
    return undefined;
  }
}

const linesOf = (text: string) => text.split(/\r\n?|\n/).filter((line) => line.trim());

/** None if there is no such file. */
export const recordsOf = (file: string): Json[] =>
  existsSync(file) ? linesOf(readLog(file)).flatMap((line) => recordIn(line) ?? []) : [];

/** Adds the records, each in place of one with its key. Every other line stays. Gives the number of records. */
export function mergeInto(file: string, records: Json[], keyOf: (record: Json) => unknown): number {
  const exists = existsSync(file);
  const bytes = exists ? readFileSync(file) : Buffer.of();
  const before = linesOf(new TextDecoder().decode(bytes));
  if (!isUtf8(bytes) || (before.length > 0 && !before.some(recordIn)) || before[0]?.trim() === '[') {
    throw new HttpError(409, 'not_json_lines', `${file} is not JSON Lines in UTF-8, so it was left as it is.`);
  }
  const fresh = new Map(records.map((record) => [keyOf(record), JSON.stringify(record)]));
  const kept = before.filter((line) => !fresh.has(keyOf(recordIn(line) ?? {})));
  const lines = [...kept, ...fresh.values()];

  // A crash leaves the old file or the new one, never half of one.
  const target = exists ? realpathSync(file) : file;
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(`${target}.new`, `${lines.join('\n')}\n`);
  renameSync(`${target}.new`, target);
  return lines.filter(recordIn).length;
}
