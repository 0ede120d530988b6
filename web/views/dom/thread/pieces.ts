// Lets a page replace one piece of the chat while the rest keeps working.
import type { Message, Part, Snapshot, TextPart, ToolPart } from '../../../session/snapshot.ts';
import { el } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { type Slot, type SlotContext, slotView } from '../base/slot.ts';
import type { ThreadStrings } from './strings.ts';

/** Consecutive steps that are shown as one line. */
export interface StepGroup {
  readonly key: number;
  readonly parts: readonly Part[];
  /** The stock line: what the agent is doing now, or what it did. */
  readonly label: string;
  readonly working: boolean;
  readonly calls: number;
  /** Absent while it works, and for history that came without times. */
  readonly durationMs?: number;
}

/**
 * `whole` is the stock piece. `content` is a message's parts, a group's steps, a call's input and output, or an
 * approval's arguments. A message has `avatar` and `actions` too.
 */
export type StockName = 'whole' | 'content' | 'avatar' | 'actions' | ComposerPart;

type ComposerPart = 'input' | 'attach' | 'files' | 'tools' | 'send';

export interface PieceContext extends SlotContext {
  readonly strings: ThreadStrings;
  /** A stock element to place anywhere. It is made when first asked for, and kept up to date from then on. */
  stock(name?: StockName): HTMLElement;
  /** In the actions of a user's message: opens its editor. */
  edit?(): void;
}

/** False shows nothing. */
export type Piece<Value> = Slot<Value, PieceContext> | false;

export interface Pieces {
  message?: Piece<Message>;
  /** Above an answer. */
  avatar?: Piece<Message>;
  /** The row below a message that has ended. */
  actions?: Piece<Message>;
  /** The card of each call that has none in `toolCards`. */
  tool?: Piece<ToolPart>;
  steps?: Piece<StepGroup>;
  approval?: Piece<ToolPart>;
  /** The text of a user's message. */
  bubble?: Piece<TextPart>;
  reasoning?: Piece<TextPart>;
  /** The line below the messages. */
  status?: Piece<Snapshot>;
}

type Stocks<Value> = { whole(): View<Value> } & { [Name in StockName]?: () => View<Value> };

export const emptyView = (): View<unknown> => ({
  element: Object.assign(el('div'), { hidden: true }),
  update() {},
});

/** The page's piece if it has one, and else the stock piece, which also stands in while the page's one fails. */
export function pieceView<Value>(
  piece: Piece<Value> | undefined,
  { dispatch, strings, edit }: Pick<PieceContext, 'dispatch' | 'strings' | 'edit'>,
  stocks: Stocks<Value>,
): View<Value> {
  if (piece === undefined) return stocks.whole();
  if (piece === false) return emptyView();
  const made = new Map<string, View<Value>>();
  let value: Value;

  function make(name: string, create?: () => View<Value>): HTMLElement {
    let view = made.get(name);
    if (!view) {
      if (!create) throw new TypeError(`Runglass: this piece has no stock "${name}".`);
      view = create();
      made.set(name, view);
      view.update(value);
    }
    return view.element;
  }

  function showPlain(shown: boolean): void {
    if (shown) element.append(make('plain', stocks.whole));
    else {
      made.get('plain')?.dispose?.();
      made.get('plain')?.element.remove();
      made.delete('plain');
    }
  }

  const stock = (name: StockName = 'whole') => make(name, stocks[name]);
  const own = slotView(piece, { dispatch, strings, edit, showPlain, stock });
  const element = el('div', 'piece', own.element);
  return {
    element,
    update(next) {
      value = next;
      for (const view of made.values()) view.update(value);
      own.update(value);
    },
    dispose() {
      own.dispose?.();
      for (const view of made.values()) view.dispose?.();
    },
  };
}
