// The bytes of unsent files. They are in IndexedDB, since one photo would fill sessionStorage.
import { randomId } from '../../../session/reducer.ts';

/** Nothing tells a page that its tab has closed for good, so what is left behind is cleared by age. */
const KEEP_MS = 24 * 60 * 60 * 1000;

/** Keys sort by age. */
export const newFileKey = (): string => `${Date.now()} ${randomId()}`;

/** Gives nothing if the browser forbids storage, or finds it full. */
function transact<Value>(work: (files: IDBObjectStore) => IDBRequest<Value>): Promise<Value | undefined> {
  return new Promise<Value>((resolve, reject) => {
    const opening = indexedDB.open('runglass-unsent-files');
    opening.onupgradeneeded = () => opening.result.createObjectStore('files');
    opening.onerror = reject;
    opening.onsuccess = () => {
      try {
        const transaction = opening.result.transaction('files', 'readwrite');
        const files = transaction.objectStore('files');
        files.delete(IDBKeyRange.upperBound(String(Date.now() - KEEP_MS)));
        const request = work(files);
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = reject;
      } catch (error) {
        reject(error);
      }
      opening.result.close();
    };
  }).catch(() => undefined);
}

export const keepFile = (key: string, file: File) => transact((files) => files.put(file, key));
export const keptFile = (key: string) => transact<File | undefined>((files) => files.get(key));
export const dropFile = (key: string) => transact((files) => files.delete(key));
