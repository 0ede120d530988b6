// What the script's chart shows. Each request changes the plan, and the chart's code is written anew from it.
import type { Cell, ColumnSummary, Summary } from '../data/table.ts';
import type { Style } from '../styles.ts';

export type Data = Summary & { id: string; name: string };
export type Mark = 'bar' | 'line' | 'area' | 'scatter' | 'pie' | 'donut';
export type Aggregate = 'total' | 'average' | 'median' | 'minimum' | 'maximum';
export type Period = keyof typeof PERIOD_MINUTES;

/** With no column, it tests which of several measures a point is of. */
export interface Test {
  column?: string;
  value: Cell;
  period?: Period;
}

export interface Plan {
  dataId: string;
  mark: Mark;
  x: string;
  /** The columns whose values are drawn. With none, rows are counted. */
  measures: string[];
  series?: string;
  aggregate?: Aggregate;
  period?: Period;
  sort?: 'ascending' | 'descending';
  top?: number;
  isHorizontal?: boolean;
  isGrouped?: boolean;
  /** A row is left out if it passes all the tests of one entry. */
  removed: Test[][];
  only: Test[];
  title?: string;
  xTitle?: string;
  yTitle?: string;
  hidden: string[];
  showsValues?: boolean;
  style: Style;
  color?: string;
  /** By the name of a series, or of a bar. */
  colors: Record<string, string>;
}

export const PERIOD_MINUTES = {
  minute: 1,
  hour: 60,
  day: 1440,
  week: 10_080,
  month: 43_200,
  quarter: 129_600,
  year: 525_600,
};
export const SERIES_MAX = 10;
export const CATEGORIES_MAX = 30;
const DATES_MAX = 3000;
const LONG_LABEL = 14;
const IDENTIFIER =
  /(^|[\s_.])(id|no|index|rank|code|zip|fips|lat|lon|lng|latitude|longitude)\.?$|^(#|column 1$|unnamed)|[a-z]id$/i;
const AMOUNT = /revenue|sales|amount|total|value|close|profit/i;
/** Things that make no sense added up. */
const LEVEL =
  /rate|ratio|price|temp|percent|pct|avg|average|mean|median|\bage\b|score|rating|per.?cap|expect|lifeexp|%/i;
const TIME_NAME = /^(month|week|day|hour|quarter|period|time)$/i;
const STEP_OF_TIME =
  /^(\d\d?:\d\d|\d{4}\W|(q|w|week |fy)\d|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W\d)/i;

export const columnOf = ({ columns }: Summary, name?: string) => columns.find((column) => column.name === name);
export const isCategory = (column?: ColumnSummary) => column?.type === 'text' || column?.type === 'boolean';
export const isTime = (column?: ColumnSummary) => column?.type === 'date' || column?.type === 'year';
export const isRound = ({ mark }: Plan) => mark === 'pie' || mark === 'donut';

/** Whether the x or the y axis is the one with the plan's column `x`. Horizontal bars swap them. */
export const isAlong = (axis: string, { mark, isHorizontal }: Plan) =>
  (axis === 'y') === Boolean(mark === 'bar' && isHorizontal);

/** Text such as "09:00" or "Q1 2026", whose order in the file matters. */
export const isSequence = (column?: ColumnSummary) =>
  column?.type === 'text' && column.first.every((cell) => STEP_OF_TIME.test(String(cell)));

export function aggregateOf(plan: Plan, data: Data): Aggregate | undefined {
  if (plan.measures.length === 0) return 'total';
  if (plan.aggregate) return plan.aggregate;
  if (plan.mark === 'scatter' && columnOf(data, plan.x)?.type === 'number') return undefined;
  return plan.measures.some((name) => LEVEL.test(name + columnOf(data, name)?.unit)) ? 'average' : 'total';
}

/** The columns along the axis and in the legend. A pie has only a legend. */
export function rolesOf(plan: Plan, data: Data): { x?: string; series?: string } {
  if (!isRound(plan)) return plan;
  if (plan.measures.length > 1) return {};
  return { series: isCategory(columnOf(data, plan.x)) ? plan.x : (plan.series ?? plan.x) };
}

/** The finest period that leaves few enough dates to draw. */
function periodFor({ distinct, range = [] }: ColumnSummary): Period | undefined {
  if (distinct <= DATES_MAX || range.length === 0) return undefined;
  const minutes = (Date.parse(String(range[1])) - Date.parse(String(range[0]))) / 60_000;
  return (Object.keys(PERIOD_MINUTES) as Period[]).find((period) => minutes / PERIOD_MINUTES[period] <= DATES_MAX);
}

/** How a column is best drawn along the axis. */
export function axisFor(x: ColumnSummary, measures: string[]) {
  const isLong = x.distinct > CATEGORIES_MAX;
  const isLine = isTime(x) ? x.distinct > 2 : isSequence(x) && isLong;
  const isScatter = x.type === 'number' && measures.length > 0 && !TIME_NAME.test(x.name);
  const mark: Mark = isLine ? 'line' : isScatter ? 'scatter' : 'bar';
  const hasLongLabels = x.first.some((cell) => String(cell).length > LONG_LABEL);
  return {
    x: x.name,
    mark,
    period: periodFor(x),
    isHorizontal: isCategory(x) && !isSequence(x) && (isLong || hasLongLabels),
  };
}

/** The chart for a user who has named no columns. */
export function firstPlan(data: Data, style: Style): Plan {
  const filled = data.columns.filter(({ type }) => type !== 'empty');
  const varied = filled.filter(({ distinct }) => distinct > 1);
  const columns = varied.length > 0 ? varied : filled;
  const categories = columns.filter(isCategory);
  const numbers = columns.filter(({ type, name }) => type === 'number' && !IDENTIFIER.test(name));
  const x = (columns.find(isTime) ??
    columns.find(({ name }) => TIME_NAME.test(name)) ??
    categories.find(({ distinct }) => distinct <= CATEGORIES_MAX) ??
    categories[0] ??
    numbers[0] ??
    data.columns[0]) as ColumnSummary;
  const amounts = numbers.filter((column) => column !== x);
  const measure = amounts.find(({ name }) => AMOUNT.test(name)) ?? amounts[0];
  const measures = measure ? [measure.name] : [];
  const axis = axisFor(x, measures);
  const repeats = x.distinct < data.rows || axis.period;
  const series = categories.find((column) => repeats && column !== x && column.distinct <= SERIES_MAX)?.name;
  return {
    dataId: data.id,
    ...axis,
    measures,
    series,
    removed: [],
    only: [],
    hidden: [],
    colors: {},
    style,
  };
}
