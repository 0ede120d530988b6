// What the user has yet to send. It belongs to the conversation, so it outlasts the views that show it.
import type { SnapshotSource } from '../../../session/types.ts';
import { type DraftStorage, storedDraft } from './draft-storage.ts';

export interface DraftFile {
  readonly key: string;
  readonly name: string;
  /** Absent for a moment after a reload. */
  readonly file?: File;
  /** Absent while it is being attached. */
  readonly url?: string;
}

export interface DraftState {
  readonly text: string;
  readonly files: readonly DraftFile[];
  /** Why files were not attached. */
  readonly problems: readonly string[];
  /** What the composer's tools keep with the text, such as whom it mentions. */
  readonly notes?: Record<string, unknown>;
}

export interface Draft {
  get(): DraftState;
  set(change: Partial<DraftState>): void;
  subscribe(listener: () => void): () => void;
  /** By key: the files that are being read or uploaded. */
  readonly loading: Map<string, AbortController>;
  /** Sends the message once its files are attached. */
  whenAttached?: () => void;
}

const drafts = new WeakMap<SnapshotSource, Draft>();

export function draftOf(store: SnapshotSource, storage?: DraftStorage): Draft {
  const known = drafts.get(store);
  if (known) return known;
  const stored = storedDraft(store, storage);
  const listeners = new Set<() => void>();
  const { files, notes } = stored.extras;
  let state: DraftState = { text: stored.text, files: Array.isArray(files) ? files : [], problems: [], notes };
  const draft: Draft = {
    loading: new Map(),
    get: () => state,
    set(change) {
      state = { ...state, ...change };
      const files = state.files.map(({ key, name, url }) => ({
        key,
        name,
        url: url?.startsWith('data:') ? undefined : url,
      }));
      stored.save(state.text, files.length > 0 || state.notes ? { files, notes: state.notes } : undefined);
      for (const listener of [...listeners]) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
  drafts.set(store, draft);
  return draft;
}
