// What the script can learn from a request: the data in use, its last chart, and what the user points at.
import type { Cell } from '../data/table.ts';
import { planIn } from './chart-code.ts';
import type { Data, Plan } from './plan.ts';

export interface Message {
  role: string;
  content: string | { text?: string }[] | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface Selection {
  contains: { kind: string; values?: Record<string, Cell> }[];
  more?: number;
}

export interface DrawnChart {
  /** Absent if a real model drew it. */
  plan?: Plan;
  /** The names on its axis, as `x`, and in its legend, as `series`. */
  labels: Record<string, string[]>;
}

export const textsOf = ({ content }: Message) =>
  typeof content === 'string' ? [content] : (content ?? []).map(({ text = '' }) => text);

export function contextOf<Value>(message: Message, label: string): Value | undefined {
  const heading = `[Page context: ${label}]\n`;
  const found = textsOf(message).find((text) => text.startsWith(heading));
  // A note from Runglass may follow on later lines.
  return found && JSON.parse(found.slice(heading.length).split('\n')[0] as string);
}

/** A result that is not JSON is an error, or says that the call was stopped. */
export function callBehind(result: Message, messages: Message[]) {
  const call = messages.flatMap(({ tool_calls = [] }) => tool_calls).findLast(({ id }) => id === result.tool_call_id);
  const [text = ''] = textsOf(result);
  return {
    ...call?.function,
    text,
    output: text.startsWith('{"') ? JSON.parse(text.split('\n')[0] as string) : undefined,
  };
}

/** Runglass tells a model of each undo in a note at the end of the next message. */
function undoneCalls(messages: Message[]): Set<string | undefined> {
  const notes = messages
    .flatMap(textsOf)
    .join('\n')
    .matchAll(/^\{"toolCallId":"([^"]+)".*"undo":"done"/gm);
  return new Set(Array.from(notes, ([, id]) => id));
}

export function stateOf(messages: Message[]): { data?: Data; chart?: DrawnChart } {
  const undone = undoneCalls(messages);
  const withdrawn = new Set<string>();
  const datasets: Data[] = [];
  const charts: (DrawnChart & { dataId?: string })[] = [];
  for (const message of messages) {
    if (message.role === 'user') datasets.push(...[contextOf<Data>(message, 'Data summary') ?? []].flat());
    if (message.role !== 'tool') continue;
    const { name, arguments: input = '', output } = callBehind(message, messages);
    if (undone.has(message.tool_call_id)) withdrawn.add(output?.id);
    else if (output?.columns) datasets.push(output);
    else if (output?.changed && name === 'update_chart') {
      charts.push({ plan: planIn(JSON.parse(input).code), labels: output.labels, dataId: datasets.at(-1)?.id });
    }
  }
  const data = datasets.findLast(({ id }) => !withdrawn.has(id));
  const chart = charts.findLast(({ dataId = '' }) => !withdrawn.has(dataId));
  return { data, chart: chart?.dataId === data?.id ? chart : undefined };
}
