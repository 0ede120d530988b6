// Lays an answer's parts out as rows: steps that follow each other share one, and a cut in the text gets its own.
import type { Part, TextPart, ToolPart } from '../../../session/snapshot.ts';
import { named } from '../base/slot.ts';
import { ownViews, type ThreadOptions } from './context.ts';

/** Two lines that say what was done are better than one that does not. */
const FOLDED_STEPS_MIN = 3;

export type Step = ToolPart | TextPart;

export interface Steps {
  readonly type: 'steps';
  /** Negative, as it is made from the first step's. */
  readonly key: number;
  readonly parts: readonly Step[];
  /** Nothing has come after it yet, and the answer goes on. */
  readonly isOpenEnded: boolean;
}

export type Row = Part | Steps | { readonly type: 'cut'; readonly key: number };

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

const needsReader = ({ status }: ToolPart) =>
  status === 'awaiting_input' || status === 'failed' || status === 'cancelling';

/** Sources, and the line breaks that models write between calls, go below the steps and do not part them. */
const standsAside = (part: Part) =>
  part.type === 'source' || (part.type === 'text' && part.text.length < 8 && part.text.trim() === '');

/** Gives a function from parts to rows, in which a row that did not change stays the same object. */
export function rowMaker(options: ThreadOptions) {
  const { toolCards } = ownViews(options);
  const fallback = options.pieces?.tool;
  const hasOwnView = (name: string) => named(toolCards, name) || named(options.tools, name);
  const isHidden = (part: Part) =>
    part.type === 'tool'
      ? (named(toolCards, part.name) ?? fallback) === false && !named(options.tools, part.name) && !needsReader(part)
      : part.type === 'reasoning' && options.pieces?.reasoning === false;
  const folds = (part: Part) =>
    options.foldSteps !== false &&
    (part.type === 'reasoning' || (part.type === 'tool' && part.folds === true && !hasOwnView(part.name)));
  const made = new Map<number, Steps>();

  function stepsRow(parts: Step[], isOpenEnded: boolean): Steps {
    const key = -(parts[0] as Step).key - 1;
    const old = made.get(key);
    const isSame = old?.isOpenEnded === isOpenEnded && old.parts.length === parts.length;
    if (isSame && old.parts.every((part, index) => part === parts[index])) return old;
    const row: Steps = { type: 'steps', key, parts, isOpenEnded };
    made.set(key, row);
    return row;
  }

  return (parts: readonly Part[], isLive: boolean): Row[] => {
    const rows: Row[] = [];
    let steps: Step[] = [];
    /** Where those steps go among the rows. */
    let place = 0;
    let cut: Part | undefined;

    function endSteps(isOpenEnded: boolean): void {
      if (steps.length >= FOLDED_STEPS_MIN) rows[place] = stepsRow(steps, isOpenEnded);
      else if (steps.length > 1) rows.splice(place, 1, ...steps);
      if (steps.length > 0) steps = [];
    }

    for (const part of arranged(parts)) {
      if (isHidden(part)) continue;
      if (cut && part.type !== 'source') {
        endSteps(false);
        rows.push({ type: 'cut', key: -cut.key - 1 });
        cut = undefined;
      }
      if (folds(part)) {
        if (steps.push(part as Step) === 1) place = rows.push(part) - 1;
        continue;
      }
      if (steps.length > 0 && !standsAside(part)) endSteps(false);
      rows.push(part);
      if (part.type === 'text' && part.status === 'interrupted') cut = part;
    }
    endSteps(isLive);
    return rows;
  };
}
