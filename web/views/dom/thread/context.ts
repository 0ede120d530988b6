// What every part of a mounted view shares.

import { nextFrame } from '../../../session/frame.ts';
import type { ContextItem } from '../../../session/options.ts';
import type { DataPart, Message, Part, Snapshot, ToolPart } from '../../../session/snapshot.ts';
import type { Session, SnapshotSource, UserAction } from '../../../session/types.ts';
import type { MarkdownViewOptions } from '../../markdown/view-options.ts';
import { focusedNear } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import type { Slot, SlotContext } from '../base/slot.ts';
import { withTurnFields } from '../base/turn-fields.ts';
import type { DraftStorage } from '../chat/draft-storage.ts';
import { type KeptEdits, keptEdits } from './kept-edits.ts';
import type { Piece, Pieces } from './pieces.ts';
import { type ThreadStrings, threadStrings } from './strings.ts';

/** Follows one answer, and has a say in how its parts are drawn. Its element goes below them. */
export interface AnswerView extends View<Message> {
  /** Goes above the parts. */
  readonly header: HTMLElement;
  /** `usual` makes the part's own view, for a text with other Markdown options if given. */
  part(part: Part, usual: (markdown?: MarkdownViewOptions) => View<Part>): View<Part>;
}

export interface PartContext extends SlotContext {
  readonly strings: ThreadStrings;
}

export interface ThreadPlugin {
  /** Only the first plugin that has one is asked. */
  answer?(context: Context): AnswerView;
  /** Below a message's parts. */
  messageFooter?: Slot<Message>;
  /** In the row of buttons of a message that has ended. */
  messageActions?: Slot<Message>;
  /** As the options of these names, which come first. */
  toolCards?: ThreadOptions['toolCards'];
  data?: ThreadOptions['data'];
  /** Beside the thread, as a child of the view's root. */
  aside?: Slot<Snapshot, Context>;
  /** What to add to a message that is being sent from this view. */
  addToMessage?(snapshot: Snapshot): readonly ContextItem[];
}

export interface ThreadOptions {
  /** By tool name: shown below the call's card. */
  tools?: Record<string, Slot<ToolPart>>;
  /** By tool name: shown in the approval card, above the arguments. */
  approvals?: Record<string, Slot<ToolPart>>;
  /** By name: takes the place of a data part's plain card. */
  data?: Record<string, Slot<DataPart, PartContext>>;
  /** Takes the place of the shared state's plain card. False shows none. */
  state?: Slot<unknown, PartContext> | false;
  /** Each takes the place of a stock piece. */
  pieces?: Pieces;
  /** By tool name: takes the place of the call's card. False hides it, for as long as it needs nothing of the reader. */
  toolCards?: Record<string, Piece<ToolPart>>;
  /** False gives every step a row of its own. */
  foldSteps?: boolean;
  /** Shows each answer's tokens and cost. */
  usage?: boolean;
  /** Where unsent text is kept, by thread id: `sessionStorage` by default, or nowhere. */
  drafts?: DraftStorage;
  plugins?: readonly ThreadPlugin[];
  strings?: Partial<ThreadStrings> & { markdown?: MarkdownViewOptions['strings'] };
  markdown?: MarkdownViewOptions;
  /** A long thread shows its last messages at once, and the earlier ones are drawn in the moments after. */
  endFirst?: boolean;
  /** Gets the user's actions in place of the session. A reducer's view offers none without it. */
  onAction?(action: UserAction): void;
}

export interface Context extends SlotContext {
  readonly options: ThreadOptions;
  readonly strings: ThreadStrings;
  readonly interactive: boolean;
  readonly root: HTMLElement;
  readonly edits: KeptEdits;
  getSnapshot(): Snapshot;
  /** Gives the focus to the editor that sent an edit last. */
  returnToEditor?(): void;
  /** Moves the focus somewhere sensible when the control that had it is going away. */
  refocus(): void;
  /** The branch picker's button that was pressed last, so that the next message's picker can take the focus. */
  branchFocus?: { messageId: string; step: number };
}

export interface Mounted {
  /** Removes the view. The session goes on. */
  dispose(): void;
}

type OwnViews = Pick<ThreadOptions, 'toolCards' | 'data'>;

const merged = new WeakMap<ThreadOptions, OwnViews>();

/** The page's cards and data views, with those of its plugins. */
export function ownViews(options: ThreadOptions): OwnViews {
  const table = (name: 'toolCards' | 'data') =>
    Object.assign({}, ...[...(options.plugins ?? []), options].map((source) => source[name]));
  const views = merged.get(options) ?? { toolCards: table('toolCards'), data: table('data') };
  merged.set(options, views);
  return views;
}

const canHoldFocus = (element: Element) => element.getClientRects().length > 0 && !element.matches(':disabled');

export function createContext(store: SnapshotSource, options: ThreadOptions, root: HTMLElement): Context {
  const act =
    options.onAction ?? ('send' in store ? (action: UserAction) => (store as Session).dispatch(action) : undefined);
  const { markdown } = options;
  root.tabIndex = -1;
  const context: Context = {
    options: { ...options, markdown: { ...markdown, strings: { ...options.strings?.markdown, ...markdown?.strings } } },
    strings: { ...threadStrings, ...options.strings },
    interactive: Boolean(act),
    root,
    edits: keptEdits(store.getSnapshot().threadId, options.drafts),
    getSnapshot: () => store.getSnapshot(),
    refocus: () => root.focus({ preventScroll: true }),
    dispatch(action) {
      const focused = focusedNear(root);
      const addedContext =
        action.type === 'send' &&
        options.plugins?.flatMap((plugin) => plugin.addToMessage?.(store.getSnapshot()) ?? []);
      act?.(withTurnFields(store, addedContext && addedContext.length > 0 ? { ...action, addedContext } : action));
      if (!focused || !root.contains(focused)) return;
      // Runs after the store's own frame callback, which has drawn the action's result.
      nextFrame(() => {
        const movedOn = focusedNear(root) !== focused && root.contains(focusedNear(root));
        if (!movedOn && !canHoldFocus(focused)) context.refocus();
      });
    },
  };
  return context;
}

/** Appends the view to `parent`, and draws it whenever the store has news. */
export function mount<Value = Snapshot>(
  parent: ParentNode,
  store: Pick<SnapshotSource, 'subscribe'> & { getSnapshot(): Value },
  view: View<Value>,
): Mounted {
  const draw = () => view.update(store.getSnapshot());
  draw();
  parent.append(view.element);
  const unsubscribe = store.subscribe(draw);
  return {
    dispose() {
      unsubscribe();
      view.dispose?.();
      view.element.remove();
    },
  };
}
