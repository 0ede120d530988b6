// What waits for the user's decision: approvals, and the question before an answer is redone. With them stand the
// tools that the user has allowed for the conversation.
import type { Part, Run, Snapshot, ToolPart } from '../../../session/snapshot.ts';
import { choice } from '../base/choice.ts';
import { el, fill, focusedNear, group, whenChanged, withAttributes, withIcon } from '../base/elements.ts';
import { createList, type View } from '../base/list.ts';
import { APPROVAL_EDITS, approvalView, argumentsView } from './approval.ts';
import type { Context } from './context.ts';
import { callsIn, toolTitle } from './labels.ts';
import { pieceView } from './pieces.ts';
import type { ThreadStrings } from './strings.ts';

export { callsIn };

/** Why going on could do something twice. */
export function confirmationNotes(
  { tools, unsettled }: NonNullable<Run['confirmation']>,
  strings: ThreadStrings,
): string[] {
  const known = tools.length > 0 ? [strings.confirmationNote([...new Set(tools.map(toolTitle))])] : [];
  return unsettled || tools.length === 0 ? [...known, strings.unsettledNote] : known;
}

function confirmationView(context: Context): View<Run['confirmation']> {
  const { strings, interactive, dispatch } = context;
  const element = el('div', 'question');
  const update = whenChanged((confirmation: Run['confirmation']) => {
    if (!confirmation || !interactive) return fill(element);
    const dismiss = choice(strings.cancel, () => {
      dispatch({ type: 'dismiss' });
      if (confirmation.action === 'edit') context.returnToEditor?.();
    });
    const confirm = choice(strings.confirm, () => dispatch({ type: 'confirm' }));
    fill(
      element,
      group(
        'prompt confirmation',
        strings.confirmation,
        el('div', 'prompt-title', strings.confirmation),
        ...confirmationNotes(confirmation, strings).map((note) => el('p', '', note)),
        el('div', 'choices', confirm, dismiss),
      ),
    );
    // The user has just asked for this, perhaps far up the thread.
    dismiss.focus();
  });
  return { element, update };
}

function allowancesView({ strings, interactive, dispatch }: Context): View<Run['allowedTools']> {
  const element = el('div', 'allowances');
  function row(tool: { name: string; title?: string }): HTMLElement {
    const title = toolTitle(tool);
    const revoke = choice(strings.revoke, () => dispatch({ type: 'revoke', name: tool.name }), 'link-button');
    withAttributes(revoke, { 'aria-label': `${strings.revoke}: ${title}` });
    return withIcon('shield', el('p', 'allowance', el('span', '', strings.allowedTool(title)), interactive && revoke));
  }
  return { element, update: whenChanged((tools: Run['allowedTools']) => fill(element, ...(tools ?? []).map(row))) };
}

export function promptsView(context: Context): View<Snapshot> {
  const cards = el('div', 'approvals');
  const question = confirmationView(context);
  const allowances = allowancesView(context);
  // An approval cannot be hidden, or the run would wait for good.
  const approvals = createList(cards, (part: ToolPart) =>
    pieceView(context.options.pieces?.approval || undefined, context, {
      whole: () => approvalView(part, context),
      content: () => argumentsView(context),
    }),
  );

  const drawApprovals = whenChanged((parts?: readonly Part[]) =>
    approvals.update(callsIn(parts).filter((call) => call.status === 'awaiting_approval' && !call.approval?.decision)),
  );
  const element = el('div', 'prompts', allowances.element, cards, question.element);
  const hasFocus = () => element.contains(focusedNear(element));
  return {
    element,
    update({ run, messages }) {
      const hadFocus = hasFocus();
      const waits = run.blocker || run.status === 'awaiting_approval';
      drawApprovals(waits ? messages.findLast((message) => message.role === 'assistant')?.parts : undefined);
      // Until then a decision may yet be refused, and its card come back.
      if (run.status === 'done') context.edits.clear(APPROVAL_EDITS);
      question.update(run.confirmation);
      allowances.update(run.allowedTools);
      // On a server's thread a card also goes when another device has decided.
      if (hadFocus && !hasFocus() && !context.root.contains(focusedNear(element))) context.refocus();
    },
    dispose: approvals.dispose,
  };
}
