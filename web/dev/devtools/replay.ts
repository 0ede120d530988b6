// Replays a log in a separate engine, so that an earlier state can be shown without touching the live session.
import { followPatches } from '../../session/patches.ts';
import type { Snapshot } from '../../session/snapshot.ts';
import type { SnapshotSource, UserAction } from '../../session/types.ts';
import { freeWith } from '../../wasm/core.ts';
import { inspector, type Replay as ReplayHandle } from '../../wasm/inspect.ts';
import { type Log, LogError } from './log.ts';
import type { Explanation, NextRequest } from './types.ts';

const ALL_EVENTS = 2 ** 32 - 1;

/** A store that takes no actions. Each call first takes in what the log has gained. */
export interface Replay extends SnapshotSource {
  events(): number;
  explain(which: string): Explanation | undefined;
  /** The replay no longer follows its log after this. */
  requestAfter(action: UserAction): NextRequest | undefined;
}

const parsed = (json: string) => (json ? JSON.parse(json) : undefined);

export function openReplay(log: Log, lastEvent = ALL_EVENTS): Replay {
  const handle = new (inspector().Replay)(JSON.stringify(log.options), lastEvent);
  const follow = followPatches();
  let told = 0;
  let disposed = false;
  let snapshot: Snapshot;

  function current(): ReplayHandle {
    for (const entry of log.entries.slice(told)) {
      if ('bytes' in entry) handle.feed(entry.request, entry.bytes, entry.now);
      else handle.dispatch(JSON.stringify(entry.action), entry.now);
    }
    told = log.entries.length;
    return handle;
  }

  const replay: Replay = {
    subscribe: () => () => {},
    getSnapshot() {
      if (!disposed) snapshot = follow(parsed(current().pull()) ?? []);
      return snapshot;
    },
    getTransitions: () => (disposed ? [] : parsed(current().transitions())),
    events: () => current().events(),
    explain: (which) => parsed(current().explain(which)),
    requestAfter(action) {
      const effect = parsed(current().requestAfter(JSON.stringify(action)));
      return effect && { ...(effect.path && { path: effect.path }), body: { ...effect.body, ...effect.extra } };
    },
    dispose() {
      if (!disposed) free();
      disposed = true;
    },
  };
  const free = freeWith(replay, handle);
  const fault = handle.fault();
  if (fault) {
    replay.dispose();
    throw new LogError(fault, 1);
  }
  return replay;
}
