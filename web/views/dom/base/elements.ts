// Builds elements without parsing HTML or setting a style, so that Trusted Types and a strict CSP allow it.

export type Child = Node | string | false | undefined;

const present = (children: Child[]) => children.filter((child): child is Node | string => Boolean(child));

/** Each of `names` becomes a class with the prefix `rg-`, and a CSS part of the custom element. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  names = '',
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (names) withAttributes(element, { class: `rg-${names.replaceAll(' ', ' rg-')}`, part: names });
  element.append(...present(children));
  return element;
}

/** An attribute whose value is undefined is removed. */
export function withAttributes<Target extends Element>(
  element: Target,
  attributes: Record<string, string | number | boolean | undefined>,
): Target {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...present(children));
}

/** Never submits a form, since a page may well have one round the chat. */
export function button(names: string, label: Child, onClick: (event: MouseEvent) => void): HTMLButtonElement {
  const element = el('button', names, label);
  element.type = 'button';
  element.onclick = onClick;
  return element;
}

/** Puts an icon from icons.css before the element's content. */
export function withIcon<Target extends Element>(icon: string, element: Target): Target {
  return withAttributes(element, { 'data-icon': icon });
}

export function iconButton(icon: string, label: string, onClick: () => void): HTMLButtonElement {
  const attributes = { 'data-icon': icon, 'aria-label': label, title: label };
  return withAttributes(button(`icon-button ${icon}`, '', onClick), attributes);
}

export function group(names: string, label: string, ...children: Child[]): HTMLDivElement {
  return withAttributes(el('div', names, ...children), { role: 'group', 'aria-label': label });
}

/** A link to a URL that has passed the core's policy. It shows its host. */
export function link(names: string, url: string, label: Child): HTMLAnchorElement {
  const anchor = withAttributes(el('a', names, label), { href: url, target: '_blank', rel: 'noopener noreferrer' });
  anchor.append(' ', el('span', 'host', anchor.host));
  return anchor;
}

/** Calls `draw` only with arguments that differ from those of the call before. */
export function whenChanged<Facts extends unknown[]>(draw: (...facts: Facts) => void): (...facts: Facts) => void {
  let drawn: Facts | undefined;
  return (...facts) => {
    if (drawn?.length === facts.length && drawn.every((fact, index) => fact === facts[index])) return;
    drawn = facts;
    draw(...facts);
  };
}

/** The focused element, as the document or shadow root that holds `node` sees it. */
export function focusedNear(node: Node): Element | null {
  return (node.getRootNode() as Document | ShadowRoot).activeElement;
}
