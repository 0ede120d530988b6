import { make } from '../elements.ts';
import type { MarkdownExtra } from '../view-options.ts';

const SIZE_MAX: [ems: number, points: number] = [20, 320];

/** Sets formulas as MathML, with Temml, which loads at the first one. TeX that it refuses stays as its source. */
export function math(): MarkdownExtra {
  return {
    math(element, tex, display) {
      import('temml').then(({ default: temml }) => {
        const rendered = make(element, 'span');
        try {
          temml.render(tex, rendered, {
            displayMode: display,
            annotate: true,
            trust: false,
            throwOnError: true,
            maxSize: SIZE_MAX,
          });
        } catch {
          return;
        }
        // \label and \ref would let a text put names of its choice into the page.
        for (const name of ['id', 'href']) {
          for (const node of rendered.querySelectorAll(`[${name}]`)) node.removeAttribute(name);
        }
        element.replaceChildren(...rendered.childNodes);
      }, console.error);
    },
  };
}
