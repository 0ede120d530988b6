// The line below the messages: what the run is doing, or why it is not.
import type { Run, RunError, Snapshot } from '../../../session/snapshot.ts';
import { button, el, fill, whenChanged, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { named } from '../base/slot.ts';
import type { Context } from './context.ts';
import type { Phrase, ThreadStrings } from './strings.ts';

type Line = [tone: 'busy' | 'quiet' | 'warning' | 'error', text: string];

const errorTitles: Record<string, Phrase> = {
  cut_short: 'cutShort',
  empty_answer: 'emptyAnswer',
  unsettled: 'unsettled',
};

export function errorTitle({ connection, run: { error } }: Snapshot, strings: ThreadStrings): string {
  if (error?.status === 401) return strings.signedOut;
  if (error?.status === 413) return strings.tooLarge;
  return strings[named(errorTitles, error?.code ?? '') ?? (connection.status === 'lost' ? 'connectionLost' : 'error')];
}

/** What went wrong, and then what the user must do before a retry can help. */
export function errorDetails(error: RunError | undefined, strings: ThreadStrings): string[] {
  if (!error) return [];
  const advice = error.status === 401 ? [strings.signInAgain] : [];
  if (error.status === 413) advice.push(strings.editToShrink);
  if (error.retryAt !== undefined) advice.push(strings.retryAt(new Date(error.retryAt)));
  return [strings.errorDetail(error), ...advice];
}

function lineFor(snapshot: Snapshot, strings: ThreadStrings): Line | undefined {
  const { run, connection, messages } = snapshot;
  const last = messages.at(-1);
  if (run.stop === 'requested') return ['busy', strings.stopping];
  if (run.stop === 'unconfirmed') return ['warning', strings.stopUnconfirmed];
  if (run.status === 'error') return ['error', errorTitle(snapshot, strings)];
  if (run.status === 'interrupted') return ['quiet', last?.status === 'interrupted' ? '' : strings.interrupted];
  if (connection.status === 'reconnecting' || connection.status === 'stale' || connection.status === 'gap') {
    return ['warning', strings[connection.status]];
  }
  if (!run.working) return undefined;
  if (run.loading) return ['busy', run.loading.text ?? strings.loading];
  if (run.status === 'queued' || run.status === 'validating') return ['busy', strings[run.status]];
  // Growing text and a running card show progress by themselves.
  const part = last?.role === 'assistant' ? last.parts.at(-1) : undefined;
  const status = part && 'status' in part ? part.status : undefined;
  const showsWork = run.status === 'running_tool' || status === 'streaming' || status === 'input_streaming';
  if (showsWork) return run.activity ? ['quiet', run.activity] : undefined;
  return ['busy', run.activity ?? strings.thinking];
}

export function runStatusView({ strings, interactive, dispatch }: Context): View<Snapshot> {
  const element = el('div', 'status');
  const draw = whenChanged((tone?: string, text?: string, error?: RunError, progress?: number, canRetry?: boolean) => {
    withAttributes(element, { 'data-tone': tone });
    fill(
      element,
      text &&
        el(
          'p',
          'status-text',
          el('span', 'status-title', text),
          ...errorDetails(error, strings).map((detail) => el('span', 'status-detail', detail)),
        ),
      progress !== undefined && withAttributes(el('progress', 'progress'), { value: progress, 'aria-label': text }),
      // After a stop, "Retry" below a sent email would read as sending it again.
      canRetry && button('button retry', error ? strings.retry : strings.continue, () => dispatch({ type: 'retry' })),
    );
  });
  const canRetry = (run: Run) => interactive && !run.confirmation && run.allowed.includes('retry');
  return {
    element,
    update(snapshot) {
      const { run } = snapshot;
      const line = lineFor(snapshot, strings);
      draw(line?.[0], line?.[1], run.error, run.loading?.progress, canRetry(run));
    },
  };
}
