// The page's options are in its hash, so that they outlast a reload.
import 'runglass/styles.css';
import 'runglass/threads.css';
import '../browser/page.css';
import 'runglass/element';
import { createElement, useSyncExternalStore } from 'react';
import { createRoot } from 'react-dom/client';
import { Chat } from 'runglass/react';
import { createThreads, indexedDbStore, mountThreadList, mountThreads } from 'runglass/threads';

const { name, protocol, view, pageTool, noLocks, noResume } = JSON.parse(decodeURIComponent(location.hash.slice(1)));
if (noLocks) Object.defineProperty(navigator, 'locks', { value: undefined });

const backend = {
  protocol,
  url: '/api/chat',
  cancel: '/api/chat/cancel',
  lookup: '/api/chat/lookup',
  feedback: '/api/chat/feedback',
  resume: noResume ? undefined : '/api/chat/resume?threadId={threadId}&runId={runId}',
  tools: { search_notes: { risk: 'read' }, save_draft: { risk: 'reversible' } },
};

// It counts its runs over all tabs and reloads, and returns when the test says.
function pay() {
  localStorage[name] = Number(localStorage[name] ?? 0) + 1;
  return new Promise((resolve) => Object.assign(window, { finishPaying: resolve }));
}
const withPageTool = {
  url: '/call',
  fetch: (url, init) => fetch(init.body.includes('toolCallId') ? '/reply' : url, init),
  tools: { pay: { run: pay } },
};

// `gate` may hold a write back or fail it, before it reaches the real database.
const database = indexedDbStore(name);
async function write(thread, entry) {
  await window.gate?.();
  return database.write(thread, entry);
}
const threads = createThreads({ store: { ...database, write }, session: pageTool ? withPageTool : backend });
const current = () => threads.getSnapshot().session;

const main = document.querySelector('main');
if (view) mountThreadList(main, threads);
else mountThreads(main, threads);
if (view === 'element') {
  const element = main.appendChild(document.createElement('runglass-chat'));
  threads.subscribe(() => {
    if (element.session !== current()) element.session = current();
  });
}
if (view === 'react') {
  function App() {
    const { session } = useSyncExternalStore(threads.subscribe, threads.getSnapshot);
    return session && createElement(Chat, { session });
  }
  createRoot(main.appendChild(document.createElement('div'))).render(createElement(App));
}

Object.assign(window, { threads, database, current, runs: () => Number(localStorage[name] ?? 0) });
