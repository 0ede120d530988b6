import { el, fill, whenChanged } from '../base/elements.ts';

function textCell(name: string) {
  const element = el('span', name);
  return { element, draw: whenChanged((text?: string) => fill(element, text)) };
}

/** One line that expands. `drawBody` is called each time it opens, so a closed card need draw nothing. */
export function card(names: string, drawBody?: () => void) {
  const cells = ['card-name', 'card-hint', 'card-status'].map(textCell);
  const body = el('div', 'card-body');
  const summary = el('summary', 'card-line', el('span', 'glyph'), ...cells.flatMap((cell) => [cell.element, ' ']));
  const element = el('details', `card ${names}`, summary, body);
  element.ontoggle = () => element.open && drawBody?.();
  return {
    element,
    summary,
    body,
    drawLine(...texts: [name: string, hint?: string, status?: string]) {
      for (const [index, cell] of cells.entries()) cell.draw(texts[index]);
    },
  };
}
