// Lets React components fill the slots of a DOM view.
import { Component, type ComponentType, type JSXElementConstructor, type ReactNode, useLayoutEffect } from 'react';
import { createPortal } from 'react-dom';
import type { Slot, SlotContext } from '../../views/dom/base/slot.ts';
import { useSyncExternalStore } from './peer.ts';

/** A value that React can subscribe to. */
function signal<Value>(value: Value) {
  const listeners = new Set<() => void>();
  return {
    get: () => value,
    set(next: Value) {
      value = next;
      for (const listener of listeners) listener();
    },
    subscribe(listener: () => void) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}

type Signal<Value> = ReturnType<typeof signal<Value>>;

export type SlotProps<Value> = { part: Value } & SlotContext;

/** By the option that a slot belongs to, then by name. */
export type SlotComponents = Record<string, Record<string, JSXElementConstructor<never>> | undefined>;

interface Filled {
  key: number;
  host: HTMLElement;
  kind: string;
  name: string;
  context: SlotContext;
  part: Signal<unknown>;
}

export function createPortals() {
  const filled = new Set<Filled>();
  const version = signal(0);
  let keys = 0;

  function slot(kind: string, name: string): Slot<unknown> {
    return (host, context) => {
      const entry = { key: keys++, host, kind, name, context, part: signal<unknown>(undefined) };
      return {
        update(part) {
          entry.part.set(part);
          if (filled.has(entry)) return;
          filled.add(entry);
          version.set(version.get() + 1);
        },
        dispose() {
          filled.delete(entry);
          version.set(version.get() + 1);
        },
      };
    };
  }

  /** The view options that put these components in their slots. */
  function slotsFor(components: SlotComponents) {
    const table = (kind: string) => Object.keys(components[kind] ?? {}).map((name) => [name, slot(kind, name)]);
    return Object.fromEntries(Object.keys(components).map((kind) => [kind, Object.fromEntries(table(kind))]));
  }

  return { filled, version, slotsFor };
}

/** Shows the plain card for as long as it is rendered. */
export function PlainCard({ showPlain }: Pick<SlotContext, 'showPlain'>) {
  useLayoutEffect(() => {
    showPlain?.(true);
    return () => showPlain?.(false);
  }, [showPlain]);
  return null;
}

/** A component that throws leaves the plain card, and is tried again with the next value. */
class Boundary extends Component<{ part: unknown; fallback: ReactNode; children: ReactNode }> {
  override state = { failed: false, part: this.props.part };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  static getDerivedStateFromProps({ part }: { part: unknown }, state: { part: unknown }) {
    return part === state.part ? null : { failed: false, part };
  }

  override render() {
    return this.state.failed ? this.props.fallback : this.props.children;
  }
}

function Portal({ entry, component }: { entry: Filled; component: JSXElementConstructor<never> }) {
  const part = useSyncExternalStore(entry.part.subscribe, entry.part.get);
  const Content = component as ComponentType<SlotProps<unknown>>;
  const { dispatch, showPlain } = entry.context;
  return createPortal(
    <Boundary part={part} fallback={<PlainCard showPlain={showPlain} />}>
      <Content part={part} dispatch={dispatch} showPlain={showPlain} />
    </Boundary>,
    entry.host,
  );
}

export function Portals({
  portals,
  components,
}: {
  portals: ReturnType<typeof createPortals>;
  components: SlotComponents;
}) {
  useSyncExternalStore(portals.version.subscribe, portals.version.get, portals.version.get);
  return Array.from(portals.filled, (entry) => {
    const component = components[entry.kind]?.[entry.name];
    return component && <Portal key={entry.key} entry={entry} component={component} />;
  });
}
