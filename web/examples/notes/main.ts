// A notes assistant: a session, the chat, and two tools with a view of their own.
import 'runglass/styles.css';
import 'runglass/devtools.css';
import './notes.css';
import type { Protocol, Session } from 'runglass';
import { createDevtools, mountDevtoolsPanel } from 'runglass/devtools';
import { type ChatOptions, type MountedChat, mountChat } from 'runglass/dom';
import { speech } from 'runglass/speech';
import type { Script } from 'runglass/testing';
import { type Note, noteCards } from './note-cards.ts';
import { byId, create } from './page.ts';
import { setUpTrust } from './trust/index.ts';

const scripts: Script[] = await (await fetch('/api/scripts')).json();
const query = new URLSearchParams(location.search);
const protocol = byId<HTMLSelectElement>('protocol');
const theme = byId<HTMLSelectElement>('theme');

const trust = setUpTrust(scripts);
const chatOptions: ChatOptions = {
  data: trust.data,
  tools: {
    search_notes: noteCards(({ notes }: { notes: Note[] }) => notes),
    read_note: noteCards((note: Note) => [note]),
  },
  welcome: {
    can: ['Search and read your notes', 'Summarise them and save drafts', 'Send email for you'],
    willNot: ['Change or delete a note', 'Look anything up on the web', 'Say that something happened without knowing'],
  },
  suggestions: scripts.slice(0, 3).map((script) => script.prompt),
  plugins: query.has('speech') ? [trust.plugin, speech()] : [trust.plugin],
};

let chat: MountedChat | undefined;

const devtools = createDevtools({
  scripts,
  show(store) {
    byId('scripts').querySelector('[aria-current]')?.removeAttribute('aria-current');
    chat?.dispose();
    chat = mountChat(byId('chat'), store, chatOptions);
  },
});
mountDevtoolsPanel(byId('devtools'), devtools);
Object.assign(window, { runglass: devtools });
console.info('Type runglass.help() to play a conversation by hand.');

function newChat(): Session {
  return devtools.createSession({
    protocol: protocol.value as Protocol,
    url: '/api/chat',
    cancel: '/api/chat/cancel',
    lookup: '/api/chat/lookup',
    feedback: '/api/chat/feedback',
    tools: {
      search_notes: { risk: 'read' },
      read_note: { risk: 'read' },
      save_draft: { risk: 'reversible' },
      send_email: { risk: 'irreversible' },
    },
  });
}

function scriptItem({ title, description = '', prompt }: Script): HTMLElement {
  const button = create('button', '', create('strong', '', title));
  button.onclick = () => {
    byId('sidebar').hidePopover();
    void newChat().send(prompt);
    button.ariaCurrent = 'true';
  };
  return create('li', '', button, create('p', '', description));
}

byId('scripts').append(...scripts.map(scriptItem));
byId('new-chat').onclick = protocol.onchange = () => {
  newChat();
  chat?.composer.focus();
};
theme.onchange = () => {
  document.documentElement.dataset.theme = theme.value;
};
if (query.get('protocol') === 'ag-ui') protocol.value = 'ag-ui';
newChat();
