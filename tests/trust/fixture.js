import 'runglass/styles.css';
import 'runglass/element';
import 'runglass/trust.css';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';
import { createSession } from 'runglass';
import { mountChat, mountThread } from 'runglass/dom';
import { sentenceGate } from 'runglass/gate';
import { createMemory, mountMemory } from 'runglass/memory';
import { createNotifications, mountNotifications } from 'runglass/notifications';
import { Thread } from 'runglass/react';
import { smoothReveal } from 'runglass/reveal';
import { trust } from 'runglass/trust';
import { spokenText } from '../../web/views/dom/base/spoken-text.ts';
import { createWire } from '../browser/wire.js';

const main = document.querySelector('main');
const wire = createWire();
let session;
let view;
let turn;

const source = (sourceId, url = `https://example.com/${sourceId}`) => ({
  type: 'source-url',
  sourceId,
  url,
  title: sourceId,
});

/** Starts an answer that the test goes on with through `wire`. */
async function begin(options, text, markdown) {
  view?.dispose();
  session = createSession({ url: '/chat', fetch: wire.fetch });
  view = mountThread(main, session, { plugins: [trust(options)], markdown });
  const number = wire.requests.length + 1;
  turn = session.send('Hello');
  await wire.request(number);
  wire.begin(text);
}

async function finish(...events) {
  wire.push(...events);
  wire.finish();
  await turn;
  await new Promise(requestAnimationFrame);
}

function mountElsewhere() {
  const plugins = [trust()];
  const element = Object.assign(document.createElement('runglass-chat'), { session, options: { plugins } });
  main.append(element);
  createRoot(main.appendChild(document.createElement('div'))).render(createElement(Thread, { session, plugins }));
}

function mountInDialog() {
  const dialog = main.appendChild(document.createElement('dialog'));
  const notifications = createNotifications({ storage: false });
  for (const id of ['First', 'Second', 'Third']) notifications.offer({ id, type: 'news', title: id });
  mountNotifications(dialog, notifications);
  mountMemory(dialog, createMemory({ backend: () => ({ memories: [{ id: 'm', text: 'Likes tea.' }] }) }));
  dialog.showModal();
}

/** A whole chat on the scripted backend. */
function mountScripted() {
  const tools = { search_notes: { risk: 'read' }, save_draft: { risk: 'reversible' } };
  mountChat(main, createSession({ url: '/api/chat', feedback: '/api/chat/feedback', tools }), { plugins: [trust()] });
}

Object.assign(window, { mountInDialog, mountScripted });
Object.assign(window, { wire, sentenceGate, smoothReveal, source, begin, finish, mountElsewhere, spokenText });
