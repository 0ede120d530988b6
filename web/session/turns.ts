// Tells a page when a turn has ended, and how long it took by the page's own clock.
import { callPage } from './callbacks.ts';
import type { SessionOptions, Timings } from './options.ts';
import type { Message, Snapshot } from './snapshot.ts';

export interface TurnWatch {
  /** Call whenever a turn may have begun, ended, or come to wait for the user. */
  look(): void;
  /** Whether each chunk calls for a look, as the turn has shown nothing yet. */
  awaitsContent(): boolean;
  /** The user has asked for something. If it begins a turn, that is timed from now. */
  asked(): void;
  getTimings(): Timings | undefined;
}

interface Turn {
  /** The key of the user's message. Keys grow, so a later message has a larger one. */
  prompt: number;
  /** What its answer had before, if it is being taken up again. */
  parts?: Message['parts'];
  waitingSince?: number;
}

export function watchTurns(getSnapshot: () => Snapshot, options: SessionOptions): TurnWatch {
  let turn: Turn | undefined;
  let timings: Timings | undefined;
  let asked: { at: number; lastKey: number } | undefined;

  function look(): void {
    const { run, messages } = getSnapshot();
    const now = Date.now();
    const latest = messages.findLast(({ role }) => role === 'user')?.key ?? 0;
    const promptAfter = (key: number) => messages.find((message) => message.role === 'user' && message.key > key)?.key;
    const answerTo = (key: number) => {
      const next = messages[messages.findLastIndex((message) => message.key === key) + 1];
      return next?.role === 'assistant' ? next : undefined;
    };
    const begin = (prompt: number, startedAt: number, parts?: Message['parts']) => {
      [turn, timings, asked] = [{ prompt, parts }, { startedAt, waitedMs: 0 }, undefined];
    };
    const waits = !run.working && run.status.startsWith('awaiting');

    // A server may tell of a quick turn only once it is over.
    if (!turn && asked && (messages.at(-1)?.key ?? 0) > asked.lastKey)
      begin(promptAfter(asked.lastKey) ?? latest, asked.at);
    if (!turn && run.working) begin(latest, asked?.at ?? now, answerTo(latest)?.parts);
    while (turn && timings) {
      const { startedAt, waitedMs } = timings;
      const { prompt } = turn;
      const message = answerTo(prompt);
      // A queued message begins its turn in the very step that ends this one.
      const isReplaced = latest > prompt;
      const hasNews = message && message.parts !== turn.parts && (isReplaced || run.status !== 'waiting');
      const firstContentMs = timings.firstContentMs ?? (hasNews ? now - startedAt : undefined);
      timings = { startedAt, firstContentMs, waitedMs: waitedMs + now - (turn.waitingSince ?? now) };
      turn.waitingSince = waits ? now : undefined;
      if (!isReplaced && (run.working || waits)) return;

      const status = isReplaced ? message?.status : run.status;
      const error = isReplaced ? undefined : run.error;
      const ended = { ...timings, totalMs: now - startedAt };
      [turn, timings] = [undefined, ended];
      queueMicrotask(() => {
        if (error) callPage(() => options.onError?.(error));
        const outcome = status === 'done' || status === 'error' ? status : 'interrupted';
        callPage(() => options.onFinish?.({ status: outcome, message, error, timings: ended }));
      });
      if (isReplaced) begin(promptAfter(prompt) ?? latest, now);
    }
  }

  return {
    look,
    awaitsContent: () => Boolean(turn) && timings?.firstContentMs === undefined,
    asked() {
      if (!turn) asked = { at: Date.now(), lastKey: getSnapshot().messages.at(-1)?.key ?? 0 };
    },
    getTimings: () => timings,
  };
}
