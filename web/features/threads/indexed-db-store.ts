import type { ThreadInfo, ThreadStore } from './types.ts';

interface Row extends ThreadInfo {
  revision: number;
}

function result<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

const entriesOf = (id: string, after = 0) => IDBKeyRange.bound([id, after + 1], [id, Infinity]);

/** Keeps threads in the database of this name. Give each signed-in user a name of their own. */
export function indexedDbStore(name = 'runglass'): ThreadStore {
  let database: IDBDatabase | undefined;

  async function connect(): Promise<IDBDatabase> {
    const request = indexedDB.open(name, 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore('threads', { keyPath: 'id' });
      request.result.createObjectStore('entries');
    };
    const opened = await result(request);
    // The browser closes it when site data is cleared, and another page may be waiting to delete it.
    opened.onclose = opened.onversionchange = () => {
      opened.close();
      database = undefined;
    };
    return opened;
  }

  /** Resolves only once the transaction has committed. */
  async function transact<Value>(
    mode: IDBTransactionMode,
    work: (threads: IDBObjectStore, entries: IDBObjectStore) => Promise<Value>,
  ): Promise<Value> {
    database ??= await connect();
    const transaction = database.transaction(['threads', 'entries'], mode);
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error('The transaction was aborted.'));
    });
    const working = work(transaction.objectStore('threads'), transaction.objectStore('entries'));
    working.catch(() => transaction.abort()).catch(() => {}); // It may have aborted by itself.
    return (await Promise.all([working, committed]))[0];
  }

  return {
    name,
    list: () =>
      transact('readonly', async (threads) =>
        (await result<Row[]>(threads.getAll())).map(({ revision: _, ...info }) => info),
      ),
    read: (id, after) => transact('readonly', (_, entries) => result(entries.getAll(entriesOf(id, after)))),
    write: ({ id, title, updatedAt, waiting }, entry) =>
      transact('readwrite', async (threads, entries) => {
        const row = await result<Row | undefined>(threads.get(id));
        const { revision } = entry;
        if (revision !== (row?.revision ?? 0) + 1) return false;
        if (entry.whole) entries.delete(entriesOf(id));
        entries.put(entry, [id, revision]);
        threads.put({ id, title: row?.title ?? title, updatedAt, revision, ...(waiting && { waiting }) });
        return true;
      }),
    rename: (id, title) =>
      transact('readwrite', async (threads) => {
        const row = await result<Row | undefined>(threads.get(id));
        if (row) threads.put({ ...row, title });
      }),
    delete: (id) =>
      transact('readwrite', async (threads, entries) => {
        threads.delete(id);
        entries.delete(entriesOf(id));
      }),
  };
}
