// A thread as a whole, read from the store or brought into it, with no leader and no effect.
import { asTitle, firstWords } from '../../features/threads/title.ts';
import type { Protocol } from '../../session/options.ts';
import { openReducer } from '../../session/reducer.ts';
import type { Reducer } from '../../session/types.ts';
import { serverCore } from '../../wasm/server.ts';
import type { Json } from '../http.ts';
import { splitEntry } from './entries.ts';
import { EntryNotes } from './entry-notes.ts';
import type { ThreadChange, ThreadEntry } from './table.ts';

type Read<Result> = (reducer: Reducer, copy: () => string) => Result;

function withCore<Result>(
  protocol: Protocol,
  threadId: string,
  from: { entries?: string[]; messages?: unknown[] },
  read: Read<Result>,
) {
  const [reducer, , engine] = openReducer({ protocol, threadId, messages: from.messages }, serverCore());
  try {
    for (const entry of from.entries ?? []) reducer.dispatch({ type: 'load', entry });
    if (engine.fault()) throw new Error(engine.fault());
    return read(reducer, engine.copy);
  } finally {
    reducer.dispose();
  }
}

function withStored<Result>(id: string, stored: ThreadEntry[], read: Read<Result>): Result {
  const parts = stored.map(({ text }) => splitEntry(text));
  const entries = parts.flatMap(([, core]) => core || []);
  return withCore(parts[0]?.[0].protocol ?? 'ai-sdk', id, { entries }, read);
}

/** The branch of the latest run, in the protocol's own format. */
export const messagesIn = (id: string, stored: ThreadEntry[]): Json[] =>
  withStored(id, stored, (reducer) =>
    reducer.dispatch({ type: 'recite' }).flatMap((effect) => (effect.type === 'data' ? (effect.data as Json[]) : [])),
  );

/** One whole entry of the core's, as a browser stores it. */
export const copyOf = (id: string, stored: ThreadEntry[]): string => withStored(id, stored, (_, copy) => copy());

export interface Imported {
  id: string;
  title?: string;
  updatedAt?: number;
  /** One of these two: an exported file, or history in the protocol's own format. */
  entries?: string[];
  messages?: unknown[];
}

/** The first write of an imported thread. Whatever was open in it is closed, so that it starts nothing. */
export function importedChange(
  protocol: Protocol,
  { id, title, updatedAt = Date.now(), ...from }: Imported,
): ThreadChange {
  return withCore(protocol, id, from, (reducer, copy) => {
    reducer.dispatch({ type: 'lead', imported: true });
    const snapshot = reducer.getSnapshot();
    const row = {
      id,
      title: title || asTitle(firstWords(snapshot)),
      updatedAt,
      status: snapshot.run.status,
      working: false,
    };
    const entryNotes = new EntryNotes();
    const entry = { revision: 1, whole: true, text: entryNotes.text(1, copy(), protocol) };
    return { row, entry, passages: entryNotes.unindexed(), flush: true };
  });
}
