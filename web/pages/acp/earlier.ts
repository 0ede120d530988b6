// A dialog that lists the agent's own sessions in this folder, and opens one as a thread.
import { messageOf } from '../../session/errors.ts';
import { button, el, fill, withAttributes } from '../../views/dom/base/elements.ts';
import type { EarlierSession } from './contract.ts';
import { ask } from './server.ts';

export async function pickEarlierSession(parent: Element, open: (threadId: string) => unknown): Promise<void> {
  const status = withAttributes(el('p', '', 'Asking the agent…'), { role: 'status' });
  const list = el('div', 'acp-earlier-list');
  const close = button('button', 'Close', () => dialog.close());
  const dialog: HTMLDialogElement = el('dialog', 'acp-earlier', el('h2', '', 'Earlier sessions'), status, list, close);
  dialog.onclose = () => dialog.remove();
  parent.append(withAttributes(dialog, { 'aria-label': 'Earlier sessions' }));
  dialog.showModal();

  const complain = (error: unknown) => fill(status, messageOf(error));
  async function load({ sessionId, title }: EarlierSession): Promise<void> {
    fill(status, 'Loading…');
    await open((await ask<{ threadId: string }>('load', { sessionId, title })).threadId);
    dialog.close();
  }
  function row(session: EarlierSession): HTMLElement {
    const time = new Date(session.updatedAt ?? Number.NaN);
    const element = button('acp-command', session.title || session.sessionId, () => void load(session).catch(complain));
    if (time.getTime()) element.append(' ', el('span', '', time.toLocaleString()));
    return element;
  }
  await ask<EarlierSession[]>('sessions').then((sessions) => {
    fill(status, sessions.length === 0 && 'The agent has none in this folder.');
    fill(list, ...sessions.map(row));
  }, complain);
}
