// The stock pieces one by one, for a page that composes its own chat.
import type { Message, Part, Snapshot, ToolPart } from '../../session/snapshot.ts';
import type { SnapshotSource } from '../../session/types.ts';
import { el, whenChanged, withAttributes } from '../../views/dom/base/elements.ts';
import type { View } from '../../views/dom/base/list.ts';
import { mountAnnouncer } from '../../views/dom/chat/announcer.ts';
import { type Context, createContext, mount } from '../../views/dom/thread/context.ts';
import { messageView } from '../../views/dom/thread/message.ts';
import { partsView } from '../../views/dom/thread/parts.ts';
import { promptsView } from '../../views/dom/thread/prompts.ts';
import { runStatusView } from '../../views/dom/thread/run-status.ts';
import { toolView } from '../../views/dom/thread/tool.ts';
import { isUnanswered } from '../../views/dom/thread/unanswered.ts';
import { Host, type ViewOptions } from './host.tsx';
import type { ChatProps, ThreadProps } from './views.tsx';

interface StockView<Value> extends View<Value> {
  /** Hears of the thread round the value when it has gained or lost a message, or shows another branch. */
  place?(messages: readonly Message[]): void;
}

/** The view shows `options.value`, or with none, the snapshot. */
function mounting<Value>(create: (value: Value, context: Context) => StockView<Value>) {
  return (parent: HTMLElement, store: SnapshotSource, options: ViewOptions) => {
    const element = el('div', 'root thread');
    const view = create(options.value as Value, createContext(store, options, element));
    element.append(view.element);
    const draw = whenChanged((value: unknown) => view.update(value as Value));
    // The styles hide the buttons of actions that are not allowed now.
    const drawRun = whenChanged((run: Snapshot['run']) =>
      withAttributes(element, { 'data-allowed': run.allowed.join(' ') }),
    );
    const place = whenChanged((_count: number, _lastKey?: number) => view.place?.(store.getSnapshot().messages));
    const mounted = mount(parent, store, {
      element,
      update(snapshot) {
        drawRun(snapshot.run);
        if (view.place) place(snapshot.messages.length, snapshot.messages.at(-1)?.key);
        if (options.value === undefined) draw(snapshot);
      },
      dispose: () => view.dispose?.(),
    });
    const update = ({ value }: ViewOptions) => void (value !== undefined && draw(value));
    update(options);
    return { ...mounted, update };
  };
}

function loneMessageView(message: Message, context: Context): StockView<Message> {
  const view = messageView(message, context);
  if (message.role !== 'user') return view;
  return {
    ...view,
    place(messages) {
      const index = messages.findIndex(({ key }) => key === message.key);
      const notice = isUnanswered(messages, index) ? context.strings.unanswered : undefined;
      withAttributes(view.element, { 'data-unanswered': notice });
    },
  };
}

const mountMessage = /* @__PURE__ */ mounting(loneMessageView);
const mountParts = /* @__PURE__ */ mounting<readonly Part[]>((_, context) => partsView(context, true));
const mountCall = /* @__PURE__ */ mounting<ToolPart>((_, context) => toolView(context));
const mountPrompts = /* @__PURE__ */ mounting<Snapshot>((_, context) => promptsView(context));
const mountStatus = /* @__PURE__ */ mounting<Snapshot>((_, context) => runStatusView(context));

/** One message, with its parts, its actions and its editor. */
export function MessageView({ session, message, ...props }: ThreadProps & { message: Message }) {
  return <Host key={message.key} {...{ ...props, value: message }} source={session} mount={mountMessage} />;
}

/** Some or all of an answer's parts, with steps folded as in the stock chat. */
export function PartsView({ session, parts, ...props }: ThreadProps & { parts: readonly Part[] }) {
  return <Host {...{ ...props, value: parts }} source={session} mount={mountParts} />;
}

export function ToolView({ session, part, ...props }: ThreadProps & { part: ToolPart }) {
  return <Host key={part.key} {...{ ...props, value: part }} source={session} mount={mountCall} />;
}

/** The open approvals, and the question before something could happen twice. */
export function Prompts({ session, ...props }: ThreadProps) {
  return <Host {...props} source={session} mount={mountPrompts} />;
}

/** What the run is doing or why it failed, with Retry and Continue. */
export function RunStatus({ session, ...props }: ThreadProps) {
  return <Host {...props} source={session} mount={mountStatus} />;
}

/** Tells a screen reader what `<Chat>` would. It shows nothing. */
export function Announcer({ session, strings }: Pick<ChatProps, 'session' | 'strings'>) {
  return <Host {...{ strings }} source={session} mount={mountAnnouncer} />;
}
