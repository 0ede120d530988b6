// A long list is read at its end. So only that is drawn at first, and the items above it follow, a few in each task.
import type { View } from './list.ts';

const SLICE_MS = 8;

export interface Backlog {
  /** The same view, whose first drawing waits its turn. The one that was added last comes first. */
  add<Item>(view: View<Item>): View<Item>;
}

export function createBacklog(): Backlog {
  const waiting: (() => void)[] = [];

  function drawSome(): void {
    const end = performance.now() + SLICE_MS;
    try {
      while (waiting.length > 0 && performance.now() < end) waiting.pop()?.();
    } finally {
      if (waiting.length > 0) setTimeout(drawSome);
    }
  }

  return {
    add<Item>(view: View<Item>): View<Item> {
      let held: { item?: Item } | undefined = {};
      function draw(): void {
        const item = held?.item;
        held = undefined;
        if (item) view.update(item);
      }
      if (waiting.push(draw) === 1) setTimeout(drawSome);
      return {
        element: view.element,
        update: (item) => (held ? void Object.assign(held, { item }) : view.update(item)),
        dispose() {
          held = undefined;
          view.dispose?.();
        },
      };
    },
  };
}
