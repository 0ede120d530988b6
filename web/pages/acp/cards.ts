// The views of what a coding agent adds to a thread: diffs, a terminal's output, options, a plan.
import type { ChatOptions, Piece } from '../../entries/dom.ts';
import { diffView } from '../../entries/tools.ts';
import type { ToolPart } from '../../session/snapshot.ts';
import { button, el, fill, group, whenChanged, withAttributes } from '../../views/dom/base/elements.ts';
import type { Slot } from '../../views/dom/base/slot.ts';
import { spelled } from '../../views/dom/base/spelled.ts';
import { type CallOutput, KINDS, type Option } from './contract.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes begin with one
const COLOUR_CODES = /\u001b\[[0-9;?]*[a-zA-Z]/g;
const STEP_STATES: Record<string, string> = { pending: 'To do', in_progress: 'In progress', completed: 'Done' };

/** By the id of its question, the option that the user picked. It goes to the server with their answer. */
export const choices: Record<string, string> = {};

const outputOf = (part: ToolPart): CallOutput => Object(part.output);

function details({ diffs = [], text }: CallOutput): HTMLElement[] {
  const changes = diffs.map(({ path, oldText, newText }) =>
    el(
      'figure',
      'acp-diff',
      el('figcaption', '', spelled(path)),
      diffView({ before: oldText ?? '', after: newText }, { before: 'Before' }),
    ),
  );
  if (!text) return changes;
  const log = el('div', 'acp-output', el('pre', '', text.replace(COLOUR_CODES, '')));
  return [...changes, withAttributes(log, { tabindex: 0, role: 'group', 'aria-label': 'Output' })];
}

const callView: Slot<ToolPart> = (host) => {
  const draw = whenChanged((output?: unknown) => fill(host, ...details(Object(output))));
  // While it waits, the card that asks has these.
  return { update: (part) => draw(part.status === 'awaiting_approval' ? undefined : part.output) };
};

/** It takes the place of the stock card, since only the agent's own options can be passed on. */
const questionView: Piece<ToolPart> = (host, { dispatch, stock }) => ({
  update(part) {
    const { question = { id: '', options: [] }, ...output } = outputOf(part);
    const choice = ({ optionId, name, kind }: Option) =>
      button('button', spelled(name), (event) => {
        // The second click of a double click would land on the card that takes this one's place.
        if (event.detail > 1) return;
        choices[question.id] = optionId;
        dispatch({ type: kind.startsWith('allow') ? 'approve' : 'reject', toolCallId: part.id });
      });
    const buttons = question.options.map(choice);
    if (!question.options.some(({ kind }) => kind.startsWith('reject'))) {
      buttons.push(choice({ optionId: '', name: 'Reject', kind: 'reject_once' }));
    }
    const title = el(
      'div',
      'prompt-title',
      'Permission needed',
      el('code', 'prompt-tool', spelled(part.title ?? part.name)),
    );
    const remark = part.approval?.prompt && el('p', '', spelled(part.approval.prompt));
    const content = [title, remark, stock('content'), ...details(output), el('div', 'choices acp-options', ...buttons)];
    fill(host, group('prompt approval', 'Permission needed', ...content));
  },
});

function planView(data: unknown): HTMLElement {
  const { entries = [] } = Object(data) as { entries?: { content: string; status: string }[] };
  const steps = entries.map(({ content, status }) =>
    withAttributes(el('li', '', el('span', '', content), el('small', '', STEP_STATES[status])), {
      'data-status': status,
    }),
  );
  return group('acp-plan', 'Plan', el('strong', '', 'Plan'), el('ol', '', ...steps));
}

export const cards: ChatOptions = {
  tools: Object.fromEntries(KINDS.map((kind) => [kind, callView])),
  pieces: { approval: questionView },
  data: {
    plan: (host) => ({ update: ({ data }) => fill(host, planView(data)) }),
    notice: (host) => ({ update: ({ data }) => fill(host, el('p', 'acp-notice', String(Object(data).text))) }),
  },
};
