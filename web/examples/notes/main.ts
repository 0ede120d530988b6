// A notes assistant on threads that the server keeps. Its server is tools/backend/assistant.
import 'runglass/styles.css';
import 'runglass/threads.css';
import './notes.css';
import '../navigation.ts';
import type { Session, SnapshotSource, UserAction } from 'runglass';
import { mountChat } from 'runglass/dom';
import { createThreads, mountThreads } from 'runglass/threads';
import { chatOptions, isApprovedByWord } from './chat.ts';
import { ABOUT_URL, ASSISTANT_URL, IMPORT_URL, risks } from './contract.ts';
import { setUpDrawer } from './drawer.ts';
import { byId } from './page.ts';
import { keepTheme } from './theme.ts';

const threads = createThreads({ server: ASSISTANT_URL, session: { tools: risks } });
const drawer = setUpDrawer(showScript);
const [stage, settings] = [byId('stage'), byId('settings')];
let shown: { dispose(): void } | undefined;

function showThreads(): void {
  drawer.endScript();
  shown?.dispose();
  byId('script-bar').hidden = true;
  shown = mountThreads(stage, threads, {
    ...chatOptions,
    onAction: (action) => isApprovedByWord(action, stage) || threads.getSnapshot().session?.dispatch(action),
  });
  stage.querySelector('.rg-thread-list')?.append(settings);
  settings.hidden = false;
}

function showScript(store: SnapshotSource): void {
  function onAction(action: UserAction): void {
    if (isApprovedByWord(action, stage)) return;
    if (action.type === 'send') void askAssistant(action, drawer.history());
    else if (action.type === 'edit') void askAssistant({ type: 'send', text: action.text });
    else void (store as Session).dispatch(action);
  }
  shown?.dispose();
  byId('script-bar').hidden = false;
  // A past state or a pasted recording takes no actions, and so has no composer.
  const isLive = 'send' in store;
  byId('script-note').textContent = isLive ? 'What you type goes to the assistant.' : 'A recorded state, to read only.';
  shown = mountChat(stage, store, { ...chatOptions, onAction: isLive ? onAction : undefined });
}

/** Keeps a script's messages as a thread on the server, and opens it. */
async function openAsThread(messages: unknown[]): Promise<Session | undefined> {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(IMPORT_URL, { method: 'POST', headers, body: JSON.stringify({ messages }) });
  return threads.open((await response.json()).id);
}

/** A script knows only its own lines, so the assistant takes the conversation over. */
async function askAssistant(message: UserAction, history?: unknown[]): Promise<void> {
  const session = (history && (await openAsThread(history).catch(reportError))) || threads.create();
  showThreads();
  await session.dispatch(message);
}

keepTheme(byId('theme'));
byId('leave-script').onclick = showThreads;
showThreads();

const { model } = await (await fetch(ABOUT_URL)).json();
byId('about').textContent = `Sample notes, answered by ${model ?? 'simple rules'}. No email leaves this machine.`;
