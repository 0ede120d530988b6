import { useRef } from 'react';
import { useInsertionEffect } from './peer.ts';

/** A ref that holds the value of the last committed render. */
export function useLatest<Value>(value: Value): { readonly current: Value } {
  const ref = useRef(value);
  useInsertionEffect(() => {
    ref.current = value;
  });
  return ref;
}

const isPlainObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** A copy of `read()` whose functions, at any depth of plain objects, call their latest versions. */
export function withLatestFunctions<Value>(read: () => Value): Value {
  const value = read();
  if (typeof value === 'function') {
    return function (this: unknown, ...args: unknown[]) {
      return Reflect.apply((read() ?? value) as typeof value, this, args);
    } as Value;
  }
  if (!isPlainObject(value) || '~standard' in value) return value;
  const field = (key: string) => withLatestFunctions(() => (read() as typeof value | undefined)?.[key]);
  return Object.fromEntries(Object.keys(value).map((key) => [key, field(key)])) as Value;
}

/**
 * A text to compare options by. It ignores which function or instance they hold, since inline props make new ones on
 * every render.
 */
export function shapeOf(options: unknown): string {
  const isData = (value: unknown) => value !== Object(value) || Array.isArray(value) || isPlainObject(value);
  return JSON.stringify(options, (_key, value) => (isData(value) ? value : typeof value));
}
