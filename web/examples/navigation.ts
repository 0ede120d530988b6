// The menu of examples. A page imports this file, and puts <example-menu> in its header.
import './navigation.css';

const EXAMPLES = [
  ['/', 'Notes assistant', 'A whole app, with threads on the server'],
  ['/ask/', 'Ask the manual', 'Citations, and the same run in a terminal'],
  ['/support/', 'Support agent', 'React, in a brand of its own with Tailwind'],
  ['/plot/', 'Plot Agent', 'Charts from your own CSV file'],
  ['/console/', 'Operator’s console', 'Many runs, their approvals and their evidence'],
  ['/own-fetch/', 'Own fetch', 'The reducer alone, in plain JavaScript'],
  ['/own-fetch-react/', 'Own fetch in React', 'The reducer alone, in a component'],
] as const;

function create<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties: Partial<HTMLElementTagNameMap[Tag]>) {
  return Object.assign(document.createElement(tag), properties);
}

class ExampleMenu extends HTMLElement {
  connectedCallback(): void {
    const list = create('nav', { popover: 'auto', ariaLabel: 'Examples' });
    for (const [href, title, summary] of EXAMPLES) {
      const link = create('a', { href, ariaCurrent: href === location.pathname ? 'page' : null });
      link.append(create('strong', { textContent: title }), ' ', summary);
      list.append(link);
    }
    const opener = create('button', { type: 'button', textContent: 'Examples', popoverTargetElement: list });
    this.replaceChildren(opener, list);
  }
}

customElements.define('example-menu', ExampleMenu);
