import type { Snapshot } from '../../../session/snapshot.ts';
import { el, fill, whenChanged } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { pieceView } from '../thread/pieces.ts';
import type { ChatContext, Welcome } from './context.ts';

function stockView({ strings }: ChatContext): View<Welcome> {
  const element = el('div', 'welcome');
  const list = (name: string, title: string, items: readonly string[] = []) =>
    items.length > 0 &&
    el(
      'div',
      `abilities ${name}`,
      el('p', 'section-title', title),
      el('ul', 'ability-list', ...items.map((item) => el('li', '', item))),
    );
  return {
    element,
    update: ({ can, willNot }) =>
      fill(
        element,
        el('h2', 'welcome-title', strings.welcomeTitle),
        el('p', 'welcome-note', strings.welcomeNote),
        list('can', strings.can, can),
        list('will-not', strings.willNot, willNot),
      ),
  };
}

/** What an empty thread shows. */
export function welcomeView(context: ChatContext): View<Snapshot> & { refresh(): void } {
  const view = pieceView(context.options.pieces?.welcome, context, { whole: () => stockView(context) });
  const drawLists = whenChanged((_json: string) => view.update(context.latest.welcome ?? {}));
  const refresh = () => drawLists(JSON.stringify(context.latest.welcome));
  refresh();
  const draw = whenChanged((hidden: boolean) => {
    view.element.hidden = hidden;
  });
  return { ...view, refresh, update: ({ messages, run }) => draw(messages.length > 0 || run.status !== 'idle') };
}
