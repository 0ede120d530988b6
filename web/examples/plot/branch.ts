// The thread is the only record of which data and which chart are in use, so Undo, branches and reloads agree with it.
import type { Message, Part } from 'runglass';

export const DATA_LABEL = 'Data summary';

/** What `update_chart` keeps with its call. */
export interface ChartRecord {
  chartId: string;
  dataId: string;
}

export interface Branch {
  /** The data that the agent was last told of. */
  dataId?: string;
  chartId?: string;
}

/** A summary of data, in a message's context or in a tool's result, carries the id of that data. */
export function dataIdIn(part: Part): string | undefined {
  if (part.type === 'text' && part.context === DATA_LABEL) return /\{"id":"(\w+)"/.exec(part.text)?.[1];
  return part.type === 'tool' && part.status === 'completed' ? Object(part.output).id : undefined;
}

export const chartIn = (part: Part) =>
  part.type === 'tool' && part.status === 'completed' ? (part.viewData as ChartRecord | undefined) : undefined;

/** To undo mock data also takes back the charts that were drawn from it. */
export function branchOf(messages: readonly Message[]): Branch {
  const parts = messages.flatMap((message) => message.parts);
  const isUndone = (part: Part) => part.type === 'tool' && part.undo === 'done';
  const withdrawn = new Set(parts.filter(isUndone).map(dataIdIn));
  const standing = parts.filter((part) => !isUndone(part));
  return {
    dataId: standing.map(dataIdIn).findLast((id) => id && !withdrawn.has(id)),
    chartId: standing.map(chartIn).findLast((chart) => chart && !withdrawn.has(chart.dataId))?.chartId,
  };
}
