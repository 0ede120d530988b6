// The field above the list, which narrows it to what a search finds.
import { el, withAttributes } from '../../views/dom/base/elements.ts';
import type { ThreadListStrings } from './strings.ts';
import type { ListedThread, Threads } from './types.ts';

const TYPING_PAUSE_MS = 200;

export function searchField(
  threads: Threads,
  strings: ThreadListStrings,
  attempt: (search: Promise<unknown>) => void,
  changed: () => void,
) {
  const label = strings.searchThreads;
  const element = withAttributes(el('input', 'threads-search'), {
    type: 'search',
    placeholder: label,
    'aria-label': label,
  });
  let results: ListedThread[] | undefined;
  let known = new Set<string>();
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function search(): Promise<void> {
    const words = element.value;
    const found = words.trim() ? await threads.search(words) : undefined;
    if (words !== element.value) return;
    results = found;
    known = new Set();
    changed();
  }

  element.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => attempt(search()), TYPING_PAUSE_MS);
  };

  return {
    element,
    /** Nothing while there is no search. A result that the list has too is as new as the list, and goes with it. */
    found(listed: readonly ListedThread[]): ListedThread[] | undefined {
      if (!results) return undefined;
      const latest = new Map(listed.map((thread) => [thread.id, thread]));
      results = results.filter(({ id }) => latest.has(id) || !known.has(id)).map((row) => latest.get(row.id) ?? row);
      known = new Set(latest.keys());
      return results;
    },
    clear() {
      element.value = '';
      results = undefined;
      changed();
    },
    /** For a change to a result that the list does not have. */
    again: () => void (results && attempt(search())),
  };
}
