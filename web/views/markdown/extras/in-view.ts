// Tells when a part of a text comes into view or near it, and when it leaves.

type Listener = (isInView: boolean) => void;

// The second margin is for a thread that scrolls within the page.
const NEAR = { rootMargin: '200px 0px', scrollMargin: '200px 0px' };

const listeners = /* @__PURE__ */ new WeakMap<Element, Listener>();
const observers = /* @__PURE__ */ new WeakMap<Window, IntersectionObserver>();
/** Each observed element costs every frame a little. So a text's parts are observed only while the text is in view. */
const texts = /* @__PURE__ */ new WeakMap<Element, { parts: Set<Element>; isInView: boolean }>();

function tell(entries: IntersectionObserverEntry[], observer: IntersectionObserver): void {
  for (const { target, isIntersecting } of entries) {
    listeners.get(target)?.(isIntersecting);
    const text = texts.get(target);
    if (!text || text.isInView === isIntersecting) continue;
    text.isInView = isIntersecting;
    for (const part of text.parts) {
      observer[isIntersecting ? 'observe' : 'unobserve'](part);
      if (!isIntersecting) listeners.get(part)?.(false);
    }
  }
}

/** Gives the function that ends the watch. */
export function watchInView(part: Element, listener: Listener): () => void {
  const page = part.ownerDocument.defaultView;
  // A DOM for tests, such as jsdom, has no view.
  if (!page?.IntersectionObserver) {
    queueMicrotask(() => listener(true));
    return () => {};
  }
  const observer = observers.get(page) ?? new page.IntersectionObserver(tell, NEAR);
  observers.set(page, observer);
  listeners.set(part, listener);
  // Within a React component, a part may not be in its text yet.
  const root = part.closest('.rg-markdown');
  if (root && !texts.has(root)) {
    texts.set(root, { parts: new Set(), isInView: false });
    observer.observe(root);
  }
  const text = root && texts.get(root);
  // A text that is written anew must not hold on to its old parts. The observer's own hold is weak.
  for (const old of text?.parts ?? []) {
    if (root?.contains(old)) break;
    text?.parts.delete(old);
    observer.observe(old);
  }
  text?.parts.add(part);
  if (!text || text.isInView) observer.observe(part);
  return () => {
    listeners.delete(part);
    text?.parts.delete(part);
    observer.unobserve(part);
  };
}
