// Shows a JSON value from a model or a tool, as text.
import { indented, membersOf } from '../../../session/json-text.ts';
import { button, el, fill, withAttributes } from '../base/elements.ts';
import { spelled, startOf } from '../base/spelled.ts';
import type { ThreadStrings } from './strings.ts';

const PREVIEW_CHARACTERS = 4000;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const valueText = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '');

/** Arguments as the core wrote them, with numbers that parsing would round. */
class ExactJson {
  constructor(readonly json: string) {}
}

/** A call's arguments, for `valueBlock` and `valueSection`. */
export function shownInput(input: unknown, inputText?: string): unknown {
  if (inputText === undefined) return input;
  const exact = (json: string) => (json[0] === '"' ? JSON.parse(json) : new ExactJson(json));
  const members = membersOf(inputText);
  return members.length > 0 ? Object.fromEntries(members.map(([name, json]) => [name, exact(json)])) : exact(inputText);
}

/** An object's fields by name, or else the value itself. `clipped` says whether it had more than `limit` characters. */
export function valueBlock(value: unknown, limit = Number.POSITIVE_INFINITY) {
  let room = limit;
  const text = (field: unknown) => {
    const whole = field instanceof ExactJson ? indented(field.json) : valueText(field);
    const shown = whole.length > room ? `${startOf(whole, room)}…` : whole;
    room -= whole.length + 1;
    return withAttributes(el('div', typeof field === 'string' ? 'value' : 'value json', spelled(shown, false)), {
      dir: 'auto',
    });
  };
  const fields = isRecord(value) && !(value instanceof ExactJson) ? Object.entries(value) : [];
  const element = fields.length > 0 ? el('dl', 'fields') : text(value);
  for (const [name, field] of fields) {
    if (room < 0) break;
    element.append(el('dt', '', spelled(name)), el('dd', '', text(field)));
  }
  return { element, clipped: room < 0 };
}

/** The start of a value, with a button for the rest. `latest` gives a value that may have grown since. */
export function valueSection(title: string, value: unknown, strings: ThreadStrings, latest = () => value): HTMLElement {
  const preview = valueBlock(value, PREVIEW_CHARACTERS);
  const heading = title && el('div', 'section-title', title);
  const showAll = () => {
    fill(withAttributes(element, { tabindex: -1 }), heading, valueBlock(latest()).element);
    element.focus({ preventScroll: true });
  };
  const element = el('div', 'section', heading, preview.element);
  if (preview.clipped)
    withAttributes(element, { 'data-clipped': '' }).append(button('button', strings.showAll, showAll));
  return element;
}
