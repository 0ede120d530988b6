// Lets React components fill the slots of a DOM view.
import {
  Component,
  type ComponentType,
  createContext,
  type JSXElementConstructor,
  memo,
  type ReactNode,
  useContext,
  useLayoutEffect,
} from 'react';
import { createPortal } from 'react-dom';
import type { SlotContext } from '../../views/dom/base/slot.ts';
import type { StockName } from '../../views/dom/thread/pieces.ts';
import { useSyncExternalStore } from './peer.ts';
import { type Signal, signal } from './signal.ts';
import { StockContext } from './stock.tsx';

export type SlotProps<Value> = { part: Value } & SlotContext;

/** By the prop that they were given in, then by name. */
export type ComponentTables = Record<
  string,
  Record<string, JSXElementConstructor<never> | false | undefined> | undefined
>;

/** Which components there are, and which of them hide their piece. */
export const namesIn = (table: ComponentTables[string]) =>
  Object.entries(table ?? {}).map(([name, component]) => [name, component && true]);

export interface Place {
  host: Element;
  table: string;
  name: string;
  /** Shows while the component throws. */
  fallback: ReactNode;
  stock?(name?: StockName): Element;
}

interface Filled extends Place {
  key: number;
  props: Signal<object>;
}

/** A new portal renders its own group again, and not the hundreds that a long thread has. */
const PORTALS_IN_GROUP = 32;

export function createPortals() {
  const groups = signal<readonly { key: number; members: Signal<readonly Filled[]> }[]>([]);
  let keys = 0;

  function open(place: Place, props: object) {
    const entry = { ...place, key: keys++, props: signal(props) };
    let group = groups.get().at(-1);
    if (!group || entry.key - group.key >= PORTALS_IN_GROUP) {
      group = { key: entry.key, members: signal<readonly Filled[]>([]) };
      groups.set([...groups.get().filter(({ members }) => members.get().length > 0), group]);
    }
    const { members } = group;
    members.set([...members.get(), entry]);
    return { render: entry.props.set, close: () => members.set(members.get().filter((other) => other !== entry)) };
  }

  return { groups, open };
}

export type PortalSet = ReturnType<typeof createPortals>;

/** Shows the plain card for as long as it is rendered. */
export function PlainCard({ showPlain }: Pick<SlotContext, 'showPlain'>) {
  useLayoutEffect(() => {
    showPlain?.(true);
    return () => showPlain?.(false);
  }, [showPlain]);
  return null;
}

/** A component that throws leaves the stock piece, and is tried again with the next value. */
class Boundary extends Component<{ value: unknown; fallback: ReactNode; children: ReactNode }> {
  override state = { failed: false, value: this.props.value };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  static getDerivedStateFromProps({ value }: { value: unknown }, state: { value: unknown }) {
    return value === state.value ? null : { failed: false, value };
  }

  override render() {
    return this.state.failed ? this.props.fallback : this.props.children;
  }
}

const useSignal = <Value,>({ subscribe, get }: Signal<Value>) => useSyncExternalStore(subscribe, get, get);

const Tables = /* @__PURE__ */ createContext<ComponentTables>({});

const Portal = /* @__PURE__ */ memo(function Portal({ entry }: { entry: Filled }) {
  const props = useSignal(entry.props);
  const Content = useContext(Tables)[entry.table]?.[entry.name] as ComponentType | undefined;
  if (!Content) return null;
  return createPortal(
    <StockContext.Provider value={entry.stock}>
      <Boundary value={props} fallback={entry.fallback}>
        <Content {...props} />
      </Boundary>
    </StockContext.Provider>,
    entry.host,
  );
});

const Group = /* @__PURE__ */ memo(function Group({ members }: { members: Signal<readonly Filled[]> }) {
  return useSignal(members).map((entry) => <Portal key={entry.key} entry={entry} />);
});

export function Portals({ portals, tables }: { portals: PortalSet; tables: ComponentTables }) {
  return (
    <Tables.Provider value={tables}>
      {useSignal(portals.groups).map(({ key, members }) => (
        <Group key={key} members={members} />
      ))}
    </Tables.Provider>
  );
}
