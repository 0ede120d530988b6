// The notes assistant's citations, support levels, memory and notifications.
import 'runglass/trust.css';
import './panels.css';
import type { Message, TextPart } from 'runglass';
import type { ChatOptions, ChatPlugin } from 'runglass/dom';
import { createMemory, memoryUse, mountMemory } from 'runglass/memory';
import { createNotifications, mountNotifications } from 'runglass/notifications';
import { type TrustOptions, trust } from 'runglass/trust';
import { NOTES_URL } from '../contract.ts';
import { readNote, textOf } from '../note-text.ts';
import { byId, create } from '../page.ts';
import { sampleNotice } from './notices.ts';

function button(label: string, onclick: () => void): HTMLButtonElement {
  return Object.assign(create('button', 'rg-button', label), { type: 'button', onclick });
}

/** Makes a button that opens a dialog. `mount` fills it, and gives the way to empty it. */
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

/** Only what an answer says of the notes needs a source. What it says of its own actions has their cards as evidence. */
function restsOnNotes(text: TextPart, { parts }: Message): boolean {
  const calls = parts.slice(0, parts.indexOf(text)).filter((part) => part.type === 'tool');
  return parts.some(({ type }) => type === 'source') && calls.length > 0 && calls.every(({ risk }) => risk === 'read');
}

/** Adds the panels to the page, and gives what the chat needs. `?unsourced=hide` or `note` tries the other ways. */
export function setUpTrust(): { plugin: ChatPlugin; data: ChatOptions['data'] } {
  const memory = createMemory({ backend: '/api/memory' });
  const panels = [
    addPanel('Memory', (body) => mountMemory(body, memory).dispose),
    addPanel('Notifications', notificationsPanel),
  ];
  byId('settings').prepend(create('div', 'panel-buttons', ...panels));

  const plugin = trust({
    unsourced: (new URLSearchParams(location.search).get('unsourced') ?? 'mark') as TrustOptions['unsourced'],
    levels: true,
    needsSources: restsOnNotes,
    read: ({ url }) => (url?.startsWith(NOTES_URL) ? readNote(url).then(textOf) : undefined),
  });
  return { plugin, data: { memory: memoryUse(memory) } };
}
