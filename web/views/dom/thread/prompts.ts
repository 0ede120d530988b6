// What waits for the user's decision: approvals, and the question before an answer is redone.
import type { Part, Run, Snapshot, ToolPart } from '../../../session/snapshot.ts';
import { button, el, fill, group, whenChanged } from '../base/elements.ts';
import { createList, type View } from '../base/list.ts';
import { spelledText } from '../base/spelled.ts';
import { approvalView } from './approval.ts';
import type { Context } from './context.ts';
import { pieceView } from './pieces.ts';
import type { ThreadStrings } from './strings.ts';

/** The calls among these parts, with those of sub-agents. */
export function callsIn(parts: readonly Part[] = []): ToolPart[] {
  return parts.flatMap((part) => (part.type === 'subagent' ? callsIn(part.parts) : part.type === 'tool' ? part : []));
}

/** Why going on could do something twice. */
export function confirmationNotes(
  { tools, unsettled }: NonNullable<Run['confirmation']>,
  strings: ThreadStrings,
): string[] {
  const known = tools.length > 0 ? [strings.confirmationNote(tools.map((tool) => spelledText(tool.name)))] : [];
  return unsettled || tools.length === 0 ? [...known, strings.unsettledNote] : known;
}

export function promptsView(context: Context): View<Snapshot> {
  const { strings, interactive, dispatch } = context;
  const cards = el('div', 'approvals');
  const question = el('div', 'question');
  const approvals = createList(cards, (part: ToolPart) =>
    pieceView(context.options.pieces?.approval, context, { whole: () => approvalView(part, context) }),
  );

  const drawApprovals = whenChanged((parts?: readonly Part[]) =>
    approvals.update(callsIn(parts).filter((call) => call.status === 'awaiting_approval' && !call.approval?.decision)),
  );
  const drawQuestion = whenChanged((confirmation: Run['confirmation']) => {
    if (!confirmation || !interactive) return fill(question);
    const dismiss = button('button', strings.cancel, () => dispatch({ type: 'dismiss' }));
    fill(
      question,
      group(
        'prompt confirmation',
        strings.confirmation,
        el('div', 'prompt-title', strings.confirmation),
        ...confirmationNotes(confirmation, strings).map((note) => el('p', '', note)),
        el(
          'div',
          'choices',
          button('button', strings.confirm, () => dispatch({ type: 'confirm' })),
          dismiss,
        ),
      ),
    );
    // The user has just asked for this, perhaps far up the thread.
    dismiss.focus();
  });

  return {
    element: el('div', 'prompts', cards, question),
    update({ run, messages }) {
      const waits = run.blocker || run.status === 'awaiting_approval';
      drawApprovals(waits ? messages.findLast((message) => message.role === 'assistant')?.parts : undefined);
      drawQuestion(run.confirmation);
    },
    dispose: approvals.dispose,
  };
}
