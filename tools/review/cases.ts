// A labelled trace as a test case for promptfoo, and as a line of the golden set.

import { replayTrace } from '../../web/dev/review/replay.ts';
import type { Label, Trace, TraceRow } from '../../web/dev/review/types.ts';
import { supportOf } from '../../web/features/trust/assess.ts';
import { messageText } from '../../web/views/dom/thread/message-editor.ts';

/** How much of a passed answer's wording a new one must share, where the reviewer named no words. */
const LIKENESS_MIN = 0.5;
const WORD_JOINER = '\u2060';

function conversationOf(trace: Trace) {
  const { reducer, isExact } = replayTrace(trace);
  const { messages } = reducer.getSnapshot();
  reducer.dispose();
  const asked = messages.findLastIndex(({ role }) => role === 'user');
  const [question, answers] = [messages[asked], messages.slice(asked + 1)];
  return {
    isExact,
    history: messages
      .slice(0, Math.max(asked, 0))
      .map((message) => ({ role: message.role, content: messageText(message) })),
    input: question ? messageText(question) : '',
    output: answers.map(messageText).filter(Boolean).join('\n\n'),
    level: answers.map((answer) => supportOf(answer).level).at(-1),
  };
}

/** promptfoo runs the templates in a string, and loads or runs what `file://` and `package:` name. */
const inert = (text: string) => text.replace(/{(?=[{%#])|^\s*(file|package)(?=:)/gi, `$&${WORD_JOINER}`);

function assertionsFor({ verdict, expected }: Label, output: string): object[] {
  const asExpected = expected ? [{ type: 'icontains', value: expected }] : [];
  if (verdict === 'fail') return [...asExpected, { type: 'not-equals', value: output }];
  if (expected) return asExpected;
  return [output ? { type: 'rouge-n', value: output, threshold: LIKENESS_MIN } : { type: 'equals', value: '' }];
}

export function evalCase({ traceId, task, signals }: TraceRow, label: Label, trace: Trace) {
  const { history, input, output, isExact } = conversationOf(trace);
  const { verdict, tags, labelledBy } = label;
  const reasons = signals.flatMap(({ reason }) => reason ?? []);
  const doubt = isExact ? {} : { output_as_sent: true };
  const test = {
    description: `Trace ${traceId}`,
    vars: { input, history: JSON.stringify(history) },
    assert: assertionsFor(label, output),
    metadata: { trace_id: traceId, verdict, tags, task, reasons, output, labelled_by: labelledBy, ...doubt },
  };
  return JSON.parse(JSON.stringify(test, (_, value) => (typeof value === 'string' ? inert(value) : value)));
}

/** The fields of a golden case that come from its label. */
export const goldenVerdict = ({ verdict, labelledBy }: Label) => ({
  correct: verdict === 'pass',
  labelled_by: labelledBy,
});

/** Nothing for an answer that has no level. */
export function goldenCase(label: Label, trace: Trace) {
  const { input, output, level } = conversationOf(trace);
  return level && { level, ...goldenVerdict(label), trace_id: label.traceId, input, output };
}
