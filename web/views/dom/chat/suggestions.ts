import type { Snapshot } from '../../../session/snapshot.ts';
import { button, el, fill, focusedNear, group, whenChanged } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import { pieceView } from '../thread/pieces.ts';
import type { ChatContext } from './context.ts';

function buttonsView({ strings }: ChatContext, choose: (text: string) => void): View<readonly string[]> {
  const element = group('suggestions', strings.suggestions);
  const offer = (text: string) => button('button suggestion', text, (event) => event.detail < 2 && choose(text));
  return { element, update: (texts) => fill(element, ...texts.map(offer)) };
}

/** Suggested prompts. Escape anywhere in `root` puts them away, and so does typing. */
export function suggestionsView(context: ChatContext, root: HTMLElement, choose: (text: string) => void) {
  const view = pieceView(context.options.pieces?.suggestions, context, { whole: () => buttonsView(context, choose) });
  const element = el('div', 'offers', view.element);
  let snapshot: Snapshot;

  root.addEventListener('keydown', (event) => {
    if (event.key !== 'Escape' || event.isComposing || event.defaultPrevented) return;
    if (element.contains(focusedNear(element))) context.refocus();
    view.update([]);
  });

  function offered(): readonly string[] {
    const { suggestions = [] } = context.latest;
    if (typeof suggestions === 'function') return suggestions(snapshot);
    return snapshot.messages.length === 0 ? suggestions : [];
  }

  // Prompts that were put away stay away until they differ, or another message has come.
  const draw = whenChanged((json: string, _lastMessage?: number) => view.update(JSON.parse(json)));
  // Messages also change at rest, as when a call is undone.
  const ask = whenChanged((atRest: Snapshot['messages'] | undefined, _given?: string) =>
    draw(JSON.stringify(atRest ? offered() : []), atRest?.at(-1)?.key),
  );
  // A function has no JSON, and so is not asked again just because the page has made a new one.
  let given = JSON.stringify(context.latest.suggestions);
  function update(next: Snapshot): void {
    snapshot = next;
    ask(next.run.working || next.run.blocker ? undefined : next.messages, given);
  }
  return {
    element,
    update,
    refresh() {
      given = JSON.stringify(context.latest.suggestions);
      update(snapshot);
    },
    setTyping(typing: boolean) {
      element.hidden = typing;
    },
    dispose: () => view.dispose?.(),
  };
}
