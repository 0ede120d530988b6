// The script's next step. It reports a change only after the page has drawn it.
import { DATA_LABEL } from '../branch.ts';
import { presets, type Style } from '../styles.ts';
import { chartCode, MOCK_CODE } from './chart-code.ts';
import { descriptionOf, listed, subjectOf } from './chart-spec.ts';
import { callBehind, contextOf, type Message, type Selection, stateOf, textsOf } from './history.ts';
import { type Data, firstPlan, type Plan } from './plan.ts';
import { sourceIn, understand } from './request.ts';
import { literal, Refusal } from './words.ts';

export interface Reply {
  text?: string;
  call?: [name: string, input: object];
}

/** Either a chart to draw, with what to say once it shows, or only words. */
type Decision = Reply & { plan?: Plan };

const COLUMNS_LISTED = 12;
const MOCK: Reply = { call: ['mock_data', { name: 'Revenue by region', code: MOCK_CODE }] };
const ASK: Reply = { call: ['ask_for_data', { reason: 'What should I plot?' }] };
const UNCHANGED = 'The chart already looks like that, so nothing changed.';
const UNTOLD = 'Your message had no data summary, so I kept to the data that I knew.';
/** How Runglass begins the result of a call that Stop or a reload cut off. Such a call is worth making again. */
const CUT_OFF = /^(This call was |Error: The user checked)/;
/** What Runglass sends for the user when they press Continue. */
const CONTINUE = 'Continue from where your answer was cut off.';

const ASKS_FOR_HELP = /^\W*(help( me)?|hi|hello|hey|what (else )?can (you|I) (do|say|ask))\W*$/i;

function help(data: Data, plan: Plan): string {
  const names = data.columns.slice(0, COLUMNS_LISTED).map(({ name }) => name);
  const example = `Plot ${plan.measures[0] ?? 'count'} by ${plan.x}`;
  return `I follow a script, which knows requests like these:

- “${literal(example)}”, with ${data.columns.length > names.length ? 'columns such as' : 'the columns'} ${literal(listed(names))}
- “Make it a pie chart”, or a bar, line, area or scatter chart
- “Make it red”, “Change the title to Sales” or “Remove the legend”
- “Remove this”, after you select a part of the chart

For anything else, connect a model under **Model**.`;
}

const hasLoadedData = (messages: Message[], prompt: Message) =>
  messages
    .slice(messages.indexOf(prompt))
    .some((message) => message.role === 'tool' && callBehind(message, messages).output?.columns);

function decide(messages: Message[], prompt: Message): Decision {
  const text = textsOf(prompt)[0] ?? '';
  const { data, chart } = stateOf(messages);
  const isDataNew = hasLoadedData(messages, prompt);
  if (/^\W*(thanks|thank you)\W*$/i.test(text)) return { text: 'You are welcome.' };
  if (/^\W*(undo|go back)( that| it)?\W*$/i.test(text))
    return { text: 'I cannot undo. Press **Undo** on the step that drew the chart.' };
  const { source, rest } = sourceIn(text);
  const load: Reply | undefined = source && (source === 'mock' ? MOCK : { call: ['use_file', {}] });
  if (!data) return load ?? ASK;

  const guide = messages.map((message) => contextOf<Style>(message, 'Style guide')).findLast(Boolean) ?? presets.Clean;
  const plan = chart?.plan ?? firstPlan(data, guide);
  const selection = chart?.plan && contextOf<Selection>(prompt, 'Selection');
  const situation = { plan, data, guide, selection, labels: chart?.plan ? chart.labels : {} };
  const understood = understand(text, situation) ?? (isDataNew ? understand(rest, situation) : undefined);
  // Words such as "my file" ask for that data, unless the request needs them for something else, such as a title.
  const needsItsWords = () => understood && JSON.stringify(understood) !== JSON.stringify(understand(rest, situation));
  if (load && !isDataNew && !needsItsWords()) return load;
  const apology = ASKS_FOR_HELP.test(text) ? '' : 'I did not understand that, so I changed nothing. ';
  if (!understood && !isDataNew) return { text: apology + help(data, plan) };

  const { plan: next = plan, changes = [] } = understood ?? {};
  const isOtherChart = descriptionOf(next, data) !== descriptionOf(plan, data);
  const isDescribed = !chart?.plan || isOtherChart || changes.some(({ said }) => !said);
  const hasNumbers = data.columns.some(({ type }) => type === 'number');
  const kind = `${next.mark === 'area' ? 'an' : 'a'} ${next.mark} chart`;
  const sentences = [
    source === 'mock' && isDataNew && 'I made up revenue for three regions, which is the only mock data that I know.',
    !understood && 'I did not understand the rest of your request, so I chose the columns myself.',
    (isDescribed || !understood) && `This is ${kind} of “${subjectOf(next, data)}”, from ${data.name}.`,
    !chart && !hasNumbers && next.measures.length === 0 && 'No column holds amounts, so I counted the rows.',
    ...changes.map(({ said }) => said),
    !chart && 'Click or drag on it to point at something.',
  ];
  return { plan: next, text: literal(sentences.filter(Boolean).join(' ')) };
}

function step(messages: Message[]): Reply {
  const prompt = messages.findLast(
    (message) => message.role === 'user' && !textsOf(message)[0]?.startsWith(CONTINUE),
  ) as Message;
  const last = messages.findLast(({ role }, index) => role === 'tool' && index > messages.indexOf(prompt));
  const result = last && callBehind(last, messages);
  if (last && result?.name === 'update_chart' && result.output) {
    const before = messages.slice(0, messages.indexOf(last));
    const report = result.output.changed ? decide(before, prompt).text : UNCHANGED;
    const isToldOfData = contextOf(prompt, DATA_LABEL) || hasLoadedData(before, prompt);
    return { text: isToldOfData ? report : `${report} ${UNTOLD}` };
  }
  if (result?.output?.mock) return MOCK;
  if (result && !result.output && !CUT_OFF.test(result.text)) {
    return result.name === 'use_file'
      ? ASK
      : { text: `That did not work, so the chart is as it was. ${literal(result.text.replace(/^Error: /, ''))}` };
  }
  const { plan, ...decision } = decide(messages, prompt);
  const data = stateOf(messages).data as Data;
  return plan
    ? { call: ['update_chart', { description: descriptionOf(plan, data), code: chartCode(plan, data) }] }
    : decision;
}

export function reply(messages: Message[]): Reply {
  try {
    return step(messages);
  } catch (error) {
    if (error instanceof Refusal) return { text: `The chart is as it was. ${literal(error.message)}` };
    throw error;
  }
}
