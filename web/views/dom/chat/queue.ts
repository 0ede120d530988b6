import type { Snapshot } from '../../../session/snapshot.ts';
import { button, el, fill, iconButton, whenChanged, withAttributes } from '../base/elements.ts';
import { createList, type View } from '../base/list.ts';
import type { ChatContext } from './context.ts';

const NAME_CHARACTERS = 40;

type Row = Snapshot['queue'][number] & { key: string };

function rowView({ id, text, files }: Row, { strings, dispatch }: ChatContext): View<Row> {
  const element = el('li', 'queued');
  const draw = whenChanged((held: boolean) =>
    fill(
      element,
      el('span', 'badge', held ? strings.notSent : strings.inQueue),
      withAttributes(el('span', 'queued-text', text), { dir: 'auto', title: text }),
      files > 0 && el('span', 'host', strings.files(files)),
      held && button('button', strings.sendNow, () => dispatch({ type: 'sendQueued', id })),
      iconButton('remove', strings.remove(text.slice(0, NAME_CHARACTERS)), () =>
        dispatch({ type: 'removeQueued', id }),
      ),
    ),
  );
  return { element, update: ({ held }) => draw(held) };
}

/** Messages that wait for the run to end. After a stop or an error they wait for the user. */
export function queueView(context: ChatContext): View<Snapshot> {
  const element = withAttributes(el('ul', 'queue'), { 'aria-label': context.strings.queue });
  const rows = createList(element, (row: Row) => rowView(row, context));
  const draw = whenChanged((queue: Snapshot['queue']) => rows.update(queue.map((row) => ({ ...row, key: row.id }))));
  return { element, update: ({ queue }) => draw(queue) };
}
