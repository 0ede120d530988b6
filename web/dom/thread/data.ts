// Data parts and the shared state: the page's own view of them, or else a plain card.
import type { DataPart } from '../../session/snapshot.ts';
import { el, fill } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { named, slotView } from '../base/slot.ts';
import { card } from './card.ts';
import type { Context } from './context.ts';
import { isRecord, valueSection } from './value.ts';

function valueCard(title: string, { strings }: Context): View<unknown> {
  let value: unknown;
  const drawBody = () => fill(body, valueSection('', value, strings));
  const { element, body, drawLine } = card('data', drawBody);
  drawLine(title);
  return {
    element,
    update(next) {
      value = next;
      if (element.open) drawBody();
    },
  };
}

export function dataView({ name }: DataPart, context: Context): View<DataPart> {
  const slot = named(context.options.data, name);
  if (slot) return slotView(slot, context);
  const { element, update } = valueCard(name, context);
  return { element, update: (part) => update(part.data) };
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
