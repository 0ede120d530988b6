// The arguments of a call that waits for approval, drawn from their JSON text so that no digit is lost.
import { indented, itemsOf, membersOf } from '../../../session/json-text.ts';
import type { ToolPart } from '../../../session/snapshot.ts';
import { type Child, el, fill, group, withAttributes } from '../base/elements.ts';
import { spelled, spelledText, startOf } from '../base/spelled.ts';
import { fieldLabel, schemaAt } from './schema.ts';

/** An argument with more values than this stays one block of JSON. */
const ROWS_PER_ARGUMENT_MAX = 24;
const NESTING_MAX = 6;
const SHORT_LIST_CHARACTERS = 200;
const NAME_CHARACTERS = 40;

export const inputJson = ({ input, inputText }: ToolPart): string => inputText ?? JSON.stringify(input) ?? '';

/** Whether a page's own component would show a rounded number for approval. It gets the arguments parsed. */
export const wouldMislead = ({ status, inputText }: ToolPart) =>
  status === 'awaiting_approval' && inputText !== undefined;

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

type Row = [path: string[], json: string];

const isShortList = (json: string) => json[0] === '[' && json.length <= SHORT_LIST_CHARACTERS && !json.includes('{');

/** A nested value gets a row of its own, so that a long neighbour cannot hide it. */
function rowsOf(path: string[], json: string): Row[] {
  if (path.length > NESTING_MAX || isShortList(json)) return [[path, json]];
  const children = [...membersOf(json), ...itemsOf(json).map((item, index) => [`[${index}]`, item] as const)];
  const isWhole = path.length === 0 && json[0] === '{';
  if (children.length > ROWS_PER_ARGUMENT_MAX && !isWhole) return [[path, json]];
  const rows = children.flatMap(([name, child]) => rowsOf([...path, name], child));
  return rows.length > 0 && (isWhole || rows.length <= ROWS_PER_ARGUMENT_MAX) ? rows : [[path, json]];
}

/** A text has quotes only where it could pass for a number, `null` or another value. */
function drawnValue(json: string): HTMLElement {
  if (json[0] !== '"') {
    const text = isShortList(json) ? `[${itemsOf(json).join(', ')}]` : indented(json);
    return withAttributes(el('div', 'value json', spelled(text)), { dir: 'ltr' });
  }
  const text: string = JSON.parse(json);
  const quote = (!text || isJson(text)) && '"';
  return withAttributes(el('div', 'value', quote, spelled(text), quote), { dir: 'auto' });
}

const shortName = (name: string) =>
  spelledText(name.length > NAME_CHARACTERS ? `${startOf(name, NAME_CHARACTERS)}…` : name);

/** Marks an element as one that the box names while part of it is out of view. */
export const asArgument = (element: HTMLElement, ...path: string[]) =>
  withAttributes(element, { 'data-name': path.map(shortName).join(' › ') });

export const fieldName = (name: string): HTMLElement => el('bdi', '', name ? spelled(name) : '""');

function labelled(path: string[], schema: unknown): string[] {
  let within = schema;
  return path.map((step) => {
    const label = fieldLabel(within, step);
    within = schemaAt(within, step);
    return label;
  });
}

/** `whole` names a value that has no fields. With the input's JSON Schema, the fields have its labels. */
export function argumentList(json: string, whole: string, schema?: unknown): HTMLElement {
  const list = el('dl', 'fields');
  for (const [path, value] of rowsOf([], json)) {
    const names = path.length > 0 ? labelled(path, schema) : [whole];
    const name = names.flatMap((step, index) => [index > 0 && el('span', 'path-step', ' › '), fieldName(step)]);
    list.append(asArgument(el('dt', '', ...name), ...names), asArgument(el('dd', '', drawnValue(value)), ...names));
  }
  return list;
}

/** Long values share the box's height and scroll by themselves. A line below it names all that is not wholly in view. */
export function argumentBox(label: string, outOfView: (names: string[]) => string) {
  const box = withAttributes(group('arguments', label), { tabindex: 0 });
  const more = el('p', 'out-of-view');

  function measure(): void {
    const end = box.getBoundingClientRect().bottom - box.scrollTop;
    const cells = Array.from(box.querySelectorAll<HTMLElement>('[data-name]'), (cell) => {
      const scrolls = cell.scrollHeight > cell.clientHeight + 1;
      return { cell, scrolls, isCut: scrolls || cell.getBoundingClientRect().bottom > end + 1 };
    });
    // A keyboard can scroll only what takes the focus.
    for (const { cell, scrolls } of cells) withAttributes(cell, { tabindex: scrolls ? 0 : undefined });
    const names = new Set(cells.flatMap(({ cell, isCut }) => (isCut ? (cell.dataset.name as string) : [])));
    fill(more, names.size > 0 && outOfView([...names]));
  }

  // Measuring may add the line about fields out of view. A ResizeObserver's callback must not change the layout, so
  // that waits a frame. jsdom has no ResizeObserver.
  const observer =
    typeof ResizeObserver === 'function' ? new ResizeObserver(() => requestAnimationFrame(measure)) : undefined;
  return {
    element: el('div', 'arguments-frame', box, more),
    show(...children: Child[]): void {
      fill(box, ...children);
      observer?.disconnect();
      for (const element of [box, ...box.querySelectorAll('[data-name]')]) observer?.observe(element);
    },
    dispose: () => observer?.disconnect(),
  };
}
