import type { Snapshot } from '../../session/snapshot.ts';
import { button, el, fill, iconButton, whenChanged, withAttributes } from '../base/elements.ts';
import type { View } from '../base/list.ts';
import type { ChatContext } from './context.ts';

const NAME_CHARACTERS = 40;

/** Messages that wait for the run to end. After a stop or an error they wait for the user. */
export function queueView({ strings, dispatch }: ChatContext): View<Snapshot> {
  const element = withAttributes(el('ul', 'queue'), { 'aria-label': strings.queue });
  const draw = whenChanged((queue: Snapshot['queue']) => {
    const rows = queue.map(({ id, text, files, held }) =>
      el(
        'li',
        'queued',
        el('span', 'badge', held ? strings.notSent : strings.inQueue),
        withAttributes(el('span', 'queued-text', text), { dir: 'auto', title: text }),
        files > 0 && el('span', 'host', strings.files(files)),
        held && button('button', strings.sendNow, () => dispatch({ type: 'sendQueued', id })),
        iconButton('remove', strings.remove(text.slice(0, NAME_CHARACTERS)), () =>
          dispatch({ type: 'removeQueued', id }),
        ),
      ),
    );
    fill(element, ...rows);
  });
  return { element, update: ({ queue }) => draw(queue) };
}
