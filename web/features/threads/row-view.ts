// One thread in the list, and the small forms that rename and delete it.
import { download } from '../../views/dom/base/download.ts';
import { button, el, fill, group, iconButton, whenChanged, withAttributes } from '../../views/dom/base/elements.ts';
import type { View } from '../../views/dom/base/list.ts';
import { textEntry } from '../../views/dom/base/text-entry.ts';
import type { ThreadListStrings } from './strings.ts';
import type { ListedThread, Threads } from './types.ts';

export interface Row extends ListedThread {
  key: string;
  isCurrent: boolean;
}

export interface RowContext {
  threads: Threads;
  strings: ThreadListStrings;
  open(id: string): void;
  /** Shows the reason if it fails. */
  attempt(change: Promise<unknown>): void;
  /** The row that has the focus is about to go. */
  refocus(): void;
}

function stateOf({ status, working }: Row, strings: ThreadListStrings): [name: string, label: string] | [] {
  if (working) return ['working', strings.threadWorking];
  if (status?.startsWith('awaiting')) return ['waiting', strings.threadWaiting];
  return status === 'error' ? ['failed', strings.threadFailed] : [];
}

export function rowView({ id }: Row, context: RowContext): View<Row> {
  const { threads, strings, attempt } = context;
  const label = withAttributes(el('span', 'thread-title'), { dir: 'auto' });
  const state = withAttributes(el('span', 'thread-state'), { role: 'img' });
  const opener = button('thread-open', label, () => context.open(id));
  opener.append(state);
  const actions = el('div', 'thread-actions');
  const date = el('time', 'thread-date');
  const element = el('li', 'thread-row', opener, date, actions);

  function closeForm(): void {
    fill(element, opener, date, actions);
    opener.focus();
  }

  function rename(title: string): void {
    const { element: form, field } = textEntry(strings.threadTitle, strings.saveTitle, {
      submit(text) {
        closeForm();
        attempt(threads.rename(id, text.trim().replace(/\s+/g, ' ')));
      },
      cancel: [strings.cancelThreadChange, closeForm],
    });
    field.value = title;
    fill(element, form);
    field.focus();
    field.select();
  }

  function askToDelete(title: string): void {
    const cancel = button('button', strings.cancelThreadChange, closeForm);
    const confirm = button('button thread-delete', strings.confirmDeleteThread, () => {
      closeForm();
      context.refocus();
      attempt(threads.delete(id));
    });
    const question = strings.askDeleteThread(title);
    const form = group('entry', question, el('p', 'thread-question', question), cancel, confirm);
    form.onkeydown = (event) => void (event.key === 'Escape' && closeForm());
    fill(element, form);
    cancel.focus();
  }

  const drawTitle = whenChanged((title: string) => {
    label.textContent = opener.title = title;
    const save = () => attempt(threads.export(id).then((text) => download(`${title}.json`, text)));
    fill(
      actions,
      iconButton('edit', strings.renameThread(title), () => rename(title)),
      iconButton('export', strings.exportThread(title), save),
      iconButton('delete', strings.deleteThread(title), () => askToDelete(title)),
    );
  });

  const drawDate = whenChanged((updatedAt: number) => {
    const time = new Date(updatedAt);
    date.textContent = Number.isNaN(time.getTime()) ? '' : strings.threadDate(time);
    withAttributes(date, { datetime: time.toJSON() ?? undefined });
  });

  return {
    element,
    update(row) {
      drawTitle(row.title || strings.untitledThread);
      drawDate(row.updatedAt);
      withAttributes(opener, { 'aria-current': row.isCurrent || undefined });
      const [name, text] = stateOf(row, strings);
      withAttributes(state, { 'data-state': name, 'aria-label': text, title: text, hidden: name ? undefined : '' });
    },
  };
}
