// Where a draft waits out a reload. If storage is full or forbidden, the draft still stays in the composer.
import type { SnapshotSource } from '../../../session/types.ts';
import { unnamed } from '../../../session/unnamed.ts';

export type DraftStorage = Pick<Storage, 'getItem' | 'setItem' | 'removeItem'> | false;

/** An empty text removes the item. */
export function itemsIn(storage?: DraftStorage) {
  function use<Result>(access: (items: Exclude<DraftStorage, false>) => Result) {
    try {
      return storage === false ? undefined : access(storage ?? sessionStorage);
    } catch {
      return undefined;
    }
  }
  const write = (key: string, text: string) =>
    void use((items) => (text ? items.setItem(`runglass:${key}`, text) : items.removeItem(`runglass:${key}`)));
  return {
    read: (key: string) => use((items) => items.getItem(`runglass:${key}`)) ?? '',
    readJson: <Value>(key: string) => use((items) => JSON.parse(items.getItem(`runglass:${key}`) ?? '') as Value),
    write,
  };
}

/** What a draft holds besides its text. The files' bytes are in kept-files.ts. */
export interface DraftExtras {
  files?: { key: string; name: string; url?: string }[];
  notes?: Record<string, unknown>;
}

const idsOfThisPage = new Set<string>();

export function storedDraft(store: SnapshotSource, storage?: DraftStorage) {
  const { read, readJson, write } = itemsIn(storage);
  const { threadId } = store.getSnapshot();
  const name = unnamed.get(store);
  const pointer = name !== undefined && globalThis.location && `draft-of:${location.pathname} ${name}`;
  // A thread with a random id takes over the draft that an earlier page left in its place.
  const left = pointer && read(pointer);
  const id = left && !idsOfThisPage.has(left) ? left : threadId;
  if (pointer) idsOfThisPage.add(id);
  return {
    text: read(`draft:${id}`),
    extras: readJson<DraftExtras>(`draft-extras:${id}`) ?? {},
    save(text: string, extras?: DraftExtras): void {
      write(`draft:${id}`, text);
      write(`draft-extras:${id}`, extras ? JSON.stringify(extras) : '');
      if (pointer && (text || extras)) write(pointer, id);
      else if (pointer && read(pointer) === id) write(pointer, '');
    },
  };
}
