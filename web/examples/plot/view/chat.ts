// The chat, with the cards and the suggestions that are particular to charts.
import type { Session, ToolPart } from 'runglass';
import { mountChat } from 'runglass/dom';
import { component, type PageContext } from 'runglass/tools';
import { byId, create } from '../../notes/page.ts';
import { question } from '../agent/tools.ts';
import { branchOf, chartIn, dataIdIn } from '../branch.ts';
import { describe, type Workspace } from '../workspace.ts';
import { action } from './data-panel.ts';

export const MOCK_PROMPT = 'Plot some mock revenue data';

/** Takes the place of the buttons on a step's card where they would lead nowhere. The style sheet hides those. */
const stepNote = (session: Session, workspace: Workspace) => (host: HTMLElement) => {
  const lost = create('p', '', 'The page was closed during this step, so its result was not kept.');
  const dismiss = action('Mark as failed', () => part && session.resolveOutcome(part.id, 'failed'));
  const note = host.appendChild(create('div', 'ask', lost, dismiss));
  let part: ToolPart | undefined;

  function update(next = part): void {
    part = next;
    const { chart, data } = workspace.shown();
    const isShown = part && (chartIn(part) ? chartIn(part)?.chartId === chart?.id : dataIdIn(part) === data?.id);
    note.hidden = !part?.outcomeUnknown;
    // To undo a step that a later one has replaced would change nothing.
    host.classList.toggle('no-buttons', Boolean(part?.outcomeUnknown || (part?.undoable && !isShown)));
  }
  return { update, dispose: workspace.subscribe(() => update()) };
};

export function showChat(session: Session, workspace: Workspace, context: PageContext, pickFile: () => void) {
  const dataQuestion = component(question, ({ reason }, { part }) => {
    if (part.status !== 'awaiting_input') return undefined;
    const { file } = workspace.shown();
    const earlier = file ? [action(`Use ${file.name}`, () => session.respond(part.id, describe(file)))] : [];
    const mock = action('Use mock data', () => session.respond(part.id, { mock: true }));
    return create('div', 'ask', create('p', '', reason), ...earlier, action('Upload a CSV', pickFile), mock);
  });
  const step = stepNote(session, workspace);

  return mountChat(byId('chat'), session, {
    plugins: [context],
    tools: { ask_for_data: dataQuestion, mock_data: step, update_chart: step },
    foldSteps: false,
    // A file in a message would hand the model its rows.
    attachments: false,
    strings: {
      welcomeTitle: 'What shall we plot?',
      welcomeNote: 'A script answers until you connect a model. Either can be wrong, so check what matters.',
      signedOut: 'The model’s server refused the key',
      signInAgain: 'Enter another under Model, then retry.',
      // There is no backend to confirm a stop, and none that could go on acting.
      stopUnconfirmed: 'Stopped. No tool runs outside this page.',
      // The code of a step that was stopped may well have begun to run.
      stopNothingHappened: 'Stopped.',
      stopNeverRan: (steps) => `${steps.map((title) => `“${title}”`).join(' and ')} changed nothing.`,
    },
    welcome: {
      can: ['Build a chart from a CSV file or mock data', 'Change what you point at', 'Follow your style guide'],
      willNot: ['Upload your file: it gets a summary, and a picture of the chart'],
    },
    suggestions({ messages }) {
      if (messages.length === 0) return ['Make a chart', MOCK_PROMPT];
      const { chartId } = branchOf(messages);
      const drawn = messages
        .flatMap(({ parts }) => parts)
        .find((part) => chartId && chartIn(part)?.chartId === chartId) as ToolPart<{ description: string }> | undefined;
      const others = ['bar', 'pie'].filter((kind) => drawn && !drawn.input.description.includes(`${kind} chart`));
      return others.map((kind) => `Make it a ${kind} chart`);
    },
  });
}
