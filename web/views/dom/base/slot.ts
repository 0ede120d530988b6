// A place in a view that the page fills, with the DOM or with a framework's portal.
import type { UserAction } from '../../../session/types.ts';
import { el } from './elements.ts';
import type { View } from './list.ts';

export interface SlotContext {
  dispatch(action: UserAction): void;
  /** For a tool or a data part: brings back the plain card, while the slot cannot show its value. */
  showPlain?(shown: boolean): void;
}

export interface SlotView<Value> {
  /** Called with the first value, and with each new one. */
  update?(value: Value): void;
  dispose?(): void;
}

export type Slot<Value, Context = SlotContext> = (host: HTMLElement, context: Context) => SlotView<Value>;

export const report = (error: unknown): void => (globalThis.reportError ?? console.error)(error);

/** A slot that throws is reported and emptied, and the view round it goes on. It starts over with the next value. */
export function slotView<Value, Context>(slot: Slot<Value, Context>, context: Context): View<Value> {
  const { showPlain } = context as SlotContext;
  const element = el('div', 'slot');
  let view: SlotView<Value> | undefined;
  return {
    element,
    update(value) {
      try {
        if (!view) showPlain?.(false);
        view ??= slot(element, context);
        view.update?.(value);
      } catch (error) {
        view?.dispose?.();
        view = undefined;
        element.replaceChildren();
        showPlain?.(true);
        report(error);
      }
    },
    dispose: () => view?.dispose?.(),
  };
}

/** Several slots that share a value and a place. */
export function slotViews<Value, Context>(slots: (Slot<Value, Context> | undefined)[], context: Context) {
  const views = slots.flatMap((slot) => (slot ? slotView(slot, context) : []));
  return {
    elements: views.map((view) => view.element),
    update(value: Value) {
      for (const view of views) view.update(value);
    },
    dispose() {
      for (const view of views) view.dispose?.();
    },
  };
}

/** A model chooses the name, so `constructor` must not find anything. */
export function named<Value>(table: Record<string, Value> | undefined, name: string): Value | undefined {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}
