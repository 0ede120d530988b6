import type { SnapshotSource } from '../../../session/types.ts';
import { button, el, whenChanged, withAttributes, withIcon } from '../base/elements.ts';
import { isTouchScreen } from '../base/text-entry.ts';
import { type Mounted, mount } from '../thread/context.ts';
import { promptsView } from '../thread/prompts.ts';
import { threadView } from '../thread/thread.ts';
import { announcerView } from './announcer.ts';
import { composerView } from './composer.ts';
import { type ChatContext, type ChatOptions, type Composer, createChatContext } from './context.ts';
import { leaveFocus, takeFocus } from './focus-handover.ts';
import { distanceToEnd, followText } from './follow.ts';
import { welcomeView } from './welcome.ts';

/** Any nearer to the end, "Jump to latest" would lie over the buttons of an approval. */
const JUMP_PIXELS_MIN = 120;
/** Over a lower conversation, the button would stick out of the chat. */
const JUMP_ROOM_PIXELS = 56;

export interface MountedChat extends Mounted {
  readonly composer: Composer;
  /** Takes `suggestions`, `welcome` and the plugins' settings from these options, and leaves the rest as it is. */
  update(options: ChatOptions): void;
}

function withComposer(
  mounted: Mounted,
  store: SnapshotSource,
  context: ChatContext,
  composer: ReturnType<typeof composerView>,
  welcome?: { refresh(): void },
): MountedChat {
  takeFocus(store, composer.element);
  return {
    composer: composer.controls,
    update(options) {
      context.latest = options;
      composer.refresh();
      welcome?.refresh();
    },
    dispose() {
      leaveFocus(store, composer.element);
      mounted.dispose();
    },
  };
}

/** The whole chat. It fills its parent's height and scrolls inside it. */
export function mountChat(parent: ParentNode, store: SnapshotSource, options: ChatOptions = {}): MountedChat {
  const element = el('div', 'root chat');
  const context = createChatContext(store, options, element);

  const welcome = welcomeView(context);
  const thread = threadView(el('div', 'thread'), context);
  const prompts = promptsView(context);
  const content = el('div', 'column', welcome.element, thread.element, prompts.element);
  const scroller = el('div', 'scroller', content);
  withAttributes(scroller, { tabindex: 0, role: 'region', 'aria-label': context.strings.conversation });

  const jump = button('button jump', context.strings.jumpToLatest, () => {
    follower.jump();
    context.refocus();
  });
  withIcon('down', jump).hidden = true;
  const drawJump = whenChanged((isNeeded: boolean) => {
    jump.hidden = !isNeeded;
  });
  const follower = followText(scroller, content, store, (following) =>
    drawJump(!following && distanceToEnd(scroller) > JUMP_PIXELS_MIN && scroller.clientHeight >= JUMP_ROOM_PIXELS),
  );
  context.onSend = follower.jump;

  const composer = composerView(store, context, element);
  const announcer = announcerView(context, thread);
  const dock = el('div', 'dock', jump, context.interactive && composer.element);
  element.append(scroller, dock, announcer.element);

  // On a touch screen, the composer's focus would bring up a keyboard that nobody asked for.
  context.refocus = () => (isTouchScreen() ? scroller : composer.controls).focus();
  const views = [welcome, thread, prompts, composer, announcer];
  const mounted = mount(parent, store, {
    element,
    update(snapshot) {
      for (const view of views) view.update(snapshot);
    },
    dispose() {
      for (const view of [...views, follower]) view.dispose?.();
    },
  });
  return withComposer(mounted, store, context, composer, welcome);
}

/** The composer alone, with its queue, suggestions and attachments, for a page that lays the chat out itself. */
export function mountComposer(parent: ParentNode, store: SnapshotSource, options: ChatOptions = {}): MountedChat {
  const element = el('div', 'root');
  const context = createChatContext(store, options, element);
  const composer = composerView(store, context, element);
  context.refocus = composer.controls.focus;
  element.append(composer.element);
  return withComposer(mount(parent, store, { ...composer, element }), store, context, composer);
}
