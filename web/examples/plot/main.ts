import 'runglass/styles.css';
import 'runglass/tools.css';
import './plot.css';
import { createSession, ToolCancelled } from 'runglass';
import { mountChat } from 'runglass/dom';
import { component, pageContext } from 'runglass/tools';
import { byId, create } from '../notes/page.ts';
import { connectModel } from './agent/model.ts';
import { createTools, question } from './agent/tools.ts';
import { onFile, showData, showNotice } from './view/data-panel.ts';
import { mountStage } from './view/stage.ts';
import { mountStyleGuide } from './view/style-guide.ts';
import { createWorkspace, describe } from './workspace.ts';

const MOCK_PROMPT = 'Plot some mock revenue data';

const workspace = createWorkspace(() => {
  showData(workspace.data.latest());
  stage.show(workspace.plots.latest());
  context.refresh();
});
const stage = mountStage(() => context.refresh());
const style = mountStyleGuide(() => {
  context.refresh();
  if (workspace.plots.latest()) void session.send('Restyle the chart to follow the style guide.');
});

function summary() {
  const dataset = workspace.data.latest();
  return dataset && describe(dataset);
}

const context = pageContext({
  'Data summary': () => summary() && { data: summary() },
  'Style guide': () => ({ data: style() }),
  ...stage.providers,
});

const session = createSession({
  protocol: 'openai-chat',
  url: 'chat/completions',
  fetch: connectModel(),
  tools: createTools(workspace),
  context: context.take,
});

const pickFile = () => byId('file').click();
const action = (label: string, onclick: () => void) => Object.assign(create('button', 'rg-button', label), { onclick });

const dataQuestion = component(question, ({ reason }, { part }) => {
  if (part.status !== 'awaiting_input') return undefined;
  const mock = action('Use mock data', () => session.respond(part.id, { mock: true }));
  return create('div', 'ask', create('p', '', reason), action('Upload a CSV', pickFile), mock);
});

const chat = mountChat(byId('chat'), session, {
  plugins: [context],
  tools: { ask_for_data: dataQuestion },
  // A file in a message would hand the model its rows.
  attachments: false,
  strings: { welcomeTitle: 'What shall we plot?' },
  welcome: {
    can: ['Build a chart from a CSV file or mock data', 'Change whatever you point at', 'Follow your style guide'],
    willNot: ['Upload your file: it gets a summary, and a picture of the chart'],
  },
  suggestions({ messages }) {
    if (workspace.plots.latest()) return ['Make it an area chart', 'Make it a bar chart'];
    return messages.length === 0 ? ['Make a chart', MOCK_PROMPT] : [];
  },
});

onFile(async (file) => {
  showNotice(`Reading ${file.name}…`);
  try {
    await workspace.upload(file);
  } catch (error) {
    if (!(error instanceof ToolCancelled)) showNotice(`${file.name}: ${(error as Error).message}`, true);
    return;
  }
  showNotice('');
  const { blocker } = session.getSnapshot().run;
  if (blocker?.name === 'ask_for_data') return void session.respond(blocker.toolCallId, summary());
  chat.composer.text ||= 'Plot this data';
  chat.composer.focus();
});

byId('upload').onclick = byId('empty-upload').onclick = pickFile;
byId('empty-mock').onclick = () => session.send(MOCK_PROMPT);
