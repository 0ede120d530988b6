// Edits that have not been sent. They outlast their view, so that a look at another thread or a reload loses none.
import { type DraftStorage, itemsIn } from '../chat/draft-storage.ts';

export interface KeptEdits {
  get<Value>(name: string): Value | undefined;
  /** With no value, it forgets the edit. */
  set(name: string, value?: unknown): void;
  /** Forgets each edit whose name begins so. */
  clear(prefix: string): void;
}

/** By thread id. It is all there is where storage is full, forbidden or not wanted. */
const inMemory = new Map<string, Map<string, unknown>>();

export function keptEdits(threadId: string, storage?: DraftStorage): KeptEdits {
  const key = `edits:${threadId}`;
  const { readJson, write } = itemsIn(storage);
  const edits = inMemory.get(threadId) ?? new Map(Object.entries(readJson<object>(key) ?? {}));

  function set(name: string, value?: unknown): void {
    if (value !== undefined) edits.set(name, value);
    else if (!edits.delete(name)) return;
    if (edits.size > 0) inMemory.set(threadId, edits);
    else inMemory.delete(threadId);
    write(key, edits.size > 0 ? JSON.stringify(Object.fromEntries(edits)) : '');
  }

  return {
    get: <Value>(name: string) => edits.get(name) as Value | undefined,
    set,
    clear(prefix) {
      for (const name of edits.keys()) if (name.startsWith(prefix)) set(name);
    },
  };
}
