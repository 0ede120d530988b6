import type { Store } from '../../../session/types.ts';
import { el, withAttributes } from '../base/elements.ts';
import { type Mounted, mount } from '../thread/context.ts';
import { promptsView } from '../thread/prompts.ts';
import { threadView } from '../thread/thread.ts';
import { announcerView } from './announcer.ts';
import { composerView } from './composer.ts';
import { type ChatOptions, type Composer, createChatContext } from './context.ts';
import { follow } from './follow.ts';
import { welcomeView } from './welcome.ts';

export interface MountedChat extends Mounted {
  readonly composer: Composer;
}

/** The whole chat. It fills its parent's height and scrolls inside it. */
export function mountChat(parent: ParentNode, store: Store, options: ChatOptions = {}): MountedChat {
  const element = el('div', 'root chat');
  const context = createChatContext(store, options, element);

  const welcome = welcomeView(context);
  const thread = threadView(el('div', 'thread'), context);
  const prompts = promptsView(context);
  const content = el('div', 'column', welcome.element, thread.element, prompts.element);
  const scroller = el('div', 'scroller', content);
  withAttributes(scroller, { tabindex: 0, role: 'region', 'aria-label': context.strings.conversation });
  const follower = follow(scroller, content, context);

  const composer = composerView(store, context, element, follower.jump);
  const announcer = announcerView(context, thread);
  const dock = el('div', 'dock', follower.element, context.interactive && composer.element);
  element.append(scroller, dock, announcer.element);

  // On a touch screen, the composer's focus would bring up a keyboard that nobody asked for.
  context.refocus = () => (globalThis.matchMedia?.('(pointer: coarse)').matches ? scroller : composer.controls).focus();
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
  return { ...mounted, composer: composer.controls };
}

/** The composer alone, with its queue, suggestions and attachments, for a page that lays the chat out itself. */
export function mountComposer(parent: ParentNode, store: Store, options: ChatOptions = {}): MountedChat {
  const element = el('div', 'root');
  const context = createChatContext(store, options, element);
  const composer = composerView(store, context, element);
  context.refocus = composer.controls.focus;
  element.append(composer.element);
  return { ...mount(parent, store, { ...composer, element }), composer: composer.controls };
}
