// A piece of the chat that the page may replace with its own, or wrap.
import { el } from './elements.ts';
import type { View } from './list.ts';
import { report, type Slot, type SlotContext, type SlotView } from './slot.ts';

export interface PieceContext extends SlotContext {
  /** The stock piece, to put anywhere in your own. It is made when first asked for, and keeps itself up to date. */
  stock(): HTMLElement;
}

/** A slot that takes a stock piece's place. `Controls` are the stock piece's behaviours. */
export type Piece<Value, Controls = unknown> = Slot<Value, PieceContext & Controls>;

/**
 * The page's own piece if it has one, and otherwise the stock one. A piece that throws is reported, and the stock one
 * takes its place for good, so that the user can always go on.
 */
export function piece<Value, Controls extends object>(
  own: Piece<Value, Controls> | undefined,
  { dispatch }: SlotContext,
  makeStock: () => View<Value>,
  controls?: Controls,
): View<Value> {
  if (!own) return makeStock();
  const element = el('div', 'slot piece');
  let latest: Value;
  let stockView: View<Value> | undefined;
  let view: SlotView<Value> | undefined;

  function stock(): HTMLElement {
    if (!stockView) {
      stockView = makeStock();
      stockView.update(latest);
    }
    return stockView.element;
  }

  return {
    element,
    update(value) {
      latest = value;
      stockView?.update(value);
      try {
        view ??= own(element, { ...(controls as Controls), dispatch, stock });
        view.update?.(value);
      } catch (error) {
        view?.dispose?.();
        view = {};
        element.replaceChildren(stock());
        report(error);
      }
    },
    dispose() {
      view?.dispose?.();
      stockView?.dispose?.();
    },
  };
}
