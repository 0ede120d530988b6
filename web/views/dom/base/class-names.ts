// Gives a page's classes to the views' elements as they appear, so that no view needs to know of them.

type Name =
  | 'chat'
  | 'scroller'
  | 'column'
  | 'welcome'
  | 'message'
  | 'user'
  | 'assistant'
  | 'avatar'
  | 'bubble'
  | 'text'
  | 'steps'
  | 'tool'
  | 'approval'
  | 'actions'
  | 'status'
  | 'composer'
  | 'input'
  | 'attach'
  | 'attachment'
  | 'send'
  | 'suggestion'
  | 'queued'
  | 'modelPicker'
  | 'toggle'
  | 'menu'
  | 'menuItem'
  | 'button'
  | 'threadList'
  | 'threadRow'
  | 'launcher'
  | 'panel';

type Tags = { [Tag in keyof HTMLElementTagNameMap]?: string };

/** By an element's `rg-` class, in camel case and without the prefix. `markdown` goes by tag. */
export type ClassNames = { [Key in Name]?: string } & { markdown?: Tags } & Record<string, string | Tags | undefined>;

const split = (classes: unknown) => (typeof classes === 'string' ? (classes.match(/\S+/g) ?? []) : []);
const classOf = (name: string) => `rg-${name === 'avatar' ? 'author' : name.replace(/[A-Z]/g, '-$&').toLowerCase()}`;

/** Gives the function that stops it, and takes the classes off again. */
export function addClassNames(root: Element, classNames: ClassNames): () => void {
  const rules = Object.entries(classNames).flatMap(([name, classes]) =>
    typeof classes === 'object'
      ? Object.entries(classes).map(([tag, own]) => [`.${classOf(name)} ${tag}`, split(own)] as const)
      : [[`.${classOf(name)}`, split(classes)] as const],
  );
  const any = rules.map(([selector]) => selector).join() || ':not(*)';

  function dress(top: Element, change: 'add' | 'remove'): void {
    for (const element of top.matches(any) ? [top, ...top.querySelectorAll(any)] : top.querySelectorAll(any)) {
      for (const [selector, classes] of rules) if (element.matches(selector)) element.classList[change](...classes);
    }
  }

  // It hears of new elements before they are painted, and nothing of growing text.
  const observer = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      for (const node of type === 'attributes' ? [target] : addedNodes) if (node instanceof Element) dress(node, 'add');
    }
    observer.takeRecords();
  });
  dress(root, 'add');
  observer.observe(root, { subtree: true, childList: true, attributeFilter: ['class'] });
  return () => {
    observer.disconnect();
    dress(root, 'remove');
  };
}
