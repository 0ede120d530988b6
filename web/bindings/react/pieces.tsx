// Turns the components that a page gives into the slots and pieces of a DOM view.
import type { ComponentType, ReactNode } from 'react';
import type { Row, RowControls } from '../../features/threads/row-view.ts';
import type { Message, Run, Snapshot, TextPart, ToolPart } from '../../session/snapshot.ts';
import type { UserAction } from '../../session/types.ts';
import type { Slot } from '../../views/dom/base/slot.ts';
import type { Welcome } from '../../views/dom/chat/context.ts';
import type { PieceContext, StepGroup } from '../../views/dom/thread/pieces.ts';
import { shallowEqual } from './hooks.ts';
import type { MarkdownComponents } from './markdown-components.tsx';
import { type ComponentTables, PlainCard, type PortalSet } from './portals.tsx';
import { Stock } from './stock.tsx';

export interface PieceProps {
  /** The stock piece. Render it to wrap that, or leave it out to replace it. */
  children: ReactNode;
  dispatch(action: UserAction): void;
}

type Replacement<Props = unknown> = ComponentType<PieceProps & Props> | false;

export type ToolCard = Replacement<{ part: ToolPart }>;

/** False shows nothing in a piece's place. */
export interface Components<Metadata = unknown> extends MarkdownComponents {
  Message?: Replacement<{ message: Message<Metadata> }>;
  Avatar?: Replacement<{ message: Message<Metadata> }>;
  Actions?: Replacement<{ message: Message<Metadata>; edit?(): void }>;
  Bubble?: Replacement<{ part: TextPart }>;
  Reasoning?: Replacement<{ part: TextPart }>;
  Steps?: Replacement<{ steps: StepGroup }>;
  /** For each call that has no card in `toolCards`. */
  Tool?: ToolCard;
  Approval?: Replacement<{ part: ToolPart }>;
  Status?: Replacement<Pick<Snapshot, 'run' | 'connection'>>;
  Welcome?: Replacement<Welcome>;
  Suggestions?: Replacement<{ suggestions: readonly string[] }>;
  Queue?: Replacement<Pick<Snapshot, 'queue'>>;
  Composer?: Replacement<{ run: Run }>;
  Attach?: Replacement<{ run: Run }>;
  Files?: Replacement<{ run: Run }>;
  Send?: Replacement<{ run: Run }>;
}

export interface ListComponents {
  Row?: ComponentType<{ children: ReactNode; thread: Row } & RowControls>;
}

/** The prop that a value goes in, and its field that changes on every frame of a stream. */
type Whole = [prop: string, growing?: string];

const asMessage: Whole = ['message', 'parts'];
const asCall: Whole = ['part', 'input'];
const asRun = ({ run }: Snapshot) => ({ run });

const propsByName: Record<string, Whole | ((value: never) => object)> = {
  Message: asMessage,
  Avatar: asMessage,
  Actions: asMessage,
  Steps: ['steps', 'parts'],
  Reasoning: ['part', 'text'],
  Tool: asCall,
  Suggestions: ['suggestions'],
  Row: ['thread'],
  Welcome: (welcome: Welcome) => welcome,
  Status: ({ run, connection }: Snapshot) => ({ run, connection }),
  Queue: ({ queue }: Snapshot) => ({ queue }),
  Composer: asRun,
  Attach: asRun,
  Files: asRun,
  Send: asRun,
};

/**
 * Gives the props for each value, or nothing if the component need not render again. A field that grows counts only
 * once the component has read it, so one that leaves the text to the stock piece costs a stream nothing.
 */
function propsFeed(shape: (typeof propsByName)[string]): (value: unknown) => object | undefined {
  let latest: Record<string, unknown>;
  let shown: object | undefined;
  let isRead = false;
  const [prop = '', growing] = typeof shape === 'function' ? [] : shape;
  return (value) => {
    const before = latest;
    latest = value as typeof latest;
    const plain = typeof shape === 'function' ? shape(value as never) : { [prop]: value };
    const facts = growing ? { ...latest, [growing]: undefined } : plain;
    const hasGrown = growing && isRead && before?.[growing] !== latest[growing];
    if (shown && !hasGrown && shallowEqual(shown, facts)) return;
    shown = facts;
    if (!growing) return plain;
    const get = () => {
      isRead = true;
      return latest[growing];
    };
    return { [prop]: Object.defineProperty({ ...latest }, growing, { get }) };
  };
}

function slotFor(portals: PortalSet, table: string, name: string): Slot<unknown, PieceContext> {
  const shape = (table === 'components' ? propsByName[name] : table === 'toolCards' && asCall) || ['part'];
  return (host, { stock, ...context }) => {
    // A plain slot's context may be the view's own, which is none of a component's business.
    const given =
      table === 'components' || table === 'toolCards'
        ? { ...context, children: <Stock /> }
        : { dispatch: context.dispatch, showPlain: context.showPlain };
    const propsFor = propsFeed(shape);
    let portal: ReturnType<PortalSet['open']> | undefined;
    return {
      update(value) {
        const props = propsFor(value);
        if (!props) return;
        const all = { ...given, ...props };
        if (portal) portal.render(all);
        else
          portal = portals.open(
            { host, table, name, stock, fallback: <PlainCard showPlain={context.showPlain} /> },
            all,
          );
      },
      dispose: () => portal?.close(),
    };
  };
}

const isPiece = (name: string) => /^[A-Z]/.test(name);

/** The view options that put these components in their places. */
export function slotsFor(portals: PortalSet, { components, ...tables }: ComponentTables) {
  const slots = (table: string, given: ComponentTables[string]) =>
    Object.entries(given ?? {})
      .filter(([, component]) => component !== undefined)
      .map(([name, component]) => [name, component ? slotFor(portals, table, name) : false] as const);
  const pieces = slots('components', components)
    .filter(([name]) => isPiece(name))
    .map(([name, slot]) => [name.charAt(0).toLowerCase() + name.slice(1), slot]);
  const byName = Object.entries(tables).map(([table, given]) => [table, Object.fromEntries(slots(table, given))]);
  return { ...Object.fromEntries(byName), pieces: Object.fromEntries(pieces) };
}
