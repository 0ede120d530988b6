import { messageOf } from '../../session/errors.ts';
import { button, el, iconButton, withAttributes } from '../../views/dom/base/elements.ts';
import { createList, type View } from '../../views/dom/base/list.ts';
import { type Row, type RowContext, rowView } from './row-view.ts';
import { searchField } from './search-field.ts';
import type { ThreadListStrings } from './strings.ts';
import type { Threads, ThreadsSnapshot } from './types.ts';

/** `chosen` hears that the user has picked a thread, and whether it is a new one. */
export function listView(
  threads: Threads,
  strings: ThreadListStrings,
  chosen?: (isNew: boolean) => void,
): View<ThreadsSnapshot> {
  const failure = withAttributes(el('p', 'threads-alert'), { role: 'alert' });
  function attempt(change: Promise<unknown>, describe = strings.threadChangeFailed): void {
    failure.textContent = '';
    change.catch((error) => {
      failure.textContent = describe(messageOf(error));
    });
  }

  const create = button('button new-thread', strings.newThread, () => {
    threads.create();
    chosen?.(true);
  });
  create.dataset.icon = 'attach';

  const picker = withAttributes(el('input'), { type: 'file', accept: '.json,application/json', hidden: '' });
  picker.onchange = () => {
    const [file] = picker.files ?? [];
    if (file) attempt(threads.import(file), (reason) => strings.threadImportFailed(file.name, reason));
    picker.value = '';
  };
  const pick = iconButton('import', strings.importThread, () => picker.click());

  const context: RowContext = {
    threads,
    strings,
    attempt: (change) => attempt(change.then(search.again)),
    open(id) {
      attempt(threads.open(id));
      chosen?.(false);
    },
    refocus: () => create.focus(),
  };
  const rows = el('ul', 'thread-rows');
  const list = createList<Row>(rows, (row) => rowView(row, context));
  const empty = withAttributes(el('p', 'threads-empty'), { role: 'status' });
  const search = searchField(threads, strings, attempt, () => update(threads.getSnapshot()));
  const more = button('button threads-more', strings.moreThreads, () => attempt(threads.loadMore()));
  const header = el('div', 'threads-header', create, pick, picker);
  const element = el('nav', 'root thread-list', header, search.element, failure, rows, empty, more);

  function update({ threads: listed, currentId, hasMore }: ThreadsSnapshot): void {
    const found = search.found(listed);
    const shown = found ?? listed;
    list.update(shown.map((thread) => ({ ...thread, key: thread.id, isCurrent: thread.id === currentId })));
    empty.hidden = shown.length > 0 || !currentId;
    const text = found ? strings.noThreadsFound : strings.noThreads;
    if (empty.textContent !== text) empty.textContent = text;
    search.element.hidden = listed.length === 0 && !found;
    more.hidden = !hasMore || Boolean(found);
  }

  return { element: withAttributes(element, { 'aria-label': strings.threads }), update };
}

/** What is wrong with the store, said once for each change. */
export function problemsView(strings: ThreadListStrings): View<ThreadsSnapshot> {
  const element = withAttributes(el('p', 'threads-alert'), { role: 'alert' });
  return {
    element,
    update({ problems, threads, currentId }) {
      const titleOf = (id?: string) => (id === currentId ? undefined : threads.find((each) => each.id === id)?.title);
      const text = problems.map((problem) => strings.storageProblem(problem, titleOf(problem.threadId))).join('\n');
      if (text !== element.textContent) element.textContent = text;
    },
  };
}
