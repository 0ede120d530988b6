// Shows a JSON value from a model or a tool, as text.
import { button, el, fill, withAttributes } from '../base/elements.ts';
import type { ThreadStrings } from './strings.ts';

const PREVIEW_CHARACTERS = 4000;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const valueText = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '');

/** These reorder the text round them, so that an address could read as another. */
export const spellOutOverrides = (text: string) =>
  text.replace(/[\u202a-\u202e\u2066-\u2069]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);

/** An object's fields by name, or else the value itself. `clipped` says whether it had more than `limit` characters. */
export function valueBlock(value: unknown, limit = Number.POSITIVE_INFINITY) {
  let room = limit;
  const text = (field: unknown) => {
    const whole = valueText(field);
    const shown = whole.length > room ? `${whole.slice(0, room)}…` : whole;
    room -= whole.length + 1;
    return withAttributes(el('div', typeof field === 'object' ? 'value json' : 'value', spellOutOverrides(shown)), {
      dir: 'auto',
    });
  };
  const fields = isRecord(value) ? Object.entries(value) : [];
  const element = fields.length > 0 ? el('dl', 'fields') : text(value);
  for (const [name, field] of fields) {
    if (room < 0) break;
    element.append(el('dt', '', name), el('dd', '', text(field)));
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
