import 'runglass/styles.css';
import 'runglass/tools.css';
import '../navigation.ts';
import './plot.css';
import type { Session } from 'runglass';
import { createThreads, indexedDbStore } from 'runglass/threads';
import { pageContext } from 'runglass/tools';
import { byId } from '../notes/page.ts';
import { connectModel } from './agent/model.ts';
import { createTools } from './agent/tools.ts';
import { DATA_LABEL } from './branch.ts';
import { createShelf } from './shelf.ts';
import type { Style } from './styles.ts';
import { MOCK_PROMPT, showChat } from './view/chat.ts';
import { showData, showNotice } from './view/data-panel.ts';
import { mountStage } from './view/stage.ts';
import { mountStyleGuide } from './view/style-guide.ts';
import { mountUpload } from './view/upload.ts';
import { createWorkspace, describe } from './workspace.ts';

const STYLE = 'style';

let session: Session | undefined;
let chat: ReturnType<typeof showChat> | undefined;
let unsubscribe: (() => void) | undefined;

const shelf = createShelf((text) => showNotice(text, true));
const workspace = createWorkspace(shelf, () => session?.getSnapshot().messages ?? []);
const savedStyle = await shelf.get<Style>(STYLE);
const stage = mountStage(() => context.refresh());

const style = mountStyleGuide(savedStyle, (applied) => {
  void shelf.put(STYLE, applied);
  context.refresh();
  if (workspace.shown().chart) void session?.send('Restyle the chart to follow the style guide.');
});

const context = pageContext({
  [DATA_LABEL]() {
    const { data } = workspace.shown();
    return data && { data: describe(data) };
  },
  'Style guide': () => ({ data: style() }),
  ...stage.providers,
});

/** Gives false if the agent is not waiting for data. */
function answerQuestion(answer: object): boolean {
  const blocker = session?.getSnapshot().run.blocker;
  if (blocker?.name !== 'ask_for_data') return false;
  void session?.respond(blocker.toolCallId, answer);
  return true;
}

const upload = mountUpload(async (dataset, name) => {
  const file = await workspace.addFile(dataset, name);
  if (answerQuestion(describe(file)) || !chat) return;
  chat.composer.text ||= 'Plot this data';
  chat.composer.focus();
});

workspace.subscribe(() => {
  const { data, chart, isLost } = workspace.shown();
  showData(data);
  stage.show(chart);
  context.refresh();
  if (isLost) showNotice('The browser no longer has this data or chart. Upload the file again.', true);
});

const threads = createThreads({
  store: indexedDbStore('plot-agent'),
  session: {
    protocol: 'openai-chat',
    url: 'chat/completions',
    fetch: connectModel(),
    tools: createTools(workspace, stage.room),
    context: context.take,
  },
});

async function showThread(): Promise<void> {
  const { session: current, problems } = threads.getSnapshot();
  if (problems[0]) showNotice(`This chat cannot be saved or read. ${problems[0].message}`, true);
  if (current === session) return;
  chat?.dispose();
  unsubscribe?.();
  session = current;
  unsubscribe = session?.subscribe(workspace.refresh);
  chat = undefined;
  // The chat comes second, as a message sent before this would go without the data.
  await workspace.refresh();
  if (current && current === session) chat = showChat(current, workspace, context, upload.pick);
}
threads.subscribe(showThread);
void threads.ready.then(showThread);

byId('upload').onclick = byId('empty-upload').onclick = upload.pick;
byId('empty-mock').onclick = () => {
  if (!answerQuestion({ mock: true }) && !session?.getSnapshot().run.working) void session?.send(MOCK_PROMPT);
};
byId('clear-form').onsubmit = async (event) => {
  event.preventDefault();
  byId('clear-form').hidePopover();
  upload.cancel();
  // A chat with no messages yet is not replaced, so it would keep its draft.
  if (chat) chat.composer.text = '';
  const { threads: stored } = threads.getSnapshot();
  threads.create();
  await Promise.all([...stored.map(({ id }) => threads.delete(id)), shelf.clearAllBut(STYLE)]);
  await workspace.refresh();
};
