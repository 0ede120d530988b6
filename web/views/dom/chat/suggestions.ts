import type { Snapshot } from '../../../session/snapshot.ts';
import { button, fill, focusedNear, group, whenChanged } from '../base/elements.ts';
import type { ChatContext } from './context.ts';

/** Suggested prompts. Escape anywhere in `root` puts them away, and so does typing. */
export function suggestionsView(context: ChatContext, root: HTMLElement, choose: (text: string) => void) {
  const { suggestions = [] } = context.options;
  const element = group('suggestions', context.strings.suggestions);
  let snapshot: Snapshot;

  root.addEventListener('keydown', (event) => {
    if (event.key !== 'Escape' || event.isComposing) return;
    if (element.contains(focusedNear(element))) context.refocus();
    fill(element);
  });

  function offered(): readonly string[] {
    if (typeof suggestions === 'function') return suggestions(snapshot);
    return snapshot.messages.length === 0 ? suggestions : [];
  }

  const draw = whenChanged((atRest: boolean, _lastMessage?: number) =>
    fill(element, ...(atRest ? offered() : []).map((text) => button('button suggestion', text, () => choose(text)))),
  );
  return {
    element,
    update(next: Snapshot) {
      snapshot = next;
      draw(!next.run.working && !next.run.blocker, next.messages.at(-1)?.key);
    },
    setTyping(typing: boolean) {
      element.hidden = typing;
    },
  };
}
