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
import { type Row, rowMaker } from './rows.ts';
import { cutView, stepsView } from './steps.ts';
import { markdownView, plainTextView, reasoningView } from './text.ts';
import { callView } from './tool.ts';
import { valueSection } from './value.ts';

/** An answer's later parts go in batches. Most answers have none, and keep their parts side by side. */
const UNBATCHED_PARTS = 24;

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
      head.drawName(part.name);
      head.drawHint(part.description);
      head.drawStatus(strings[phrase]);
      parts.update(part.parts, part.status === 'running');
      drawResult(part.output, part.error);
    },
    dispose: parts.dispose,
  };
}

function rowList<Item extends Row>(names: string, isBatched: boolean, create: (row: Item) => View<Item>) {
  const element = el('div', names);
  let later: HTMLElement | undefined;
  const place: Placement = (index) => {
    if (!isBatched || index < UNBATCHED_PARTS) return [element, index];
    later ??= element.appendChild(el('div', 'later-parts'));
    return inBatches(later)(index - UNBATCHED_PARTS);
  };
  const list = createList(place, create);
  return {
    element,
    update(rows: readonly Item[]) {
      list.update(rows);
      if (later) dropEmptyBatches(later);
    },
    dispose: list.dispose,
  };
}

export interface PartsView extends View<readonly Part[]> {
  /** `isLive` says that more may come. */
  update(parts: readonly Part[], isLive?: boolean): void;
}

export function partsView(context: Context, isAnswer: boolean, answer?: AnswerView): PartsView {
  const { pieces } = context.options;

  /** What the user wrote is shown as written, and what the model wrote as Markdown. */
  function partView(part: Part, isFolded: boolean, markdown?: MarkdownViewOptions): View<Part> {
    switch (part.type) {
      case 'text':
        return isAnswer
          ? markdownView(context, markdown)
          : pieceView(pieces?.bubble, context, { whole: plainTextView });
      case 'reasoning':
        return pieceView(pieces?.reasoning, context, { whole: () => reasoningView(context, isFolded) });
      case 'tool':
        return callView(part, context);
      case 'source':
        return sourceView();
      case 'file':
        return fileView(context, !isAnswer);
      case 'data':
        return dataView(part, context);
      case 'subagent':
        return subagentView(context);
    }
  }

  function viewOf(part: Part, isFolded = false): View<Part> {
    const usual = (markdown?: MarkdownViewOptions) => partView(part, isFolded, markdown);
    if (!isAnswer && 'context' in part) return contextView(part.context ?? '', usual());
    return answer?.part(part, usual) ?? usual();
  }

  const steps = () => rowList('step-list', true, (part: Part) => viewOf(part, true));
  const list = rowList('parts', isAnswer, (row: Row): View<Row> => {
    if (row.type === 'steps') return stepsView(context, steps);
    return row.type === 'cut' ? cutView(context) : viewOf(row);
  });
  const rowsOf = isAnswer ? rowMaker(context.options) : (parts: readonly Part[]) => parts;
  const update = whenChanged((parts: readonly Part[], isLive?: boolean) => list.update(rowsOf(parts, Boolean(isLive))));
  return { ...list, update };
}
