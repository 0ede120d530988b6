// What a drawn formula needs from its page: styles, a way to be copied, and a stop for the keyboard if it scrolls.
import { watchInView } from './in-view.ts';
import styles from './math.css' with { type: 'text' };

// MathML's boxes would each add a line end to the copied text, so it makes way for the source while the browser copies.
// The filler keeps the text from shrinking meanwhile, which would move its scroll position.
const WHILE_COPYING = `@media all {
  .math:not(.math-display):has(> .rg-formula), .rg-formula, .rg-tex { all: unset }
  .rg-tex { white-space: pre-wrap }
  .rg-formula math { display: none !important }
  .rg-markdown:has(.rg-formula)::after { content: ""; display: block; height: 100vh }
}`;

const pages = new WeakMap<Window, (formula: HTMLElement) => void>();

export function present(formula: HTMLElement): void {
  const page = formula.ownerDocument.defaultView;
  // A DOM for tests, such as jsdom, has no constructed sheets.
  if (!page?.document.adoptedStyleSheets) return;
  if (!pages.has(page)) pages.set(page, presenterFor(page));
  pages.get(page)?.(formula);
}

function presenterFor(page: Window & typeof globalThis): (formula: HTMLElement) => void {
  // A constructed sheet reaches into a shadow root, and needs nothing from a bundler or a CSP.
  const sheet = new page.CSSStyleSheet();
  sheet.replaceSync(styles);
  const sheetsAt = (formula: Element) => (formula.getRootNode() as Partial<DocumentOrShadowRoot>).adoptedStyleSheets;
  const lacksSheet = (formula: Element) => !sheetsAt(formula)?.includes(sheet);
  function adopt(formula: Element): void {
    if (lacksSheet(formula)) sheetsAt(formula)?.push(sheet);
  }

  function showSources(): void {
    sheet.insertRule(WHILE_COPYING, sheet.cssRules.length);
    page.requestAnimationFrame(() => sheet.deleteRule(sheet.cssRules.length - 1));
  }
  page.addEventListener('copy', showSources, { capture: true });

  // This also hears of a formula that was drawn before it was put in the page.
  const sizes = new page.ResizeObserver((entries) => {
    const scrolls = entries.map(({ target }) => target.scrollWidth > target.clientWidth);
    for (const [index, { target }] of entries.entries()) {
      // A change of size within an observer's call is reported as an error.
      if (lacksSheet(target)) page.requestAnimationFrame(() => adopt(target));
      if (scrolls[index]) target.setAttribute('tabindex', '0');
      else target.removeAttribute('tabindex');
    }
  });
  return (formula) => {
    adopt(formula);
    // An inline box has no size to observe, and the sheet that changes that may be missing yet.
    if (!formula.isConnected && !formula.matches('.math-display')) formula.style.display = 'inline-flex';
    // Every frame pays for each observed size, and a thread may have thousands of formulas.
    watchInView(formula, (isInView) => sizes[isInView ? 'observe' : 'unobserve'](formula));
  };
}
