// A plan or to-do list that the agent keeps, from a tool's input, a data part or the shared state.
import type { DataPart, ToolPart } from '../../session/snapshot.ts';
import { el, fill, whenChanged, withAttributes } from '../../views/dom/base/elements.ts';
import { createList, type View } from '../../views/dom/base/list.ts';
import { named, type Slot } from '../../views/dom/base/slot.ts';
import { card } from '../../views/dom/thread/card.ts';
import type { PartContext, ThreadPlugin } from '../../views/dom/thread/context.ts';
import { isRecord } from '../../views/dom/thread/labels.ts';

export type PlanStatus = 'pending' | 'active' | 'done' | 'failed' | 'skipped';

export interface Plan {
  title?: string;
  items: readonly { text: string; status: PlanStatus }[];
}

export interface PlanOptions {
  /** The tools whose input is a plan. */
  tools?: readonly string[];
  /** The data parts that are one. */
  data?: readonly string[];
  /** For a shape that is not recognised. The value may be incomplete, or not what you expect. */
  read?(value: unknown): Plan | undefined;
}

const statuses: Record<string, PlanStatus> = {
  in_progress: 'active',
  running: 'active',
  active: 'active',
  completed: 'done',
  complete: 'done',
  done: 'done',
  failed: 'failed',
  error: 'failed',
  cancelled: 'skipped',
  skipped: 'skipped',
};

const looks = { pending: 'pending', active: 'running', done: 'completed', failed: 'failed', skipped: 'cancelled' };
const phrases = {
  pending: 'planPending',
  active: 'planActive',
  done: 'toolCompleted',
  failed: 'toolFailed',
  skipped: 'planSkipped',
} as const;

const firstText = (...values: unknown[]) => values.find((value) => typeof value === 'string');

function readItem(item: unknown): Plan['items'] {
  const fields = isRecord(item) ? item : { text: item };
  const text = firstText(fields.content, fields.title, fields.text, fields.step, fields.task, fields.description);
  const status = named(statuses, (firstText(fields.status) ?? '').toLowerCase().replace(/\W/, '_'));
  const isTicked = fields.done === true || fields.completed === true;
  return text ? [{ text, status: status ?? (isTicked ? 'done' : 'pending') }] : [];
}

/** The shapes of the usual to-do tools, and of a plan in the Agent Client Protocol. */
function readPlan(value: unknown): Plan | undefined {
  const fields = isRecord(value) ? value : { items: value };
  const list = [fields.todos, fields.steps, fields.plan, fields.tasks, fields.entries, fields.items].find(
    Array.isArray,
  );
  const items = list?.flatMap(readItem) ?? [];
  return items.length > 0 ? { title: firstText(fields.title), items } : undefined;
}

/** A slot for any value that holds a plan, such as the `state` option. */
export function planView(read = readPlan): Slot<unknown, PartContext> {
  return (host, { showPlain, strings }) => {
    const head = card('plan');
    head.element.open = true;
    const list = createList(head.body.appendChild(el('ol', 'plan-items')), itemView);
    host.append(head.element);

    function itemView(): View<Plan['items'][number] & { key: number }> {
      const element = el('li', 'plan-item');
      const draw = whenChanged((text: string, status: PlanStatus) => {
        const glyph = withAttributes(el('span', 'glyph'), { role: 'img', 'aria-label': strings[phrases[status]] });
        fill(withAttributes(element, { 'data-look': looks[status] }), glyph, el('bdi', '', text));
      });
      return { element, update: ({ text, status }) => draw(text, status) };
    }

    return {
      update: whenChanged((value: unknown) => {
        const plan = read(value);
        head.element.hidden = !plan;
        showPlain?.(!plan);
        if (!plan) return;
        const { title, items } = plan;
        head.drawName(title ?? strings.plan);
        head.drawHint(items.find(({ status }) => status === 'active')?.text);
        head.drawStatus(strings.planProgress(items.filter(({ status }) => status === 'done').length, items.length));
        list.update(items.map((item, key) => ({ ...item, key })));
      }),
    };
  };
}

const STANDING = ['input_streaming', 'running', 'completed'];

/** A plugin that shows these tools' calls and these data parts as plans. Each new one closes the one before it. */
export function plans({ tools = [], data = [], read }: PlanOptions): ThreadPlugin {
  /** By the view's `dispatch`, as one plugin may serve several views. */
  const latest = new WeakMap<object, HTMLElement>();
  const slot: Slot<ToolPart | DataPart, PartContext> = (host, context) => {
    const view = planView(read)(host, context);
    const element = host.firstElementChild as HTMLDetailsElement;
    let hasShown = false;
    return {
      update(part) {
        // A plan whose call failed, or waits for the user, is not the agent's plan. It gets the plain card.
        view.update?.(part.type === 'data' ? part.data : STANDING.includes(part.status) ? part.input : undefined);
        if (hasShown || element.hidden) return;
        hasShown = true;
        latest.get(context.dispatch)?.removeAttribute('open');
        latest.set(context.dispatch, element);
      },
    };
  };
  const table = (names: readonly string[]) => Object.fromEntries(names.map((name) => [name, slot]));
  return { toolCards: table(tools), data: table(data) };
}
