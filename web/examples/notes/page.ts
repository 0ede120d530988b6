export function byId<Target extends HTMLElement = HTMLElement>(id: string): Target {
  return document.getElementById(id) as Target;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}
