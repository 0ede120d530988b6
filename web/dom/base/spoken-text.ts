const INLINE = 'a, code, del, em, kbd, mark, span, strong, sub, sup, u';

/** `innerText` would force a layout, and leaves out what the browser has skipped for being off screen. */
function textOf(node: Node): string {
  if (!(node instanceof Element)) return node.textContent ?? '';
  if (node.matches('button, [aria-hidden=true]')) return '';
  const text = Array.from(node.childNodes, textOf).join('');
  return node.matches(INLINE) ? text : `${text}\n`;
}

/** A message's answer as it is shown, without Markdown's markers, its cards or its buttons. */
export function spokenText(message: Element): string {
  const texts = message.querySelectorAll(
    ':scope > .rg-parts > .rg-text, :scope > * > .rg-later-parts > * > * > .rg-text',
  );
  return Array.from(texts, textOf).join('').trim();
}
