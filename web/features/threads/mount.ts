import type { Session } from '../../session/types.ts';
import { button, el, whenChanged, withAttributes } from '../../views/dom/base/elements.ts';
import { type MountedChat, mountChat } from '../../views/dom/chat/chat.ts';
import type { ChatOptions } from '../../views/dom/chat/context.ts';
import type { ChatStrings } from '../../views/dom/chat/strings.ts';
import { type Mounted, mount } from '../../views/dom/thread/context.ts';
import { listView, problemsView } from './list-view.ts';
import { type ThreadListStrings, threadListStrings } from './strings.ts';
import type { Threads } from './types.ts';

export interface ThreadListOptions {
  strings?: Partial<ThreadListStrings>;
}

export interface ThreadsViewOptions extends ChatOptions {
  strings?: Partial<ChatStrings & ThreadListStrings>;
}

/** The list alone, with the store's problems, for a page that shows the current session in its own way. */
export function mountThreadList(parent: ParentNode, threads: Threads, options: ThreadListOptions = {}): Mounted {
  const strings = { ...threadListStrings, ...options.strings };
  const list = listView(threads, strings);
  const problems = problemsView(strings);
  list.element.append(problems.element);
  return mount(parent, threads, {
    element: list.element,
    update(snapshot) {
      list.update(snapshot);
      problems.update(snapshot);
    },
  });
}

/** The list beside the current thread's chat. Where there is no room for both, a button swaps them. */
export function mountThreads(parent: ParentNode, threads: Threads, options: ThreadsViewOptions = {}): Mounted {
  const strings = { ...threadListStrings, ...options.strings };
  let chat: MountedChat | undefined;

  const toggle = button('button threads-toggle', strings.threads, () => expand(toggle.ariaExpanded !== 'true'));
  toggle.dataset.icon = 'threads';
  const expand = (expanded: boolean) => void withAttributes(toggle, { 'aria-expanded': expanded });
  expand(false);

  const list = listView(threads, strings, (isNew) => {
    expand(false);
    if (isNew) chat?.composer.focus();
    else toggle.focus(); // It takes the focus only where it shows, which is where the list has just gone.
  });
  const problems = problemsView(strings);
  const stage = el('div', 'threads-stage', problems.element);
  const show = whenChanged((session?: Session) => {
    chat?.dispose();
    chat = session && mountChat(stage, session, options);
  });

  return mount(parent, threads, {
    element: el('div', 'root threads', el('div', 'threads-layout', toggle, list.element, stage)),
    update(snapshot) {
      list.update(snapshot);
      problems.update(snapshot);
      show(snapshot.session);
    },
    dispose: () => show(undefined),
  });
}
