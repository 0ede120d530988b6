// One conversation on the console. It has a log of its inputs, and a `Watch`: the C++ object that reduces them and
// answers the views' questions.

import type { UserAction } from '../../session/types.ts';
import { freeWith } from '../../wasm/core.ts';
import { copyOf, type Entry, type Log } from '../devtools/log.ts';
import { exportLog } from './logs.ts';
import type { ConsoleOptions, InboxItem, RunSummary, WatchedRun } from './types.ts';
import { openWatch, type Settings, tell, type Watch } from './watch.ts';

export interface RunHost {
  settings: Settings;
  resolve: ConsoleOptions['resolve'];
  subscribe(listener: () => void): () => void;
  changed(): void;
  notify(): void;
  removed(): void;
}

const EVIDENCE_LENGTH_MAX = 16 * 1024 * 1024;
const UINT32_MAX = 2 ** 32 - 1;

async function textOf(answer: string | Response): Promise<string> {
  if (typeof answer !== 'string' && !answer.ok) throw new Error(`The server answered with status ${answer.status}.`);
  const text = typeof answer === 'string' ? answer : await answer.text();
  if (text.length > EVIDENCE_LENGTH_MAX) throw new Error('It is larger than 16 MiB.');
  return text;
}

export interface RunSetup {
  id: string;
  title: string;
  onAction?(action: UserAction): void;
  /** What has happened so far. */
  past?: Log;
}

export function watchRun({ id, title, onAction, past }: RunSetup, host: RunHost): WatchedRun {
  let log: Log = { options: past?.options ?? { protocol: 'native' }, entries: [] };
  /** A recording shows its approvals as they stood at its end. */
  const endedAt = past?.entries.at(-1)?.now;
  let logBytes = 0;
  let handle: Watch | undefined;
  let free: (() => void) | undefined;
  let removed = false;
  let summary: { json: string; revision: number; value: RunSummary } | undefined;

  /** Made on first use. Before a session's options arrive, and after removal, it shows an idle run. */
  function watch(): Watch {
    if (handle) return handle;
    handle = openWatch(log.options, host.settings);
    free = freeWith(run, handle);
    return handle;
  }

  function restart(options: Log['options']): void {
    free?.();
    handle = free = summary = undefined;
    log = { options, entries: [] };
    logBytes = 0;
  }

  function take(entry: Entry): void {
    tell(watch(), entry);
    // Only events raise the revision, but an action can also change what is allowed. So the cached summary is dropped.
    if (summary && 'action' in entry) summary.revision = -1;
    logBytes += 'bytes' in entry ? entry.bytes.length : JSON.stringify(entry.action).length;
    if (logBytes <= host.settings.logBytes) log.entries.push(entry);
  }

  function getSnapshot(): RunSummary {
    const revision = watch().revision();
    const logCut = logBytes > host.settings.logBytes;
    if (summary?.value.logCut !== logCut) summary = undefined;
    if (summary?.revision === revision) return summary.value;
    const json = watch().status();
    const value = json === summary?.json ? summary.value : { ...JSON.parse(json), id, title, logCut };
    summary = { json, revision, value };
    return value;
  }

  const run: WatchedRun = {
    id,
    interactive: Boolean(onAction),
    recorded: Boolean(past),
    resolves: Boolean(host.resolve),
    subscribe: host.subscribe,
    getSnapshot,
    onInput(input) {
      if (removed) return;
      if ('options' in input) restart(copyOf(input).options);
      else take(copyOf(input));
      if (watch().takeNotice() && onAction) host.notify();
      host.changed();
    },
    dispatch: (action) => onAction?.(action),
    timeline({ from = 0, count = UINT32_MAX, all = false } = {}) {
      const bounded = (value: number) => Math.min(Math.max(value, 0), UINT32_MAX);
      return JSON.parse(watch().timeline(bounded(from), bounded(count), all));
    },
    details: (rowId) => JSON.parse(watch().details(rowId)) ?? undefined,
    latency: () => JSON.parse(watch().latency()),
    recovery: () => JSON.parse(watch().recovery()),
    approvals: () =>
      JSON.parse(watch().inbox(endedAt ?? Date.now())).map((item: InboxItem) => ({ ...item, runId: id })),
    markSeen(toolCallId) {
      watch().markSeen(toolCallId);
      host.changed();
    },
    async fetchEvidence({ kind, ref, attempt }, signal) {
      if (!host.resolve) throw new TypeError('Runglass: this run has no `resolve` to ask.');
      const text = await textOf(await host.resolve({ kind, ref, ...(attempt && { attempt }), runId: id, signal }));
      return JSON.parse(watch().evidence(text));
    },
    exportLog: () => exportLog(log, host.settings),
    remove() {
      if (removed) return;
      removed = true;
      restart({ protocol: 'native' });
      host.removed();
    },
  };
  watch();
  past?.entries.forEach(take);
  return run;
}
