// Whether two calls have the same arguments, whatever the order of their fields.
import { isObject } from './http.ts';

export interface Arguments {
  input?: unknown;
  /** Their text, where the protocol sends one. It keeps the digits that a JavaScript number would round. */
  source?: string;
}

const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.]{15,}(?:[eE][+-]?\d+)?)/g;

export function isSameValue(one: unknown, other: unknown): boolean {
  if (Array.isArray(one) && Array.isArray(other)) {
    return one.length === other.length && one.every((item, index) => isSameValue(item, other[index]));
  }
  if (!isObject(one) || !isObject(other)) return one === other;
  const keys = Object.keys(one);
  return (
    keys.length === Object.keys(other).length &&
    keys.every((key) => Object.hasOwn(other, key) && isSameValue(one[key], other[key]))
  );
}

const withLongNumbersQuoted = (source: string): unknown =>
  JSON.parse(source.replace(STRING_OR_LONG_NUMBER, (token, number) => (number ? `"${number}"` : token)));

export function isSameArguments(one: Arguments, other: Arguments): boolean {
  // A call with no arguments goes back with an empty object.
  if (!isSameValue(one.input || {}, other.input || {})) return false;
  if (!one.source || !other.source || typeof one.input !== 'object') return true;
  return isSameValue(withLongNumbersQuoted(one.source), withLongNumbersQuoted(other.source));
}
