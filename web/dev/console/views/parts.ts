// What the console's views are made of.

import { indented } from '../../../session/json-text.ts';
import { type Child, el, fill, withAttributes } from '../../../views/dom/base/elements.ts';
import { spelled } from '../../../views/dom/base/spelled.ts';
import { isJson } from '../../../views/dom/thread/arguments.ts';
import type { ConsoleStrings } from '../strings.ts';

export const badge = (strings: ConsoleStrings, state: string) =>
  withAttributes(el('span', 'op-state', strings.states[state] ?? state), { 'data-state': state });

export const code = (text: string) => el('code', 'op-code', text);

export const note = (text: string) => el('p', 'op-note', text);

export function panel(name: string, title: string, ...children: Child[]): HTMLElement {
  return el('div', `op-panel op-${name}`, el('h3', 'op-heading', title), ...children);
}

/** A fact with no value is left out. */
export function facts(...pairs: [term: string, ...value: Child[]][]): HTMLElement {
  const known = pairs.filter(([, ...value]) => value.some(Boolean));
  return el(
    'dl',
    'op-facts',
    ...known.map(([term, ...value]) => el('div', '', el('dt', '', term), el('dd', '', ...value))),
  );
}

export const scopeOf = (scope: readonly string[]) => scope.map((item) => el('code', 'op-code op-scope', spelled(item)));

/** A box that scrolls must take the focus, for a keyboard to scroll it. */
export const scrollable = <Target extends Element>(element: Target, label: string) =>
  withAttributes(element, { tabindex: 0, role: 'group', 'aria-label': label });

/** JSON that was cut off stays as it is. */
export function payload(json: string | undefined, label: string): Child {
  if (!json) return undefined;
  const text = !isJson(json) ? json : json[0] === '"' ? JSON.parse(json) : indented(json);
  return scrollable(el('pre', 'op-payload', spelled(text, false)), label);
}

/** Fills the element anew whenever the value differs from the last by its content. */
export function redrawn<Value>(element: Element, draw: (value: Value) => Child[]): (value: Value) => void {
  let drawn: string | undefined;
  return (value) => {
    const json = JSON.stringify([value]);
    if (json !== drawn) fill(element, ...draw(value));
    drawn = json;
  };
}
