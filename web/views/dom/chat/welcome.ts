import type { Snapshot } from '../../../session/snapshot.ts';
import { el, whenChanged } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import type { ChatContext } from './context.ts';

/** What an empty thread shows. */
export function welcomeView({ strings, options }: ChatContext): View<Snapshot> {
  const list = (name: string, title: string, items: readonly string[] = []) =>
    items.length > 0 &&
    el(
      'div',
      `abilities ${name}`,
      el('p', 'section-title', title),
      el('ul', '', ...items.map((item) => el('li', '', item))),
    );
  const element = el(
    'div',
    'welcome',
    el('h2', 'welcome-title', strings.welcomeTitle),
    el('p', 'welcome-note', strings.welcomeNote),
    list('can', strings.can, options.welcome?.can),
    list('will-not', strings.willNot, options.welcome?.willNot),
  );
  const draw = whenChanged((hidden: boolean) => {
    element.hidden = hidden;
  });
  return { element, update: ({ messages, run }) => draw(messages.length > 0 || run.status !== 'idle') };
}
