import type { Observable } from '../../features/trust/observable.ts';
import { el, focusedNear } from '../../views/dom/base/elements.ts';
import type { View } from '../../views/dom/base/list.ts';
import { type Mounted, mount } from '../../views/dom/thread/context.ts';
import { type ConsoleStrings, consoleStrings } from './strings.ts';
import type { OperatorConsole, WatchedRun } from './types.ts';
import { inboxView } from './views/approvals.ts';
import { boardView } from './views/board.ts';
import { evidenceView } from './views/evidence.ts';
import { latencyView } from './views/latency.ts';
import { recoveryView, statusView } from './views/status.ts';
import { timelineView } from './views/timeline.ts';

export interface ConsoleViewOptions {
  strings?: Partial<ConsoleStrings>;
}

export type Mount<Source> = (parent: ParentNode, source: Source, options?: ConsoleViewOptions) => Mounted;

const stringsFor = (options?: ConsoleViewOptions) => ({ ...consoleStrings, ...options?.strings });

function mountView<Value>(parent: ParentNode, source: Observable<Value>, view: View<Value>): Mounted {
  const element = el('div', 'root op', view.element);
  element.tabIndex = -1;
  // A button that goes away once pressed would drop the focus to the top of the page.
  let pressed: Element | null = null;
  element.onclick = () => (pressed = focusedNear(element));
  function update(value: Value): void {
    view.update(value);
    if (!pressed || pressed.isConnected) return;
    if (focusedNear(element) === document.body) element.focus({ preventScroll: true });
    pressed = null;
  }
  return mount(parent, source, { element, update, dispose: view.dispose });
}

function mounter<Value, Source extends Observable<Value>>(
  make: (source: Source, strings: ConsoleStrings) => View<Value>,
): Mount<Source> {
  return (parent, source, options) => mountView(parent, source, make(source, stringsFor(options)));
}

export function mountConsole(
  parent: ParentNode,
  runs: OperatorConsole,
  options?: ConsoleViewOptions,
): Mounted & {
  /** Picks a run, as a click on it in the list does. */
  show(run: WatchedRun): void;
} {
  const board = boardView(runs, stringsFor(options));
  return { ...mountView(parent, runs, board), show: board.show };
}

export const mountInbox = /* @__PURE__ */ mounter(inboxView);
export const mountStatus = /* @__PURE__ */ mounter(statusView);
export const mountTimeline = /* @__PURE__ */ mounter(timelineView);
export const mountLatency = /* @__PURE__ */ mounter(latencyView);
export const mountRecovery = /* @__PURE__ */ mounter(recoveryView);
export const mountEvidence = /* @__PURE__ */ mounter(evidenceView);
