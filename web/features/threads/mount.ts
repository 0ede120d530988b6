import type { Session } from '../../session/types.ts';
import { button, el, fill, whenChanged, withAttributes } from '../../views/dom/base/elements.ts';
import { type MountedChat, mountChat } from '../../views/dom/chat/chat.ts';
import type { ChatOptions } from '../../views/dom/chat/context.ts';
import { type Mounted, mount } from '../../views/dom/thread/context.ts';
import { listView, problemsView, type ThreadListOptions } from './list-view.ts';
import { type ThreadListStrings, threadListStrings } from './strings.ts';
import type { Threads } from './types.ts';

export interface ThreadsViewOptions extends ChatOptions {
  strings?: ChatOptions['strings'] & Partial<ThreadListStrings>;
  pieces?: ChatOptions['pieces'] & ThreadListOptions['pieces'];
}

/** The list beside the current thread's chat. Where there is no room for both, a button swaps them. */
export function mountThreads(parent: ParentNode, threads: Threads, options: ThreadsViewOptions = {}): Mounted {
  const strings = { ...threadListStrings, ...options.strings };
  let chat: MountedChat | undefined;

  const label = el('span', 'spoken', strings.threads);
  const toggle = button('icon-button threads-toggle', label, () => expand(toggle.ariaExpanded !== 'true'));
  withAttributes(toggle, { 'data-icon': 'threads', title: strings.threads });
  const expand = (expanded: boolean) => void withAttributes(toggle, { 'aria-expanded': expanded });
  expand(false);

  const list = listView(threads, {
    ...options,
    onChoose(isNew) {
      expand(false);
      if (isNew) chat?.composer.focus();
      else toggle.focus(); // It takes the focus only where it shows, which is where the list has just gone.
    },
  });
  const heading = withAttributes(el('h2', 'threads-title'), { dir: 'auto' });
  const drawTitle = whenChanged((title?: string) => {
    fill(withAttributes(heading, { title }), title);
    heading.hidden = !title;
  });
  const problems = problemsView(strings);
  const stage = el('div', 'threads-stage', problems.element);
  const show = whenChanged((session?: Session) => {
    chat?.dispose();
    chat = session && mountChat(stage, session, { endFirst: true, ...options });
  });

  return mount(parent, threads, {
    element: el('div', 'root threads', el('div', 'threads-layout', toggle, list.element, heading, stage)),
    update(snapshot) {
      const current = snapshot.threads.find(({ id }) => id === snapshot.currentId);
      drawTitle(current && (current.title || strings.untitledThread));
      list.update(snapshot);
      problems.update(snapshot);
      show(snapshot.session);
    },
    dispose() {
      list.dispose?.();
      show(undefined);
    },
  });
}
