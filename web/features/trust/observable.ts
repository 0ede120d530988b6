/** As `useSyncExternalStore` takes it. */
export interface Observable<Snapshot> {
  subscribe(listener: () => void): () => void;
  getSnapshot(): Snapshot;
}

export function observable<Snapshot>(snapshot: Snapshot): [Observable<Snapshot>, publish: (next: Snapshot) => void] {
  const listeners = new Set<() => void>();
  const subscribe = (listener: () => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  const publish = (next: Snapshot) => {
    snapshot = next;
    for (const listener of [...listeners]) listener();
  };
  return [{ subscribe, getSnapshot: () => snapshot }, publish];
}
