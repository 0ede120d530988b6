import type { Message, Snapshot } from '../../../session/snapshot.ts';
import type { SnapshotSource } from '../../../session/types.ts';
import { createBacklog } from '../base/backlog.ts';
import { dropEmptyBatches, inSpans } from '../base/batches.ts';
import { el, whenChanged, withAttributes } from '../base/elements.ts';
import { createList, type Placement, type View } from '../base/list.ts';
import { slotViews } from '../base/slot.ts';
import { type Context, createContext, type Mounted, mount, type ThreadOptions } from './context.ts';
import { stateView } from './data.ts';
import { messageView } from './message.ts';
import { pieceView } from './pieces.ts';
import { promptsView } from './prompts.ts';
import { runStatusView } from './run-status.ts';
import { unansweredMarker } from './unanswered.ts';

/** With `endFirst`, a thread that opens with more messages than this has only its last ones drawn at once. */
const DRAWN_WHOLE_MAX = 256;
const DRAWN_FIRST = 64;

export interface ThreadView extends View<Snapshot> {
  messageAt(index: number): HTMLElement;
}

/** Draws the messages and the run's status into `element`. */
export function threadView(element: HTMLElement, context: Context): ThreadView {
  const holder = el('div', 'messages');
  let place: Placement;
  const backlog = createBacklog();
  let toPutOff = 0;
  const messages = createList(
    (index) => place(index),
    (message: Message) => (toPutOff-- > 0 ? backlog.add(messageView(message, context)) : messageView(message, context)),
  );
  const state = stateView(context);
  const status = pieceView(context.options.pieces?.status, context, { whole: () => runStatusView(context) });
  element.append(holder, state.element, status.element);
  const asides = slotViews(context.options.plugins?.map((plugin) => plugin.aside) ?? [], context);
  // The root has yet to get its other children, which come before these.
  const placeAsides = whenChanged(() => context.root.append(...asides.elements));

  const drawState = whenChanged(state.update);
  const trim = whenChanged((_count: number) => dropEmptyBatches(holder));
  // CSS hides the buttons of actions that are not allowed now, so old messages need not be redrawn one by one.
  const drawRun = whenChanged((run: Snapshot['run']) =>
    withAttributes(element, { 'data-run': run.status, 'data-allowed': run.allowed.join(' ') }),
  );
  const messageAt = (index: number) => (messages.views[index] as View<Message>).element;
  const markUnanswered = unansweredMarker(messageAt, context.strings.unanswered);
  return {
    element,
    messageAt,
    update(snapshot) {
      if (messages.views.length === 0) {
        const count = snapshot.messages.length;
        place = inSpans(holder, count);
        toPutOff = context.options.endFirst && count > DRAWN_WHOLE_MAX ? count - DRAWN_FIRST : 0;
      }
      messages.update(snapshot.messages);
      trim(snapshot.messages.length);
      markUnanswered(snapshot.messages);
      drawState(snapshot.state);
      drawRun(snapshot.run);
      status.update(snapshot);
      placeAsides();
      asides.update(snapshot);
    },
    dispose() {
      messages.dispose();
      state.dispose?.();
      asides.dispose();
      status.dispose?.();
    },
  };
}

/** Shows the messages, the run's status and whatever waits for the user. Scrolling is left to the page. */
export function mountThread(parent: ParentNode, store: SnapshotSource, options: ThreadOptions = {}): Mounted {
  const element = el('div', 'root thread');
  const context = createContext(store, options, element);
  const thread = threadView(element, context);
  const prompts = promptsView(context);
  element.append(prompts.element);
  return mount(parent, store, {
    element,
    update(snapshot) {
      thread.update(snapshot);
      prompts.update(snapshot);
    },
    dispose() {
      thread.dispose?.();
      prompts.dispose?.();
    },
  });
}
