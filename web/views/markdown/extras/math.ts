import { make } from '../elements.ts';
import type { MarkdownExtra } from '../view-options.ts';
import { present } from './math-page.ts';

type Temml = Pick<typeof import('temml'), 'render'>;
type Formula = [element: HTMLElement, tex: string, display: boolean];

const SIZE_MAX: [ems: number, points: number] = [20, 320];
const SLICE_MS = 6;

const waiting: Formula[] = [];
let temml: Temml | undefined;
let isAtWork = false;

/** Sets formulas as MathML, with Temml, which loads at the first one. TeX that it refuses stays as its source. */
export function math(): MarkdownExtra {
  return {
    math(...formula) {
      waiting.push(formula);
      if (isAtWork) return;
      isAtWork = true;
      setWaiting().catch((error) => {
        console.error(error);
        waiting.length = 0;
        isAtWork = false;
      });
    },
  };
}

/** A frame's few formulas are set before it is drawn. Many are set in slices, from the end, where a thread opens. */
async function setWaiting(): Promise<void> {
  // Even once Temml is there, this waits for the view to put the elements in their places.
  temml = await (temml ?? (await import('temml')).default);
  for (;;) {
    const numbered = new Set<Element>();
    for (const deadline = performance.now() + SLICE_MS; waiting.length > 0 && performance.now() < deadline; ) {
      const [element, tex, display] = waiting.pop() as Formula;
      setFormula(temml, element, tex, display);
      if (element.querySelector('.tml-eqn')) numbered.add(element.closest('.rg-markdown') ?? element);
    }
    numbered.forEach(numberEquations);
    isAtWork = waiting.length > 0;
    if (!isAtWork) return;
    await new Promise((resolve) => setTimeout(resolve));
  }
}

function setFormula({ render }: Temml, ...[element, tex, display]: Formula): void {
  const formula = make(element, 'span', 'rg-formula');
  try {
    render(tex, formula, {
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
  for (const node of formula.querySelectorAll('[id], [href]')) {
    node.removeAttribute('id');
    node.removeAttribute('href');
  }
  // A selection takes this in place of the MathML, whose text alone would read x² as "x2".
  const source = make(element, 'span', 'rg-tex', display ? `$$${tex}$$` : `$${tex}$`);
  source.setAttribute('aria-hidden', 'true');
  formula.prepend(source);
  element.replaceChildren(formula);
  present(element);
}

/** Equations count on through a text. A CSS counter would start again in each of its contained groups. */
function numberEquations(text: Element): void {
  for (const [index, label] of text.querySelectorAll('.tml-eqn').entries()) label.textContent = `(${index + 1})`;
}
