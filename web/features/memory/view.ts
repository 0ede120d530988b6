// The list of memories, and the card that says which of them an answer used.

import type { DataPart } from '../../session/snapshot.ts';
import { choice } from '../../views/dom/base/choice.ts';
import { button, el, fill, group, whenChanged, withAttributes } from '../../views/dom/base/elements.ts';
import { createList, type View } from '../../views/dom/base/list.ts';
import type { Slot } from '../../views/dom/base/slot.ts';
import { textEntry } from '../../views/dom/base/text-entry.ts';
import { type Mounted, mount } from '../../views/dom/thread/context.ts';
import type { Memory, MemoryItem, MemorySnapshot } from './memory.ts';

export const memoryStrings = {
  title: 'What the assistant remembers',
  used: 'Remembered for this answer',
  why: 'Why:',
  forgotten: 'No longer remembered.',
  changed: (then: string) => `At the time it said: ${then}`,
  empty: 'Nothing is remembered.',
  loading: 'Loading…',
  saving: 'Saving…',
  memory: 'Memory',
  edit: 'Edit',
  delete: 'Delete',
  save: 'Save',
  cancel: 'Cancel',
  retry: 'Try again',
  listFailed: 'The memories could not be loaded.',
  editFailed: 'Your change was not saved.',
  unconfirmed: 'Your change could not be confirmed.',
  deleteFailed: 'That memory was not deleted.',
};

export type MemoryStrings = typeof memoryStrings;

export interface MemoryViewOptions {
  strings?: Partial<MemoryStrings>;
}

interface Row extends MemoryItem {
  key: string;
  remarks: (string | false | undefined)[];
  isForgotten?: boolean;
}

function rowView(memory: Memory, strings: MemoryStrings, holder: HTMLElement): View<Row> {
  let row: Row;
  /** An edit that the server refused is offered again, so that what was typed is not lost. */
  let unsaved: string | undefined;
  const text = withAttributes(el('p', 'memory-text'), { dir: 'auto' });
  const remarks = el('div', 'memory-remarks');
  const edit = button('button', strings.edit, () => {
    const close = () => {
      editor.element.replaceWith(shown);
      edit.focus();
    };
    const editor = textEntry(strings.memory, strings.save, {
      cancel: [strings.cancel, close],
      async submit(value) {
        close();
        unsaved = (await memory.edit(row.id, value)) ? undefined : value;
      },
    });
    editor.field.value = unsaved ?? row.text;
    shown.replaceWith(editor.element);
    editor.field.focus();
  });
  const remove = choice(strings.delete, () => {
    holder.focus();
    void memory.delete(row.id);
  });
  const shown = el('div', 'item', el('div', 'item-body', text, remarks), el('div', 'item-actions', edit, remove));
  return {
    element: el('li', '', shown),
    update(next) {
      row = next;
      fill(text, row.isForgotten ? el('s', '', row.text) : row.text);
      fill(remarks, ...[...row.remarks, row.pending && strings.saving].map((line) => line && el('p', '', line)));
      edit.hidden = remove.hidden = Boolean(row.isForgotten);
      withAttributes(edit, { 'aria-label': `${strings.edit}: ${row.text}` });
      withAttributes(remove, { 'aria-label': `${strings.delete}: ${row.text}` });
    },
  };
}

function listView(memory: Memory, strings: MemoryStrings, element: HTMLElement) {
  const holder = el('ul', 'items');
  const alert = withAttributes(el('div', 'memory-problem'), { role: 'alert' });
  const list = createList<Row>(holder, () => rowView(memory, strings, element));
  element.tabIndex = -1;
  element.append(alert, holder);
  const drawProblem = whenChanged((problem: MemorySnapshot['problem']) =>
    fill(
      alert,
      problem &&
        el(
          'span',
          '',
          strings[problem.unconfirmed ? 'unconfirmed' : (`${problem.action}Failed` as const)],
          ' ',
          problem.message,
        ),
      problem?.action === 'list' && button('button', strings.retry, memory.load),
    ),
  );
  return (rows: Row[], problem: MemorySnapshot['problem']) => {
    list.update(rows);
    drawProblem(problem);
  };
}

/** Shows every memory, and loads the list afresh. */
export function mountMemory(parent: ParentNode, memory: Memory, options: MemoryViewOptions = {}): Mounted {
  const strings = { ...memoryStrings, ...options.strings };
  const element = group('root memory', strings.title);
  const draw = listView(memory, strings, element);
  const status = element.appendChild(el('p', 'memory-remarks'));
  void memory.load();
  return mount(parent, memory, {
    element,
    update({ memories, problem }) {
      const rows = (memories ?? []).map((item) => ({ ...item, key: item.id, remarks: [item.origin] }));
      draw(rows, problem);
      fill(status, memories ? rows.length === 0 && strings.empty : !problem && strings.loading);
    },
  });
}

interface Use extends MemoryItem {
  why?: string;
}

/** For the `data` option of a view: a data part `{ used: [{ id, text, why }] }`, with ways to correct each memory. */
export function memoryUse(memory: Memory, options: MemoryViewOptions = {}): Slot<DataPart> {
  const strings = { ...memoryStrings, ...options.strings };
  return (host) => {
    const element = group('memory memory-use', strings.used, el('p', 'section-title', strings.used));
    const draw = listView(memory, strings, element);
    let uses: Use[] = [];
    // A memory that this very answer made is not in a list from before it.
    let isCurrent = false;

    function update({ memories, problem }: MemorySnapshot): void {
      const rows = uses.map((use) => {
        const now = memories?.find(({ id }) => id === use.id);
        const isForgotten = isCurrent && !now;
        const changed = now && now.text !== use.text && strings.changed(use.text);
        const remarks = [use.why && `${strings.why} ${use.why}`, changed, isForgotten && strings.forgotten];
        return { ...use, ...now, key: use.id, remarks, isForgotten };
      });
      draw(rows, uses.some(({ id }) => problem && 'id' in problem && id === problem.id) ? problem : undefined);
    }

    const { dispose } = mount(host, memory, { element, update });
    return {
      async update({ data }) {
        const { used } = Object(data);
        uses = Array.isArray(used) ? used.filter((use) => typeof use?.text === 'string') : [];
        const isKnown = ({ id }: Use) => memory.getSnapshot().memories?.some((item) => item.id === id);
        isCurrent = uses.every(isKnown);
        update(memory.getSnapshot());
        isCurrent ||= await memory.load();
        update(memory.getSnapshot());
      },
      dispose,
    };
  };
}
