import type { Part, SubagentPart } from '../../../session/snapshot.ts';
import type { MarkdownViewOptions } from '../../markdown/view-options.ts';
import { dropEmptyBatches, inBatches } from '../base/batches.ts';
import { el, fill, whenChanged, withAttributes } from '../base/elements.ts';
import { createList, type Placement, type View } from '../base/list.ts';
import { card } from './card.ts';
import type { AnswerView, Context } from './context.ts';
import { contextView, dataView } from './data.ts';
import { pieceView } from './pieces.ts';
import { fileView, sourceView } from './references.ts';
import { markdownView, plainTextView, reasoningView } from './text.ts';
import { callView } from './tool.ts';
import { valueSection } from './value.ts';

/** An answer's later parts go in batches. Most answers have none, and keep their parts side by side. */
const UNBATCHED_PARTS = 24;

/** Puts each sub-agent right after the call that started it. */
function arranged(parts: readonly Part[]): readonly Part[] {
  if (!parts.some((part) => part.type === 'subagent')) return parts;
  const indexes = new Map<number | undefined, number>(parts.map(({ key }, index) => [key, index]));
  const place = (part: Part, index: number) =>
    part.type === 'subagent' ? (indexes.get(part.after) ?? index) + 0.5 : index;
  return parts
    .map((part, index) => ({ part, at: place(part, index) }))
    .sort((a, b) => a.at - b.at)
    .map(({ part }) => part);
}

const subagentLooks = {
  running: ['running', 'toolRunning'],
  suspended: ['awaiting_input', 'toolPaused'],
  done: ['completed', 'toolCompleted'],
  interrupted: ['cancelled', 'interrupted'],
  error: ['failed', 'toolFailed'],
} as const;

function subagentView(context: Context): View<SubagentPart> {
  const { strings } = context;
  const head = card('subagent');
  const parts = partsView(context, true);
  const result = el('div', 'result');
  head.body.append(parts.element, result);
  head.element.open = true;
  const drawResult = whenChanged((output: unknown, error?: string) =>
    fill(
      result,
      output !== undefined && valueSection(strings.output, output, strings),
      error && el('p', 'error', error),
    ),
  );
  return {
    element: head.element,
    update(part) {
      const [look, phrase] = subagentLooks[part.status];
      withAttributes(head.element, { 'data-look': look, 'data-call': part.toolCallId });
      head.drawLine(part.name, part.description, strings[phrase]);
      parts.update(part.parts);
      drawResult(part.output, part.error);
    },
    dispose: parts.dispose,
  };
}

/** What the user wrote is shown as written, and what the model wrote as Markdown. */
export function partsView(context: Context, isAnswer: boolean, answer?: AnswerView): View<readonly Part[]> {
  const { pieces } = context.options;
  const element = el('div', 'parts');
  const usual = (part: Part, markdown?: MarkdownViewOptions): View<Part> => {
    switch (part.type) {
      case 'text':
        return isAnswer
          ? markdownView(context, markdown)
          : pieceView(pieces?.bubble, context, { whole: plainTextView });
      case 'reasoning':
        return pieceView(pieces?.reasoning, context, { whole: () => reasoningView(context) });
      case 'tool':
        return callView(part, context);
      case 'source':
        return sourceView();
      case 'file':
        return fileView(context);
      case 'data':
        return dataView(part, context);
      case 'subagent':
        return subagentView(context);
    }
  };
  let later: HTMLElement | undefined;
  const place: Placement = (index) => {
    if (!isAnswer || index < UNBATCHED_PARTS) return [element, index];
    later ??= element.appendChild(el('div', 'later-parts'));
    return inBatches(later)(index - UNBATCHED_PARTS);
  };
  const list = createList(place, (part: Part) => {
    if (!isAnswer && 'context' in part) return contextView(part.context ?? '', usual(part));
    return answer?.part(part, (markdown) => usual(part, markdown)) ?? usual(part);
  });
  const update = whenChanged((parts: readonly Part[]) => {
    list.update(arranged(parts));
    if (later) dropEmptyBatches(later);
  });
  return { element, update, dispose: list.dispose };
}
