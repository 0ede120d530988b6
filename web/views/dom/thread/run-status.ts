// The line below the messages: what the run is doing, or why it is not.
import type { Run, RunError, Snapshot } from '../../../session/snapshot.ts';
import { choice } from '../base/choice.ts';
import { el, fill, whenChanged, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { named } from '../base/slot.ts';
import type { Context } from './context.ts';
import { stopText } from './stop-outcome.ts';
import type { Phrase, ThreadStrings } from './strings.ts';

type Line = [tone: 'busy' | 'quiet' | 'warning' | 'error', text: string];

const errorTitles: Record<string, Phrase> = {
  cut_short: 'cutShort',
  empty_answer: 'emptyAnswer',
  unsettled: 'unsettled',
};

/** The core's own messages are for a developer, and name options or quote the browser. A server's are shown as they are. */
const errorTexts: Record<string, Phrase> = {
  network_error: 'errorNetwork',
  connection_lost: 'errorConnection',
  step_limit: 'errorSteps',
  conversation_too_large: 'errorTooLarge',
  event_too_large: 'errorTooLarge',
  input_too_large: 'errorTooLarge',
  text_too_large: 'errorTooLarge',
  too_many_values: 'errorTooLarge',
  json_too_deep: 'errorTooLarge',
  not_a_stream: 'errorUnreadable',
  empty_response: 'errorUnreadable',
  out_of_order: 'errorUnreadable',
  core_failed: 'errorReload',
  page_closed: 'errorPageClosed',
  unseen_call: 'errorUnseenCall',
  unsettled: 'errorUnsettled',
};

export function errorTitle({ connection, run }: Snapshot, strings: ThreadStrings): string {
  const error = run.branchError ?? run.error;
  if (error?.status === 401) return strings.signedOut;
  if (error?.status === 413) return strings.tooLarge;
  const isLost = run.branchError ? error?.code === 'connection_lost' : connection.status === 'lost';
  return strings[named(errorTitles, error?.code ?? '') ?? (isLost ? 'connectionLost' : 'error')];
}

/** What went wrong, and then what the user must do before a retry can help. */
export function errorDetails(error: RunError | undefined, strings: ThreadStrings): string[] {
  if (!error) return [];
  const advice = error.status === 401 ? [strings.signInAgain] : [];
  if (error.status === 413) advice.push(strings.editToShrink);
  if (error.retryAt !== undefined) advice.push(strings.retryAt(new Date(error.retryAt)));
  const phrase = named(errorTexts, error.code);
  return [strings.errorDetail(phrase ? { ...error, message: strings[phrase] } : error), ...advice];
}

function lineFor(snapshot: Snapshot, strings: ThreadStrings): Line | undefined {
  const { run, connection, messages } = snapshot;
  const last = messages.at(-1);
  if (run.branchError) return ['error', errorTitle(snapshot, strings)];
  if (run.stop === 'requested') return ['busy', strings.stopping];
  if (run.stop === 'unconfirmed') return ['warning', strings.stopUnconfirmed];
  if (run.status === 'error') return ['error', errorTitle(snapshot, strings)];
  if (connection.signedOut) return ['warning', strings.signedOut];
  if (run.status === 'interrupted')
    return ['quiet', last?.status === 'interrupted' && !run.stopOutcome ? '' : stopText(run.stopOutcome, [], strings)];
  if (connection.status === 'reconnecting' || connection.status === 'stale' || connection.status === 'gap') {
    return ['warning', strings[connection.status]];
  }
  if (!run.working) return undefined;
  if (run.loading) return ['busy', run.loading.text ?? strings.loading];
  if (run.status === 'queued' || run.status === 'validating') return ['busy', strings[run.status]];
  // Growing text and a running card show progress by themselves. A text may go on growing above a source or a file.
  const status = last?.role === 'assistant' && last.parts.findLast((part) => 'status' in part)?.status;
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
      canRetry && choice(error ? strings.retry : strings.continue, () => dispatch({ type: 'retry' }), 'button retry'),
    );
  });
  const canRetry = (run: Run) => interactive && !run.confirmation && run.allowed.includes('retry');
  return {
    element,
    update(snapshot) {
      const { run } = snapshot;
      const line = lineFor(snapshot, strings);
      draw(line?.[0], line?.[1], run.branchError ?? run.error, run.loading?.progress, canRetry(run));
    },
  };
}
