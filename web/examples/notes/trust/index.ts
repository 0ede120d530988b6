// The notes assistant's citations, support levels, memory and notifications.
import 'runglass/trust.css';
import './panels.css';
import type { ChatOptions, ChatPlugin } from 'runglass/dom';
import { createMemory, memoryUse, mountMemory } from 'runglass/memory';
import { createNotifications, mountNotifications } from 'runglass/notifications';
import type { Script } from 'runglass/testing';
import { type TrustOptions, trust } from 'runglass/trust';
import type { Note } from '../note-cards.ts';
import { byId, create } from '../page.ts';
import { sampleNotice } from './notices.ts';

function button(label: string, onclick: () => void): HTMLButtonElement {
  return Object.assign(create('button', 'rg-button', label), { type: 'button', onclick });
}

/** Adds a button to the sidebar that opens a dialog. `mount` fills it, and gives the way to empty it. */
function addPanel(title: string, mount: (body: HTMLElement) => () => void): HTMLButtonElement {
  return button(title, () => {
    const body = create('div', '');
    const head = create(
      'div',
      'panel-head',
      create('h2', '', title),
      button('Close', () => dialog.close()),
    );
    const dialog = Object.assign(create('dialog', 'panel', head, body), { ariaLabel: title });
    const unmount = mount(body);
    dialog.setAttribute('closedby', 'any');
    dialog.onclose = () => {
      unmount();
      dialog.remove();
    };
    document.body.append(dialog);
    dialog.showModal();
  });
}

function notificationsPanel(body: HTMLElement): () => void {
  const notifications = createNotifications();
  const rates = create('p', 'panel-remark');
  const showRates = () => {
    const rows = notifications.getSnapshot().clickThrough;
    const lines = rows.map(({ type, hour, sent, clicked }) => `${type} at ${hour}:00, ${clicked} of ${sent}`);
    rates.textContent = `Three may show in a day. ${lines.length > 0 ? `Opened: ${lines.join('; ')}.` : ''}`;
  };
  notifications.subscribe(showRates);
  showRates();
  const { dispose } = mountNotifications(body, notifications);
  body.append(
    rates,
    button('Send a sample', () => notifications.offer(sampleNotice())),
  );
  return dispose;
}

/** The sample notes are whatever the scripts' searches find. */
function noteBodies(scripts: Script[]): Map<string | undefined, string> {
  const calls = scripts.flatMap(({ steps }) => steps.flatMap((step) => step.calls ?? []));
  const notes = calls.flatMap(({ output }): Note[] => Object(output).notes ?? []);
  return new Map(notes.map(({ id, body }) => [`https://example.com/notes/${id}`, body]));
}

/** Adds the panels to the page, and gives what the chat needs. `?unsourced=hide` or `note` tries the other ways. */
export function setUpTrust(scripts: Script[]): { plugin: ChatPlugin; data: ChatOptions['data'] } {
  const memory = createMemory({ backend: '/api/memory' });
  const panels = [
    addPanel('Memory', (body) => mountMemory(body, memory).dispose),
    addPanel('Notifications', notificationsPanel),
  ];
  byId('sidebar')
    .querySelector('.settings')
    ?.prepend(create('div', 'panel-buttons', ...panels));

  const bodies = noteBodies(scripts);
  const query = new URLSearchParams(location.search);
  const unsourced = (query.get('unsourced') ?? 'mark') as TrustOptions['unsourced'];
  const plugin = trust({ unsourced, levels: true, read: ({ url }) => bodies.get(url) });
  return { plugin, data: { memory: memoryUse(memory) } };
}
