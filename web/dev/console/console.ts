// Many runs, and the listeners that hear of them once a frame.
import { redo } from '../../bindings/adapters/redo.ts';
import { observable } from '../../features/trust/observable.ts';
import { nextFrame } from '../../session/frame.ts';
import { createSession } from '../../session/session.ts';
import type { Session } from '../../session/types.ts';
import { fallBackToInlinedCore } from '../../wasm/inlined.ts';
import { readLogs } from './logs.ts';
import { type RunSetup, watchRun } from './run.ts';
import { consoleStrings, hasEnded, headline } from './strings.ts';
import type { ConsoleOptions, ConsoleSnapshot, InboxItem, OperatorConsole, RunSummary, WatchedRun } from './types.ts';
import { settingsOf } from './watch.ts';

const SECOND = 1000;

const isExpired = (item: InboxItem) => Number(item.state === 'expired');
const byUrgency = (a: InboxItem, b: InboxItem) => isExpired(a) - isExpired(b) || (b.waitedMs ?? 0) - (a.waitedMs ?? 0);

export function createConsole(options: ConsoleOptions = {}): OperatorConsole {
  const settings = settingsOf(options);
  const runs = new Map<string, WatchedRun>();
  const [frames, announce] = observable<ReadonlySet<WatchedRun>>(new Set());
  /** The runs that changed since the listeners last heard, and below, since the snapshot was last made. */
  let unannounced = new Set<WatchedRun>();
  const outdated = new Set<WatchedRun>();
  const waiting = new Map<WatchedRun, InboxItem[]>();
  let snapshot: ConsoleSnapshot = { runs: [], inbox: [] };
  let second = 0;
  let listeners = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let added = 0;
  let notices = 0;

  function flush(): void {
    const news = unannounced;
    unannounced = new Set();
    announce(news);
    keepTime();
  }

  function changed(run: WatchedRun): void {
    outdated.add(run);
    if (listeners === 0) return;
    if (unannounced.size === 0) nextFrame(flush);
    unannounced.add(run);
  }

  /** Refreshes the inbox on a timer, since an approval's waiting time grows even when no event comes. */
  function keepTime(): void {
    if (timer || listeners === 0 || getSnapshot().inbox.every(isExpired)) return;
    timer = setTimeout(() => {
      timer = undefined;
      for (const run of waiting.keys()) changed(run);
    }, SECOND);
  }

  function subscribe(listener: () => void): () => void {
    const stop = frames.subscribe(() => listener());
    let subscribed = true;
    listeners++;
    keepTime();
    return () => {
      stop();
      if (subscribed) listeners--;
      subscribed = false;
      if (listeners > 0) return;
      clearTimeout(timer);
      timer = undefined;
    };
  }

  function getSnapshot(): ConsoleSnapshot {
    const now = Math.floor(Date.now() / SECOND);
    if (now !== second) for (const run of waiting.keys()) outdated.add(run);
    second = now;
    if (outdated.size === 0) return snapshot;
    for (const run of outdated) {
      const items = runs.get(run.id) === run && !run.recorded ? run.approvals() : [];
      if (items.length > 0) waiting.set(run, items);
      else waiting.delete(run);
    }
    outdated.clear();
    const summaries = Array.from(runs.values(), (run) => run.getSnapshot());
    const inbox = [...waiting.values()].flat().sort(byUrgency);
    const sameRuns =
      summaries.length === snapshot.runs.length && summaries.every((run, at) => run === snapshot.runs[at]);
    const sameInbox = JSON.stringify(inbox) === JSON.stringify(snapshot.inbox);
    if (!sameRuns || !sameInbox) {
      snapshot = { runs: sameRuns ? snapshot.runs : summaries, inbox: sameInbox ? snapshot.inbox : inbox };
    }
    return snapshot;
  }

  function notify(summary: RunSummary): void {
    const { id: runId, title } = summary;
    const type = hasEnded(summary) ? 'run-ended' : 'run-needs-you';
    const id = `${runId}-${Date.now()}-${++notices}`;
    // A microtask lets the session first handle the input that caused this. A frame would not come in a hidden tab.
    queueMicrotask(() => options.onNotice?.({ id, type, runId, title, body: headline(summary, consoleStrings) }));
  }

  function freeId(wish: string): string {
    let id = wish;
    for (let suffix = 2; runs.has(id); suffix++) id = `${wish}-${suffix}`;
    return id;
  }

  function forgetOldRuns(): void {
    if (runs.size <= settings.endedRuns) return;
    const ended = [...runs.values()].filter((run) => hasEnded(run.getSnapshot()));
    for (const run of ended.slice(0, Math.max(ended.length - settings.endedRuns, 0))) run.remove();
  }

  function open(
    { id = freeId(`run-${++added}`), title = id, onAction, past }: Partial<RunSetup> = {},
    resolves = true,
  ): WatchedRun {
    if (runs.has(id)) throw new TypeError(`Runglass: the console already has a run with the id ${JSON.stringify(id)}.`);
    const host = {
      settings,
      resolve: resolves ? options.resolve : undefined,
      subscribe: (listener: () => void) => subscribe(() => frames.getSnapshot().has(run) && listener()),
      changed: () => changed(run),
      notify: () => notify(run.getSnapshot()),
      removed() {
        runs.delete(id);
        changed(run);
      },
    };
    const run = watchRun({ id, title, onAction, past }, host);
    runs.set(id, run);
    changed(run);
    return run;
  }

  const add: OperatorConsole['add'] = (runOptions) => {
    forgetOldRuns();
    return open(runOptions);
  };

  return {
    subscribe,
    getSnapshot,
    add,
    run: (id) => runs.get(id),
    createSession({ id, title, ...sessionOptions }) {
      fallBackToInlinedCore();
      let session: Session;
      const run = add({
        id: id ?? sessionOptions.threadId,
        title,
        onAction: (action) => (action.type === 'retry' ? redo(session, action) : session.dispatch(action)),
      });
      const onInput: WatchedRun['onInput'] = (input) => {
        run.onInput(input);
        sessionOptions.onInput?.(input);
      };
      try {
        session = createSession({ ...sessionOptions, onInput });
        return session;
      } catch (error) {
        run.remove();
        throw error;
      }
    },
    load(file, { protocol, title, resolves } = {}) {
      const logs = readLogs(file, protocol);
      forgetOldRuns();
      return logs.map(({ id, log }) => {
        const heading = [title, id].filter(Boolean).join(' · ') || undefined;
        return open({ id: id ? freeId(id) : undefined, title: heading, past: log }, resolves);
      });
    },
    dispose() {
      for (const run of runs.values()) run.remove();
    },
  };
}
