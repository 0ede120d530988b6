// The page of `runglass acp`: the chat, and the operator's console.
import { mountConsole } from '../entries/console.ts';
import { createThreads, mountThreads } from '../entries/threads.ts';
import { messageOf } from '../session/errors.ts';
import { button, el, fill, group, whenChanged, withAttributes } from '../views/dom/base/elements.ts';
import { cards, choices } from './acp/cards.ts';
import type { News } from './acp/contract.ts';
import { sessionControls } from './acp/controls.ts';
import { pickEarlierSession } from './acp/earlier.ts';
import { followRuns } from './acp/runs.ts';
import { ask } from './acp/server.ts';
import { headers, main } from './shared/server.ts';

/** A second stream for each tab would soon use up the six connections that a browser allows. */
const POLL_MS = 300;

const threads = createThreads({ server: 'api/chat', session: { headers, body: () => ({ choices }) } });
const currentId = () => threads.getSnapshot().currentId;

const chat = el('div', 'acp-view');
const board = el('div', 'acp-view');
const agentName = el('strong');
const folder = el('span', 'acp-folder');
const problem = withAttributes(el('p', 'acp-problem'), { role: 'alert' });
const tabs = [button('button', 'Chat', () => show(chat)), button('button', 'Console', () => show(board))] as const;
const earlier = button('button', 'Earlier sessions', () => void pickEarlierSession(bar, openInChat));
const bar: HTMLElement = el(
  'div',
  'root acp-bar',
  agentName,
  folder,
  earlier,
  group('acp-tabs', 'View', ...tabs),
  problem,
);
earlier.hidden = true;
main.append(bar, chat, board);

function show(view: HTMLElement): void {
  for (const [index, each] of [chat, board].entries()) {
    each.hidden = each !== view;
    tabs[index]?.setAttribute('aria-pressed', String(each === view));
  }
}

function openInChat(threadId: string): Promise<unknown> {
  show(chat);
  return threads.open(threadId);
}

/** A failure shows above the chat, until the next such request succeeds. */
async function askAboutSession(op: string, fields?: object): Promise<void> {
  try {
    await ask(op, { threadId: currentId(), ...fields });
    fill(problem);
  } catch (error) {
    fill(problem, messageOf(error));
    throw error;
  }
}

const controls = sessionControls((id, value) => askAboutSession('set', { id, value }));
const { runs, take } = followRuns(threads, () => show(chat));
const openSession = whenChanged((threadId?: string) => threadId && void askAboutSession('open').catch(() => {}));

mountThreads(chat, threads, { ...cards, plugins: [controls.plugin] });
mountConsole(board, runs);
show(chat);
threads.subscribe(() => openSession(currentId()));
runs.subscribe(() => {
  const waiting = runs.getSnapshot().inbox.length;
  tabs[1].textContent = waiting > 0 ? `Console (${waiting})` : 'Console';
});

await threads.ready;
openSession(currentId());
for (let cursor = 0; ; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
  const threadId = currentId();
  // The threads say so themselves when the server cannot be reached.
  const news = await ask<News>('poll', { cursor, threadId }).catch(() => undefined);
  if (!news) continue;
  cursor = news.cursor;
  document.title = `${news.agent.name} · Runglass`;
  agentName.textContent = news.agent.name;
  folder.textContent = news.agent.folder;
  earlier.hidden = !news.agent.hasSessions;
  if (threadId === currentId()) controls.show(news.session);
  take(news);
}
