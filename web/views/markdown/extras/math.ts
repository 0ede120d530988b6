import { make } from '../elements.ts';
import type { MarkdownExtra } from '../view-options.ts';
import { present } from './math-page.ts';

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
            // Temml gives an annotated formula no places to break.
            annotate: display,
            wrap: 'tex',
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
        // A selection takes this in place of the MathML, whose text alone would read x² as "x2".
        const source = make(element, 'span', 'rg-tex', display ? `$$${tex}$$` : `$${tex}$`);
        source.setAttribute('aria-hidden', 'true');
        element.replaceChildren(make(element, 'span', 'rg-formula', source, ...rendered.childNodes));
        present(element);
        if (element.querySelector('.tml-eqn')) numberEquations(element.closest('.rg-markdown') ?? element);
      }, console.error);
    },
  };
}

/** Equations count on through a text. A CSS counter would start again in each of its contained groups. */
function numberEquations(text: Element): void {
  for (const [index, label] of text.querySelectorAll('.tml-eqn').entries()) label.textContent = `(${index + 1})`;
}
