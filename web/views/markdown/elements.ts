import type { MarkdownStrings, MarkdownViewOptions } from './view-options.ts';

export const markdownStrings: MarkdownStrings = {
  copy: 'Copy',
  copied: 'Copied',
  copyFailed: 'Could not copy',
  loadImage: 'Load image',
  table: 'Table',
  copyTable: 'Copy table',
  downloadCsv: 'Download CSV',
  done: 'Done',
  notDone: 'Not done',
  note: 'Note',
  tip: 'Tip',
  important: 'Important',
  warning: 'Warning',
  caution: 'Caution',
};

export function stringOf(options: MarkdownViewOptions, name: keyof MarkdownStrings): string {
  return options.strings?.[name] ?? markdownStrings[name];
}

/** Makes an element in the document of `near`. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  near: Element,
  tag: Tag,
  className?: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = near.ownerDocument.createElement(tag);
  if (className) element.className = className;
  if (children.length > 0) element.append(...children);
  return element;
}

export function makeButton(near: Element, className: string, onClick: () => void, ...children: (Node | string)[]) {
  const button = make(near, 'button', className, ...children);
  button.type = 'button';
  button.onclick = (event) => {
    // The button may sit within a link.
    event.preventDefault();
    onClick();
  };
  return button;
}

/** Runs the page's own code. If that throws, the error is reported and the text is drawn all the same. */
export function guarded<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch (error) {
    console.error(error);
    return undefined;
  }
}

/**
 * Adds a group after the others in `parent`, and lets the browser skip the one before while it is off screen.
 * Style, layout and paint then cost a frame the same however long the text is.
 */
export function addGroup<Group extends Element>(parent: Element, group: Group): Group {
  if (parent.lastElementChild?.classList.contains('rg-group')) parent.lastElementChild.classList.add('rg-full');
  group.classList.add('rg-group');
  return parent.appendChild(group);
}
