import { el, fill, whenChanged } from '../base/elements.ts';

function textCell(name: string) {
  const element = el('span', name);
  return { element, draw: whenChanged((text?: string) => fill(element, text)) };
}

/** One line that expands. `drawBody` is called each time it opens, so a closed card need draw nothing. */
export function card(names: string, drawBody?: () => void) {
  const [name, hint, status] = [textCell('card-name'), textCell('card-hint'), textCell('card-status')];
  const body = el('div', 'card-body');
  const cells = [name, hint, status].flatMap((cell) => [cell.element, ' ']);
  const summary = el('summary', 'card-line', el('span', 'glyph'), ...cells);
  const element = el('details', `card ${names}`, summary, body);
  element.ontoggle = () => element.open && drawBody?.();
  return { element, summary, body, drawName: name.draw, drawHint: hint.draw, drawStatus: status.draw };
}
