import { useEffect, useMemo, useRef, useState } from 'react';
import type { SessionOptions } from '../../session/options.ts';
import { createSession } from '../../session/session.ts';
import type { Message, Run, Snapshot } from '../../session/snapshot.ts';
import type { Session, SnapshotSource } from '../../session/types.ts';
import { fallBackToInlinedCore } from '../../wasm/inlined.ts';
import { useLatest, withLatestFunctions } from './latest.ts';
import { useSyncExternalStore } from './peer.ts';

/**
 * A session that lasts as long as the component, or until `protocol`, `url` or `threadId` changes.
 * Headers, body and functions are read from the latest render. Unmounting does not cancel a run.
 */
export function useSession<Metadata = unknown>(options: SessionOptions<Metadata>): Session<Metadata> {
  const latest = useLatest(options);
  const address = JSON.stringify([options.protocol, options.url, options.threadId]);

  function create() {
    fallBackToInlinedCore();
    // After the thread has changed, the earlier session goes on with the options that it last had.
    let own = options;
    const read = () => {
      const { protocol, url, threadId } = latest.current;
      if (JSON.stringify([protocol, url, threadId]) === address) own = latest.current;
      return own;
    };
    const resolved = <Value>(lazy: Value | (() => Value | Promise<Value>)) =>
      lazy instanceof Function ? lazy() : lazy;
    const session = createSession<Metadata>({
      ...withLatestFunctions(read),
      headers: () => resolved(read().headers ?? {}),
      body: () => resolved(read().body ?? {}),
      onFinish: (event) => read().onFinish?.(event),
      onError: (error) => read().onError?.(error),
      resumeOnLoad: false,
    });
    return { address, session, resumes: Boolean(options.messages?.length && options.resumeOnLoad !== false) };
  }

  // The session is held in state, not in `useMemo`, since a hot reload drops what is memoized.
  let [held, hold] = useState(create);
  if (held.address !== address) {
    held = create();
    hold(held);
  }

  const resumed = useRef<Session>(undefined);
  const { session, resumes } = held;
  useEffect(() => {
    if (resumes && resumed.current !== session) void session.resume();
    resumed.current = session;
  }, [session, resumes]);
  return session;
}

/** Renders the component again only when the selected value changes. */
export function useSelector<Value, Metadata = unknown>(
  store: SnapshotSource<Metadata>,
  select: (snapshot: Snapshot<Metadata>) => Value,
  isEqual: (a: Value, b: Value) => boolean = Object.is,
): Value {
  const subscribe = useMemo(() => (listener: () => void) => store.subscribe(listener), [store]);
  const committed = useRef<{ value: Value }>(undefined);
  const read = useMemo(() => {
    let seen: Snapshot | undefined;
    let last = committed.current;
    return () => {
      const snapshot = store.getSnapshot();
      if (last && snapshot === seen) return last.value;
      seen = snapshot;
      const value = select(snapshot);
      if (!last || !isEqual(last.value, value)) last = { value };
      return last.value;
    };
  }, [store, select, isEqual]);
  const value = useSyncExternalStore(subscribe, read, read);
  useEffect(() => {
    committed.current = { value };
  }, [value]);
  return value;
}

export function shallowEqual<Value extends object>(a: Value, b: Value): boolean {
  const keys = Object.keys(a) as (keyof Value)[];
  return keys.length === Object.keys(b).length && keys.every((key) => Object.is(a[key], b[key]));
}

export function useRun(store: SnapshotSource): Run {
  return useSelector(store, (snapshot) => snapshot.run);
}

/** The keys of the shown messages. Growing text does not change them. */
export function useMessageKeys(store: SnapshotSource): number[] {
  return useSelector(store, (snapshot) => snapshot.messages.map((message) => message.key), shallowEqual);
}

export function useMessage<Metadata>(store: SnapshotSource<Metadata>, key: number): Message<Metadata> | undefined {
  return useSelector(store, (snapshot) => messagesByKey(snapshot.messages).get(key) as Message<Metadata> | undefined);
}

const indexes = new WeakMap<readonly Message[], Map<number, Message>>();

/** One index serves all the messages' hooks. If each searched the list, a frame would take quadratic time. */
function messagesByKey(messages: readonly Message[]): Map<number, Message> {
  const index = indexes.get(messages) ?? new Map(messages.map((message) => [message.key, message]));
  indexes.set(messages, index);
  return index;
}

const never = () => () => {};

/** True on the server and in the render that hydrates its HTML. */
export function useIsServerHtml(): boolean {
  return useSyncExternalStore(
    never,
    () => false,
    () => true,
  );
}
