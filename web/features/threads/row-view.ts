// One thread in the list, and the small forms that rename and delete it.
import { download } from '../../views/dom/base/download.ts';
import { button, el, fill, group, iconButton, whenChanged, withAttributes } from '../../views/dom/base/elements.ts';
import type { View } from '../../views/dom/base/list.ts';
import type { Slot } from '../../views/dom/base/slot.ts';
import { cancelOnEscape, textEntry } from '../../views/dom/base/text-entry.ts';
import { type PieceContext, pieceView } from '../../views/dom/thread/pieces.ts';
import { threadStrings } from '../../views/dom/thread/strings.ts';
import type { ThreadListStrings } from './strings.ts';
import type { ListedThread, Threads } from './types.ts';

export interface Row extends ListedThread {
  key: string;
  isCurrent: boolean;
  /** The title, less the words that would hide how it differs from another's. */
  label: string;
  /** Another row has the very same title. */
  hasTwin: boolean;
}

export interface RowControls {
  open(): void;
  /** These two show the stock form in the row's place. */
  rename(): void;
  remove(): void;
  download(): void;
}

/** Its stock part `actions` has the buttons for the last three controls. */
export type RowPiece = Slot<Row, Omit<PieceContext, 'dispatch'> & RowControls>;

export interface RowContext {
  threads: Threads;
  strings: ThreadListStrings;
  piece?: RowPiece;
  open(id: string): void;
  /** Shows the reason if it fails. */
  attempt(change: Promise<unknown>): void;
  /** The row that has the focus is about to go. */
  refocus(): void;
}

const titleOf = ({ title }: Row, strings: ThreadListStrings) => title || strings.untitledThread;

function stateOf({ status, working }: Row, strings: ThreadListStrings): [name: string, label: string] | [] {
  if (working) return ['working', strings.threadWorking];
  if (status?.startsWith('awaiting')) return ['waiting', strings.threadWaiting];
  return status === 'error' ? ['failed', strings.threadFailed] : [];
}

function actionsView(controls: RowControls, strings: ThreadListStrings): View<Row> {
  const element = el('div', 'thread-actions');
  const draw = whenChanged((title: string) =>
    fill(
      element,
      iconButton('edit', strings.renameThread(title), controls.rename),
      iconButton('export', strings.exportThread(title), controls.download),
      iconButton('delete', strings.deleteThread(title), controls.remove),
    ),
  );
  return { element, update: (row) => draw(titleOf(row, strings)) };
}

function stockView(controls: RowControls, strings: ThreadListStrings): View<Row> {
  const label = withAttributes(el('span', 'thread-title'), { dir: 'auto' });
  const state = withAttributes(el('span', 'thread-state'), { role: 'img' });
  const opener = button('thread-open', label, controls.open);
  opener.append(state);
  const date = el('time', 'thread-date');
  // The mark has already said this to a screen reader.
  const words = withAttributes(el('span', 'thread-words'), { 'aria-hidden': true });
  const actions = actionsView(controls, strings);
  return {
    element: el('div', 'thread-line', opener, el('div', 'thread-facts', date, words), actions.element),
    update(row) {
      const title = titleOf(row, strings);
      const [name, text] = stateOf(row, strings);
      const time = new Date(row.updatedAt);
      const fullName = row.label === title ? undefined : [title, text].join(' ').trim();
      withAttributes(opener, { title, 'aria-label': fullName, 'aria-current': row.isCurrent || undefined });
      withAttributes(state, { 'data-state': name, 'aria-label': text, title: text, hidden: name ? undefined : '' });
      fill(label, row.label);
      fill(withAttributes(words, { 'data-state': name }), text);
      fill(
        withAttributes(date, { datetime: time.toJSON() ?? undefined }),
        !Number.isNaN(time.getTime()) && strings.threadDate(time, row.hasTwin),
      );
      actions.update(row);
    },
  };
}

export function rowView(first: Row, context: RowContext): View<Row> {
  const { threads, strings, attempt } = context;
  const { id } = first;
  let title = '';
  let form: HTMLElement | undefined;

  function showForm(next?: HTMLElement): void {
    form?.remove();
    form = next;
    view.element.hidden = Boolean(next);
    if (next) element.append(next);
    else element.querySelector<HTMLElement>('button, a')?.focus();
  }
  const closeForm = () => showForm();

  const controls: RowControls = {
    open: () => context.open(id),
    download: () => attempt(threads.export(id).then((text) => download(`${title}.json`, text))),
    rename() {
      const entry = textEntry(strings.threadTitle, strings.saveTitle, {
        oneLine: true,
        submit(text) {
          closeForm();
          attempt(threads.rename(id, text.trim().replace(/\s+/g, ' ')));
        },
        cancel: [strings.cancelThreadChange, closeForm],
      });
      entry.field.value = title;
      showForm(entry.element);
      entry.field.focus();
      entry.field.select();
    },
    remove() {
      const cancel = button('button', strings.cancelThreadChange, closeForm);
      const confirm = button('button thread-delete', strings.confirmDeleteThread, () => {
        closeForm();
        context.refocus();
        attempt(threads.delete(id));
      });
      const question = strings.askDeleteThread(title);
      const asking = group('entry', question, el('p', 'thread-question', question), cancel, confirm);
      cancelOnEscape(asking, closeForm);
      showForm(asking);
      cancel.focus();
    },
  };

  const { piece } = context;
  const view = pieceView<Row>(
    piece && ((host, given) => piece(host, { ...given, ...controls })),
    { dispatch() {}, strings: threadStrings },
    {
      whole: () => stockView(controls, strings),
      actions: () => actionsView(controls, strings),
    },
  );
  const element = el('li', 'thread-row', view.element);
  return {
    element,
    update(row) {
      title = titleOf(row, strings);
      element.toggleAttribute('data-current', row.isCurrent);
      view.update(row);
    },
    dispose: () => view.dispose?.(),
  };
}
