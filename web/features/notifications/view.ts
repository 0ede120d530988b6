import { choice } from '../../views/dom/base/choice.ts';
import { el, fill, group, link, withAttributes } from '../../views/dom/base/elements.ts';
import { createList, type View } from '../../views/dom/base/list.ts';
import { type Mounted, mount } from '../../views/dom/thread/context.ts';
import type { Notifications, SentNotice } from './notifications.ts';

export const notificationStrings = {
  title: 'Notifications',
  open: 'Open',
  dismiss: 'Dismiss',
  mute: (category: string) => `Mute ${category}`,
  unmute: (category: string) => `Unmute ${category}`,
  digest: (count: number) => `${count} more in your digest`,
  clearDigest: 'Clear the digest',
  empty: 'Nothing new.',
};

export type NotificationStrings = typeof notificationStrings;

export interface NotificationViewOptions {
  /** The user opened one. One with a `url` is a link as well. */
  onOpen?(notice: SentNotice): void;
  strings?: Partial<NotificationStrings>;
}

export function mountNotifications(
  parent: ParentNode,
  notifications: Notifications,
  options: NotificationViewOptions = {},
): Mounted {
  const strings = { ...notificationStrings, ...options.strings };
  const element = withAttributes(group('root notifications', strings.title), { tabindex: -1 });

  /** Each of these controls goes away once it is used. */
  const leaving = (act: () => void) => () => {
    element.focus();
    act();
  };
  const control = (label: string, act: () => void) => choice(label, leaving(act));

  function noticeView(notice: SentNotice): View<SentNotice> {
    const { id, title, body, url, category } = notice;
    const open = () => {
      notifications.click(id);
      options.onOpen?.(notice);
    };
    const opener = url ? link('button', url, strings.open) : control(strings.open, open);
    if (url) opener.onclick = (event) => (event.detail < 2 ? leaving(open)() : event.preventDefault());
    const text = withAttributes(el('div', 'item-body', el('strong', '', title), body && el('p', '', body)), {
      dir: 'auto',
    });
    const dismiss = control(strings.dismiss, () => notifications.dismiss(id));
    const mute = control(strings.mute(category), () => notifications.mute(category));
    return { element: el('li', 'item', text, el('div', 'item-actions', opener, dismiss, mute)), update() {} };
  }

  function noticeList(holder: HTMLElement) {
    const list = createList<SentNotice & { key: string }>(holder, noticeView);
    return (notices: readonly SentNotice[]) => list.update(notices.map((notice) => ({ ...notice, key: notice.id })));
  }

  // Only what the budget lets through is announced.
  const shown = withAttributes(el('ul', 'items'), { 'aria-live': 'polite' });
  const held = el('ul', 'items');
  const [drawShown, drawHeld] = [noticeList(shown), noticeList(held)];
  const summary = el('summary');
  const digest = el('details', 'digest', summary, held, control(strings.clearDigest, notifications.clearDigest));
  const empty = el('p', 'notifications-empty', strings.empty);
  const muted = el('div', 'item-actions');
  element.append(shown, empty, digest, muted);

  return mount(parent, notifications, {
    element,
    update(snapshot) {
      drawShown(snapshot.shown);
      drawHeld(snapshot.digest);
      digest.hidden = snapshot.digest.length === 0;
      empty.hidden = snapshot.shown.length > 0 || !digest.hidden;
      fill(summary, strings.digest(snapshot.digest.length));
      fill(muted, ...snapshot.muted.map((name) => control(strings.unmute(name), () => notifications.unmute(name))));
    },
  });
}
