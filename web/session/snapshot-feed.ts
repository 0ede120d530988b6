// An engine's snapshots, and the listeners that hear of them once a frame.
import { callPage } from './callbacks.ts';
import type { Engine } from './engine.ts';
import { failedSnapshot } from './failed-snapshot.ts';
import { nextFrame } from './frame.ts';
import { followPatches } from './patches.ts';
import type { Snapshot } from './snapshot.ts';
import type { SnapshotSource } from './types.ts';

export interface SnapshotFeed extends SnapshotSource {
  /** Call after each input to the engine. */
  changed(): void;
  /** Calls back once the listeners have seen the latest snapshot, or soon if no frame comes, as in a hidden tab. */
  whenShown(callback: () => void): void;
}

const FRAME_PATIENCE_MS = 50;

export function createSnapshotFeed(engine: Engine): SnapshotFeed {
  const follow = followPatches();
  const listeners = new Set<() => void>();
  const afterFrame = new Set<() => void>();
  let snapshot: Snapshot;
  let announced: Snapshot | undefined;
  let outdated = true;
  let scheduled = false;
  let hasFailed = false;

  function getSnapshot(): Snapshot {
    if (!outdated || hasFailed) return snapshot;
    snapshot = follow(engine.pull());
    outdated = false;
    const failure = engine.failure();
    if (failure) snapshot = failedSnapshot(snapshot, engine.threadId, failure);
    hasFailed = Boolean(failure);
    return snapshot;
  }

  function changed(): void {
    outdated = true;
    if (scheduled || listeners.size === 0) return;
    scheduled = true;
    nextFrame(announce);
  }

  function announce(): void {
    scheduled = false;
    const latest = getSnapshot();
    for (const listener of latest === announced ? [] : [...listeners]) {
      if (listeners.has(listener)) callPage(listener);
    }
    announced = latest;
    for (const callback of afterFrame) callback();
  }

  engine.watch({
    pullNow() {
      getSnapshot();
      changed();
    },
    failed: changed,
  });
  return {
    getSnapshot,
    getTransitions: engine.transitions,
    subscribe(listener) {
      const own = () => listener();
      listeners.add(own);
      return () => void listeners.delete(own);
    },
    changed,
    whenShown(callback) {
      if (!scheduled) return callback();
      const once = () => {
        clearTimeout(timer);
        afterFrame.delete(once);
        callback();
      };
      const timer = setTimeout(once, FRAME_PATIENCE_MS);
      afterFrame.add(once);
    },
    dispose() {
      getSnapshot();
      listeners.clear();
      engine.dispose();
    },
  };
}
