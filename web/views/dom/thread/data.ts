// Data parts and the shared state: the page's own view of them, or else a plain card.
import type { DataPart, Part } from '../../../session/snapshot.ts';
import { el, fill } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { named, slotView } from '../base/slot.ts';
import { card } from './card.ts';
import { type Context, ownViews } from './context.ts';
import { isRecord, valueSection } from './value.ts';

function valueCard(title: string, { strings }: Context): View<unknown> {
  let value: unknown;
  const drawBody = () => fill(body, valueSection('', value, strings));
  const { element, body, drawName } = card('data', drawBody);
  drawName(title);
  return {
    element,
    update(next) {
      value = next;
      if (element.open) drawBody();
    },
  };
}

export function dataView({ name }: DataPart, context: Context): View<DataPart> {
  const slot = named(ownViews(context.options).data, name);
  const plain = valueCard(name, context);
  if (!slot) return { element: plain.element, update: (part) => plain.update(part.data) };
  const showPlain = (shown: boolean) => (shown ? element.append(plain.element) : plain.element.remove());
  const own = slotView(slot, { dispatch: context.dispatch, strings: context.strings, showPlain });
  const element = el('div', '', own.element);
  return {
    element,
    update(part) {
      plain.update(part.data);
      own.update(part);
    },
    dispose: own.dispose,
  };
}

/** What the page added to the user's message: one line that expands to all that was sent. */
export function contextView(label: string, content: View<Part>): View<Part> {
  const { element, body, drawName } = card('context');
  drawName(label);
  body.append(content.element);
  return { ...content, element };
}

export function stateView(context: Context): View<unknown> {
  const slot = context.options.state;
  if (slot) return slotView(slot, context);
  const plain = valueCard(context.strings.state, context);
  const element = el('div', 'state', plain.element);
  return {
    element,
    update(state) {
      element.hidden = slot === false || state == null || (isRecord(state) && Object.keys(state).length === 0);
      plain.update(state);
    },
  };
}
