// The elements that need more than their tag and attributes.
import { guarded, make, makeButton, stringOf } from './elements.ts';
import type { MarkdownStrings, MarkdownViewOptions } from './view-options.ts';

const attribute = (element: Element, name: string) => element.getAttribute(name) ?? '';

/** Gives the element to show for one that has been made from a patch. */
export function finishElement(element: HTMLElement, text: string, options: MarkdownViewOptions): Element {
  switch (element.localName) {
    case 'a':
      return element.hasAttribute('href') ? finishLink(element, options) : element;
    case 'span':
      return finishSpan(element, text, options);
    case 'input':
      element.setAttribute('aria-label', stringOf(options, element.hasAttribute('checked') ? 'done' : 'notDone'));
      return element;
    default:
      if (text) element.textContent = stringOf(options, text as keyof MarkdownStrings);
      return element;
  }
}

function finishLink(link: HTMLElement, options: MarkdownViewOptions): Element {
  const href = attribute(link, 'href');
  if (!link.hasAttribute('rel')) {
    // Several texts on a page have a note 1, so a note is found within its own text and not by an id.
    link.onclick = (event) => {
      event.preventDefault();
      const note = link.closest('.rg-markdown')?.querySelector<HTMLElement>(`[data-id="${href.slice(1)}"]`);
      note?.setAttribute('tabindex', '-1');
      note?.focus();
    };
    return link;
  }
  const title = attribute(link, 'title');
  const host = attribute(link, 'data-host');
  if (host) {
    link.title = title ? `${title} (${host})` : host;
    link.setAttribute('target', '_blank');
  }
  return guarded(() => options.renderers?.link?.({ href, title, host })) ?? link;
}

function finishSpan(span: HTMLElement, text: string, options: MarkdownViewOptions): Element {
  const { renderers, extras = [] } = options;
  span.textContent = text;
  if (span.className === 'citation') {
    return (
      guarded(() =>
        renderers?.citation?.({
          text,
          ids: text
            .slice(1, -1)
            .trim()
            .split(/[,;]\s*/),
        }),
      ) ?? span
    );
  }
  if (span.hasAttribute('data-pending')) return span;
  const display = span.classList.contains('math-display');
  const own = guarded(() => renderers?.math?.({ tex: text, display }));
  if (!own) for (const extra of extras) guarded(() => extra.math?.(span, text, display));
  return own ?? span;
}

/** No `img` is made until it may load, because even one outside the document fetches its source. */
export function makeImage(root: Element, namesAndValues: string[], options: MarkdownViewOptions): Element {
  const attributes = new Map<unknown, string | undefined>();
  for (let index = 0; index < namesAndValues.length; index += 2)
    attributes.set(namesAndValues[index], namesAndValues[index + 1]);
  const blocked = !attributes.has('src');
  const [src = '', alt = '', title = '', host = ''] = [blocked ? 'data-src' : 'src', 'alt', 'title', 'data-host'].map(
    (name) => attributes.get(name),
  );
  const own = guarded(() => options.renderers?.image?.({ src, alt, title, host, blocked }));
  if (own) return own;
  const load = () => Object.assign(make(root, 'img'), { referrerPolicy: 'no-referrer', alt, src }, title && { title });
  if (!blocked) return load();

  const action = make(root, 'small', '', stringOf(options, 'loadImage'), host && ` · ${host}`);
  const button = makeButton(root, '', () => frame.replaceChildren(load()), alt, ' ', action);
  const frame = make(root, 'span', 'blocked-image', button);
  return frame;
}
