// Keeps a row of views in step with a row of immutable items, touching only those that changed.

export interface View<Value> {
  readonly element: HTMLElement;
  update(value: Value): void;
  dispose?(): void;
}

/** Gives the parent of the item at an index, and its index in that parent. */
export type Placement = (index: number) => [parent: Element, index: number];

export interface List<Item> {
  readonly views: readonly View<Item>[];
  update(items: readonly Item[]): void;
  dispose(): void;
}

export function createList<Item extends { readonly key: unknown }>(
  parent: Element | Placement,
  create: (item: Item) => View<Item>,
): List<Item> {
  const views: View<Item>[] = [];
  let shown: readonly Item[] = [];

  function rearrange(items: readonly Item[], from: number): void {
    const wanted = new Set(items.slice(from).map((item) => item.key));
    const kept = new Map<unknown, View<Item>>();
    const drawn = new Set(shown.slice(from));
    views.splice(from).forEach((view, offset) => {
      const { key } = shown[from + offset] as Item;
      if (wanted.has(key)) kept.set(key, view);
      else {
        view.dispose?.();
        view.element.remove();
      }
    });
    for (const item of items.slice(from)) {
      const view = kept.get(item.key) ?? create(item);
      const [holder, index] = typeof parent === 'function' ? parent(views.length) : [parent, views.length];
      views.push(view);
      if (!drawn.has(item)) view.update(item);
      // Moving a node would drop the selection and focus inside it.
      const occupant = holder.children[index] ?? null;
      if (occupant !== view.element) holder.insertBefore(view.element, occupant);
    }
  }

  function update(items: readonly Item[]): void {
    if (items === shown) return;
    let index = 0;
    for (; index < items.length; index++) {
      const item = items[index] as Item;
      if (item === shown[index]) continue;
      if (item.key !== shown[index]?.key) break;
      views[index]?.update(item);
    }
    if (index < items.length || index < shown.length) rearrange(items, index);
    shown = items;
  }

  return { views, update, dispose: () => update([]) };
}
