// Shows a JSON value from a model or a tool as fields and lists of plain text.
import { indented, isRoundedByParsing, itemsOf, membersOf } from '../../../session/json-text.ts';
import { button, el, fill, withAttributes } from '../base/elements.ts';
import { spelled, startOf } from '../base/spelled.ts';
import { isJson } from './arguments.ts';
import { inWords, isRecord } from './labels.ts';
import type { ThreadStrings } from './strings.ts';

export { isRecord };

const PREVIEW_CHARACTERS = 4000;
/** What a row takes of the preview, however short its text. */
const ROW_CHARACTERS = 30;
/** Past these, the rest is one block of JSON, so that no value can stall the page with elements. */
const NESTING_MAX = 5;
const ROWS_MAX = 5000;
const PARSED_CHARACTERS_MAX = 1_000_000;

export const valueText = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '');

/** JSON as it was written, with numbers that parsing would round. */
class ExactJson {
  constructor(readonly json: string) {}
}

const exact = (json: string): unknown => (isRoundedByParsing(json) ? new ExactJson(json) : JSON.parse(json));

/** A call's arguments, for `valueSection`. */
export const shownInput = (input: unknown, inputText?: string): unknown =>
  inputText === undefined ? input : exact(inputText);

/** Several protocols carry a result as JSON inside a text. */
function unwrapped(value: unknown): unknown {
  const mayBeJson = typeof value === 'string' && value.length <= PARSED_CHARACTERS_MAX && /^[[{]/.test(value);
  return mayBeJson && isJson(value) ? exact(value.trim()) : value;
}

/** A list's items have no names. */
function childrenOf(value: unknown): [name: string | undefined, value: unknown][] {
  if (value instanceof ExactJson) {
    const children = [...membersOf(value.json), ...itemsOf(value.json).map((item) => [undefined, item] as const)];
    return children.map(([name, json]) => [name, exact(json)]);
  }
  if (Array.isArray(value)) return value.map((item) => [undefined, item]);
  return isRecord(value) ? Object.entries(value) : [];
}

/** `clipped` says whether the value had more than `limit` characters. */
function valueBlock(value: unknown, limit = Number.POSITIVE_INFINITY) {
  let room = limit;
  let rows = 0;

  function text(field: unknown): HTMLElement {
    const whole = field instanceof ExactJson ? indented(field.json) : valueText(field);
    const isCut = whole.length > room;
    const shown = isCut ? startOf(whole, Math.max(room, 0)) : whole;
    room -= whole.length;
    const names = typeof field === 'object' && field ? 'value json' : 'value';
    return withAttributes(el('div', names, spelled(shown, false), isCut && '…'), { dir: 'auto' });
  }

  function draw(given: unknown, depth: number): HTMLElement {
    const field = unwrapped(given);
    const children = depth < NESTING_MAX ? childrenOf(field) : [];
    const isTooMuch = room > PREVIEW_CHARACTERS && rows + children.length > ROWS_MAX;
    if (children.length === 0 || isTooMuch) return text(field);
    const list = children[0]?.[0] === undefined ? el('ul', 'value-list') : el('dl', 'fields');
    rows += children.length;
    for (const [name, child] of children) {
      room -= ROW_CHARACTERS;
      if (room < 0) break;
      const drawn = draw(child, depth + 1);
      if (name === undefined) list.append(el('li', 'value-item', drawn));
      else list.append(el('dt', '', spelled(inWords(name))), el('dd', '', drawn));
    }
    return list;
  }

  const element = draw(value, 0);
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
