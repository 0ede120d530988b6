import { messageOf, Unreachable } from '../../session/errors.ts';
import { nextFrame } from '../../session/frame.ts';
import { button, el, iconButton, whenChanged, withAttributes } from '../../views/dom/base/elements.ts';
import { createList, type View } from '../../views/dom/base/list.ts';
import { type Mounted, mount } from '../../views/dom/thread/context.ts';
import { shortLabels } from './row-labels.ts';
import { type Row, type RowContext, type RowPiece, rowView } from './row-view.ts';
import { searchField } from './search-field.ts';
import { type ThreadListStrings, threadListStrings } from './strings.ts';
import type { ListedThread, Threads, ThreadsSnapshot } from './types.ts';

export interface ThreadListOptions {
  strings?: Partial<ThreadListStrings>;
  pieces?: { row?: RowPiece };
  /** The user has picked a thread, or begun a new one. */
  onChoose?(isNew: boolean): void;
}

/** Every row on the page costs each frame of a stream a little, so more are drawn only as the user comes to them. */
const ROWS_AT_ONCE = 50;

const isSame = (a: Row, b: Row) =>
  (['title', 'label', 'updatedAt', 'status', 'working', 'isCurrent', 'hasTwin'] as const).every(
    (key) => a[key] === b[key],
  );

export function listView(threads: Threads, options: ThreadListOptions): View<ThreadsSnapshot> {
  const strings = { ...threadListStrings, ...options.strings };
  const failure = withAttributes(el('p', 'threads-alert'), { role: 'alert' });
  function attempt(change: Promise<unknown>, describe = strings.threadChangeFailed): void {
    failure.textContent = '';
    change.catch((error) => {
      failure.textContent = describe(error instanceof Unreachable ? strings.errorNetwork : messageOf(error));
    });
  }

  const create = button('button new-thread', strings.newThread, () => {
    threads.create();
    options.onChoose?.(true);
  });
  create.dataset.icon = 'attach';

  const picker = withAttributes(el('input'), { type: 'file', accept: '.json,application/json', hidden: '' });
  picker.onchange = () => {
    const [file] = picker.files ?? [];
    if (file)
      attempt(threads.import(file).then(search.clear), (reason) => strings.threadImportFailed(file.name, reason));
    picker.value = '';
  };
  const pick = iconButton('import', strings.importThread, () => picker.click());

  const context: RowContext = {
    threads,
    strings,
    piece: options.pieces?.row,
    attempt: (change) => attempt(change.then(search.again)),
    open(id) {
      attempt(threads.open(id));
      options.onChoose?.(false);
    },
    refocus: () => create.focus(),
  };
  const redraw = () => update(threads.getSnapshot());
  let limit = ROWS_AT_ONCE;
  let drawn = new Map<string, Row>();
  let loading: Promise<void> | undefined;

  function showMore(): void {
    const { threads: listed, hasMore } = threads.getSnapshot();
    if (loading) return;
    limit += ROWS_AT_ONCE;
    redraw();
    if (!hasMore || limit <= listed.length) return;
    loading = threads.loadMore().finally(() => {
      loading = undefined;
    });
    attempt(loading);
  }

  const [latest, farther] = [el('ul', 'thread-rows'), el('ul', 'thread-rows')];
  const latestRows = createList<Row>(latest, (row) => rowView(row, context));
  const fartherRows = createList<Row>(farther, (row) => rowView(row, context));
  const more = button('button threads-more', strings.moreThreads, showMore);
  const empty = withAttributes(el('p', 'threads-empty'), { role: 'status' });
  const scroller = el('div', 'thread-scroller', latest, more, farther, empty);
  scroller.onscroll = () => {
    const isAtEnd = scroller.scrollTop + 1.5 * scroller.clientHeight > scroller.scrollHeight;
    // What a server has yet to send waits for the button. So does what would push the open row away.
    if (isAtEnd && !more.hidden && farther.hidden && limit < threads.getSnapshot().threads.length) showMore();
  };
  const search = searchField(threads, strings, attempt, redraw);
  const header = el('div', 'threads-header', create, pick, picker);
  const element = el('nav', 'root thread-list', header, search.element, failure, scroller);

  /** The list alone is scrolled, since `scrollIntoView` would also move the page. */
  function reveal(): void {
    const row = scroller.querySelector('[data-current]')?.getBoundingClientRect();
    if (!row) return;
    const { top, bottom } = scroller.getBoundingClientRect();
    scroller.scrollTop += Math.min(row.top - top - 4, Math.max(0, row.bottom - bottom + 4));
  }
  // A page's own rows are filled a moment later.
  const revealSoon = whenChanged((_id?: string, _place?: number) => nextFrame(reveal));
  // On a phone the list has no size until it is opened.
  let height = 0;
  const observer =
    typeof ResizeObserver === 'function'
      ? new ResizeObserver(() => {
          if (height === 0) reveal();
          height = scroller.clientHeight;
        })
      : undefined;
  observer?.observe(scroller);

  function rowsOf(shown: readonly ListedThread[], currentId?: string): Row[] {
    const labels = shortLabels(shown.map(({ title }) => title));
    const counts = new Map<string, number>();
    for (const { title } of shown) counts.set(title, (counts.get(title) ?? 0) + 1);
    const rows = shown.map((thread) => {
      const { id, title } = thread;
      const label = labels.get(title) ?? (title || strings.untitledThread);
      const row = { ...thread, key: id, label, isCurrent: id === currentId, hasTwin: counts.get(title) !== 1 };
      const before = drawn.get(id);
      return before && isSame(before, row) ? before : row;
    });
    drawn = new Map(rows.map((row) => [row.id, row]));
    return rows;
  }

  function update({ threads: listed, currentId, hasMore, refusesImports }: ThreadsSnapshot): void {
    pick.hidden = refusesImports === true;
    const found = search.found(listed);
    const all = found ?? listed;
    const place = all.findIndex(({ id }) => id === currentId);
    if (place >= limit && place < limit + ROWS_AT_ONCE) limit += ROWS_AT_ONCE;
    // An open thread that is farther down shows below the button.
    const rows = rowsOf([...all.slice(0, limit), ...(place >= limit ? all.slice(place, place + 1) : [])], currentId);
    latestRows.update(rows.slice(0, limit));
    fartherRows.update(rows.slice(limit));
    farther.hidden = place < limit;
    empty.hidden = all.length > 0 || !currentId;
    const text = found ? strings.noThreadsFound : strings.noThreads;
    if (empty.textContent !== text) empty.textContent = text;
    search.element.hidden = listed.length === 0 && !found;
    more.hidden = all.length <= limit && (!hasMore || Boolean(found));
    revealSoon(currentId, Math.sign(place));
  }

  return {
    element: withAttributes(element, { 'aria-label': strings.threads }),
    update,
    dispose() {
      observer?.disconnect();
      latestRows.dispose();
      fartherRows.dispose();
    },
  };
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

/** The list alone, with the store's problems, for a page that shows the current session in its own way. */
export function mountThreadList(parent: ParentNode, threads: Threads, options: ThreadListOptions = {}): Mounted {
  const list = listView(threads, options);
  const problems = problemsView({ ...threadListStrings, ...options.strings });
  list.element.append(problems.element);
  return mount(parent, threads, {
    ...list,
    update(snapshot) {
      list.update(snapshot);
      problems.update(snapshot);
    },
  });
}
