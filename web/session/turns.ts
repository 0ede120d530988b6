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
  /** The key of the user's message. */
  prompt?: number;
  /** What its answer had before, if it is being taken up again. */
  parts?: Message['parts'];
  waitingSince?: number;
}

export function watchTurns(getSnapshot: () => Snapshot, options: SessionOptions): TurnWatch {
  let turn: Turn | undefined;
  let timings: Timings | undefined;
  let askedAt: number | undefined;

  function look(): void {
    const { run, messages } = getSnapshot();
    const now = Date.now();
    const prompt = messages.findLast(({ role }) => role === 'user')?.key;
    const answerTo = (key?: number) => {
      const next = messages[messages.findLastIndex((message) => message.key === key) + 1];
      return next?.role === 'assistant' ? next : undefined;
    };
    const waits = !run.working && run.status.startsWith('awaiting');
    if (turn && timings) {
      const { startedAt, waitedMs } = timings;
      const message = answerTo(turn.prompt);
      const hasNews = message && message.parts !== turn.parts && (run.status !== 'waiting' || prompt !== turn.prompt);
      const firstContentMs = timings.firstContentMs ?? (hasNews ? now - startedAt : undefined);
      timings = { startedAt, firstContentMs, waitedMs: waitedMs + now - (turn.waitingSince ?? now) };
      turn.waitingSince = waits ? now : undefined;
      // A queued message begins its turn in the very step that ends this one.
      const isReplaced = prompt !== turn.prompt;
      if (isReplaced || !(run.working || waits)) {
        const status = isReplaced ? (message?.status ?? 'interrupted') : run.status;
        const error = isReplaced ? undefined : run.error;
        const ended = { ...timings, totalMs: now - startedAt };
        [turn, timings] = [undefined, ended];
        queueMicrotask(() => {
          if (error) callPage(() => options.onError?.(error));
          const outcome = status === 'done' || status === 'error' ? status : 'interrupted';
          callPage(() => options.onFinish?.({ status: outcome, message, error, timings: ended }));
        });
      }
    }
    if (!turn && run.working) {
      turn = { prompt, parts: answerTo(prompt)?.parts };
      timings = { startedAt: askedAt ?? now, waitedMs: 0 };
    }
    if (turn) askedAt = undefined;
  }

  return {
    look,
    awaitsContent: () => Boolean(turn) && timings?.firstContentMs === undefined,
    asked() {
      askedAt = turn ? undefined : Date.now();
    },
    getTimings: () => timings,
  };
}
