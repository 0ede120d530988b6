// Consecutive steps as one line: what the agent is doing now, and afterwards how long it worked and how much it did.
import type { Part } from '../../../session/snapshot.ts';
import { el, whenChanged, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { spelledText } from '../base/spelled.ts';
import { card } from './card.ts';
import type { Context } from './context.ts';
import { hintFor, toolLabel, wholeSeconds } from './labels.ts';
import { pieceView, type StepGroup } from './pieces.ts';
import type { Step, Steps } from './rows.ts';

const isAtWork = ({ status }: Step) => status === 'running' || status === 'input_streaming' || status === 'streaming';

const currentOf = (parts: readonly Step[]) => (parts.findLast(isAtWork) ?? parts.at(-1)) as Step;

function described({ key, parts, isOpenEnded }: Steps, { strings, getSnapshot }: Context): StepGroup {
  const current = currentOf(parts);
  const calls = parts.reduce((count, part) => count + (part.type === 'tool' ? 1 : 0), 0);
  if (isOpenEnded || isAtWork(current)) {
    const label = current.type === 'tool' ? toolLabel(current, strings) : strings.thinking;
    return { key, parts, calls, label, working: true };
  }
  const times = getSnapshot().stepTimes ?? {};
  const start = times[(parts[0] as Step).key]?.[0];
  const end = parts.reduce((latest, part) => Math.max(latest, times[part.key]?.[1] ?? 0), 0);
  const durationMs = start === undefined ? undefined : end - start;
  const steps = strings.steps(calls || parts.length);
  const label =
    durationMs === undefined ? steps : `${strings.workedFor(strings.seconds(wholeSeconds(durationMs)))} · ${steps}`;
  return { key, parts, calls, label, working: false, durationMs };
}

/** `list` makes the view of the steps themselves. */
export function stepsView(context: Context, list: () => View<readonly Part[]>): View<Steps> {
  const { strings, options } = context;

  function content(): View<StepGroup> {
    const view = list();
    return { ...view, update: ({ parts }) => view.update(parts) };
  }

  function whole(): View<StepGroup> {
    const head = card('steps');
    // They are there while it is closed, so that the browser's search finds them.
    const steps = content();
    head.body.append(steps.element);
    head.element.toggleAttribute('data-quiet');
    const drawHint = whenChanged((hint: string) => head.drawHint(spelledText(hint, false)));
    const drawLook = whenChanged((working: boolean) =>
      withAttributes(head.element, { 'data-look': working ? 'running' : 'completed' }),
    );
    return {
      element: head.element,
      update(group) {
        const { parts, working, calls } = group;
        const current = currentOf(parts as Step[]);
        const empty = working ? 0 : parts.filter((part) => part.type === 'tool' && part.empty).length;
        drawLook(working);
        head.drawName(group.label);
        drawHint(working && current.type === 'tool' ? hintFor(current, strings) : '');
        head.drawStatus(working && calls > 0 ? strings.steps(calls) : empty > 0 ? strings.stepsEmpty(empty) : '');
        steps.update(group);
      },
      dispose: steps.dispose,
    };
  }

  const view = pieceView(options.pieces?.steps, context, { whole, content });
  return { ...view, update: (steps) => view.update(described(steps, context)) };
}

/** Stands between a text that was cut off and what came after Continue or Retry, which may repeat its end. */
export const cutView = ({ strings }: Context): View<unknown> => ({
  element: el('p', 'cut', strings.cutHere),
  update() {},
});
