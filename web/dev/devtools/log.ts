// A log lists every input that a conversation's core was given. This file reads and writes logs.
import type { Input, Protocol } from '../../session/options.ts';
import { inspector } from '../../wasm/inspect.ts';

/** `line` is its place in the file that it was read from. */
export type Entry = Exclude<Input, { options: unknown }> & { line?: number };

export interface Log {
  options: Record<string, unknown>;
  entries: Entry[];
}

interface Piece {
  line: number;
  text: string;
}

const FORMAT = 'runglass-log';
const VERSION = 2;
const POOL_BYTES = 64 * 1024;

/** A stream or a log that cannot be read. */
export class LogError extends Error {
  constructor(
    readonly reason: string,
    readonly line: number,
  ) {
    super(`Line ${line}: ${reason}`);
  }
}

const encode = (text: string) => new TextEncoder().encode(text);
const decode = (bytes: Uint8Array) => new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);

/** Copies an input before it is logged, since the page may reuse its buffer or change its object. */
export function copyOf<Kept extends Input>(input: Kept): Kept {
  return 'bytes' in input ? { ...input, bytes: new Uint8Array(input.bytes) } : JSON.parse(JSON.stringify(input));
}

export function redact({ options, entries }: Log, paths: readonly string[]): Log {
  const redactor = new (inspector().Redactor)();
  for (const path of paths) redactor.addPath(path);
  const sizes = [{ action: options }, ...entries].map((entry) => {
    const bytes = 'bytes' in entry ? entry.bytes : encode(JSON.stringify(entry.action));
    if ('bytes' in entry) redactor.addChunk(entry.request, bytes);
    else redactor.addDocument(bytes);
    return bytes.length;
  });
  const masked = redactor.redacted();
  redactor.delete();

  let end = 0;
  const pieces = sizes.map((size) => {
    end += size;
    return masked.subarray(end - size, end);
  });
  const parsed = (index: number) => JSON.parse(decode(pieces[index] as Uint8Array));
  return {
    options: parsed(0),
    entries: entries.map((entry, index) =>
      'bytes' in entry ? { ...entry, bytes: pieces[index + 1] as Uint8Array } : { ...entry, action: parsed(index + 1) },
    ),
  };
}

function writeEntry(entry: Entry): object {
  if ('action' in entry) return { now: entry.now, action: entry.action };
  const { now, request, bytes } = entry;
  try {
    return { now, request, text: decode(bytes) };
  } catch {
    // A chunk may end inside a character.
    return { now, request, base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')) };
  }
}

/** The log as JSON Lines, without its secrets. */
export const writeLog = (log: Log, paths: readonly string[]) => serializeLog(redact(log, paths));

export function serializeLog({ options, entries }: Log): string {
  const lines = [{ format: FORMAT, version: VERSION, options }, ...entries.map(writeEntry)];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

/** A buffer for each of many small chunks costs more than all else in reading them. */
function pooledEncoder(): (text: string) => Uint8Array {
  const encoder = new TextEncoder();
  let free = new Uint8Array();
  return (text) => {
    if (text.length * 3 > POOL_BYTES) return encoder.encode(text);
    if (text.length * 3 > free.length) free = new Uint8Array(POOL_BYTES);
    const bytes = free.subarray(0, encoder.encodeInto(text, free).written);
    free = free.subarray(bytes.length);
    return bytes;
  };
}

function readEntry({ line, text: json }: Piece, encode: (text: string) => Uint8Array): Entry {
  try {
    const { now, action, request, text, base64 } = JSON.parse(json);
    if (Number.isFinite(now) && action) return { line, now, action };
    if (Number.isFinite(now) && request === request >>> 0 && typeof (text ?? base64) === 'string') {
      const bytes = text === undefined ? Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)) : encode(text);
      return { line, now, request, bytes };
    }
  } catch {}
  const needs = 'An entry of a log needs `now`, and either `action`, or `request` with `text` or `base64`';
  throw new LogError(`${needs}, in whole, valid JSON.`, line);
}

function readPieces(text: string): { events: [Piece, ...Piece[]]; protocol?: Protocol } {
  // An unchanged export has one entry a line, and `readEntry` checks each. So the core reads only the first line, which
  // saves parsing a long log twice.
  const [head = '', ...lines] = text.startsWith(`{"format":"${FORMAT}"`) ? text.split(/\r\n?|\n/) : [text];
  const read = JSON.parse(inspector().readRecording(head));
  if (read.fault) throw new LogError(read.fault, read.line);
  for (const [index, line] of lines.entries()) if (line.trim()) read.events.push({ line: index + 2, text: line });
  return read;
}

/** Reads an exported log, or a recorded stream: server-sent events, NDJSON or a JSON array. */
export function readLog(text: string, protocol?: Protocol): Log {
  const read = readPieces(text);
  const [first, ...rest] = read.events;
  const header = first.text.startsWith('{') ? JSON.parse(first.text) : {};
  if (header.format === FORMAT) {
    if (typeof header.version !== 'number') {
      const found = JSON.stringify(header.version) ?? 'missing';
      throw new LogError(`A log's version must be a number without quotes, but here it is ${found}.`, first.line);
    }
    if (header.version !== VERSION && header.version !== 1) {
      throw new LogError(
        `This log has version ${header.version}, and this Runglass reads 1 to ${VERSION}.`,
        first.line,
      );
    }
    const pooled = pooledEncoder();
    // The core migrates a log of version 1 as it replays it. The version goes among the options, so that it is still
    // known after another export.
    const options = { ...header.options, ...(header.version === 1 && { logVersion: 1 }) };
    return { options, entries: rest.map((piece) => readEntry(piece, pooled)) };
  }

  const spoken = protocol ?? read.protocol;
  if (!spoken) throw new LogError('These events are not those of any known protocol.', first.line);
  const chunks = [first, ...rest].map(({ line, text }) => ({ line, now: 0, request: 0, bytes: encode(text) }));
  return recordedLog(spoken, chunks);
}

/** The log of a stream that was saved outside a page. It has no timing, so every entry's time is 0. */
export function recordedLog(protocol: Protocol, chunks: Entry[]): Log {
  return {
    options: { protocol, threadId: 'recording', seed: 'recording' },
    entries: [...chunks, { now: 0, action: { type: 'end' } }],
  };
}
