// Tells when an element comes into view or near it, and when it leaves.

// The second margin is for a thread that scrolls within the page.
const NEAR = { rootMargin: '200px 0px', scrollMargin: '200px 0px' };

const listeners = /* @__PURE__ */ new WeakMap<Element, (isInView: boolean) => void>();
const observers = /* @__PURE__ */ new WeakMap<Window, IntersectionObserver>();

function tell(entries: IntersectionObserverEntry[]): void {
  for (const { target, isIntersecting } of entries) listeners.get(target)?.(isIntersecting);
}

/** Gives the function that ends the watch. */
export function watchInView(element: Element, listener: (isInView: boolean) => void): () => void {
  const page = element.ownerDocument.defaultView;
  // A DOM for tests, such as jsdom, has no view.
  if (!page?.IntersectionObserver) {
    queueMicrotask(() => listener(true));
    return () => {};
  }
  const observer = observers.get(page) ?? new page.IntersectionObserver(tell, NEAR);
  observers.set(page, observer);
  listeners.set(element, listener);
  observer.observe(element);
  return () => observer.unobserve(element);
}
