// Keeps data and charts in IndexedDB, as they are too large for the thread. The thread names them by id.
import { createStore, delMany, get, keys, set } from 'idb-keyval';

/** `crypto.randomUUID` is missing on plain HTTP, as when a phone opens the demo across a network. */
export const newId = (kind: string) => `${kind}_${crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36)}`;

export function createShelf(onProblem: (text: string) => void) {
  const store = createStore('plot-agent-files', 'files');
  const loaded = new Map<string, unknown>();
  return {
    async get<Value>(id: string): Promise<Value | undefined> {
      if (!loaded.get(id)) loaded.set(id, await get(id, store).catch(() => undefined));
      return loaded.get(id) as Value | undefined;
    },
    async put(id: string, value: unknown): Promise<void> {
      loaded.set(id, value);
      await set(id, value, store).catch(() =>
        onProblem('The browser could not save your work, so a reload will lose it.'),
      );
    },
    async clearAllBut(kept: string): Promise<void> {
      const ids = (await keys<string>(store)).filter((id) => id !== kept);
      await delMany(ids, store);
      for (const id of ids) loaded.delete(id);
    },
  };
}

export type Shelf = ReturnType<typeof createShelf>;
