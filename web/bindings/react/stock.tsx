// Places elements that a DOM view keeps up to date within React's markup.
import { createContext, useContext, useLayoutEffect, useRef } from 'react';
import { focusedNear } from '../../views/dom/base/elements.ts';
import type { StockName } from '../../views/dom/thread/pieces.ts';

export const StockContext = /* @__PURE__ */ createContext<((name?: StockName) => Element) | undefined>(undefined);

/** What had the focus when its holder was unmounted, as happens to a component that is defined inline. */
const lostFocus = new WeakMap<Element, HTMLElement>();

export function Adopted({ get, inline }: { get(): Element; inline?: boolean }) {
  const holder = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a holder is made for one element.
  useLayoutEffect(() => {
    const element = get();
    // Moving it would drop the focus and the selection inside it.
    if (element.parentNode !== holder.current) holder.current?.append(element);
    lostFocus.get(element)?.focus({ preventScroll: true });
    return () => {
      const focused = focusedNear(element);
      if (!element.contains(focused)) return;
      lostFocus.set(element, focused as HTMLElement);
      queueMicrotask(() => lostFocus.delete(element));
    };
  }, []);
  const Holder = inline ? 'span' : 'div';
  return <Holder ref={holder} className="rg-stock" />;
}

/** Within a component that replaces a piece: the stock piece, or one of its parts. It streams without React. */
export function Stock({ name }: { name?: StockName }) {
  const stock = useContext(StockContext);
  if (!stock) throw new Error('Runglass: <Stock> belongs in a component of the `components` or `toolCards` prop.');
  return <Adopted key={name} get={() => stock(name)} />;
}
