const INLINE = 'a, code, del, em, kbd, mark, span, strong, sub, sup, u, .rg-cite';
const UNSPOKEN =
  'button:not(.rg-cite), [aria-hidden=true], [hidden], [data-unsourced=hide] :is(.rg-unsourced, [data-emptied])';
const TEXTS = '.rg-text:not(.rg-card *)';

/**
 * A message's answer as it is shown, without Markdown's markers, its cards or its buttons. `innerText` would force a
 * layout, and leaves out what the browser has skipped.
 */
export function spokenText(message: Element): string {
  let text = '';
  function read(node: Node): void {
    if (!(node instanceof Element)) text += node.textContent;
    else if (!node.matches(UNSPOKEN)) {
      for (let child = node.firstChild; child; child = child.nextSibling) read(child);
      if (!node.matches(INLINE)) text += '\n';
    }
  }
  message.querySelectorAll(TEXTS).forEach(read);
  return text.trim();
}
