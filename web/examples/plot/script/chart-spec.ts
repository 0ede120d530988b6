// All of a chart that follows from its plan and the data's summary, with no look at the rows.
import type { Style } from '../styles.ts';
import {
  aggregateOf,
  CATEGORIES_MAX,
  columnOf,
  type Data,
  isAlong,
  isCategory,
  isRound,
  isSequence,
  type Plan,
  rolesOf,
  SERIES_MAX,
} from './plan.ts';

const DOTS_MAX = 5000;
const POINTS_MAX = 40_000;
const MARK_TYPES = { bar: 'bar', line: 'line', area: 'area', scatter: 'circle', pie: 'arc', donut: 'arc' };
const TICK_FORMATS = {
  minutes: '%H:%M',
  hours: '%H:%M',
  date: '%b %-d',
  week: '%b %-d',
  month: '%b %Y',
  quarter: '%b %Y',
  year: '%Y',
};

export const listed = (names: string[]) => new Intl.ListFormat('en-GB').format(names);
const capital = (text: string) => text.replace(/^./, (letter) => letter.toUpperCase());
const measuresName = ({ measures }: Plan) => listed(measures) || 'number of rows';

/** Such as "Revenue by Month". */
export function subjectOf(plan: Plan, data: Data): string {
  const { x, series } = rolesOf(plan, data);
  const by = [x, series].flatMap((name) => (name === plan.x && plan.period) || name || []);
  const aggregate = plan.measures.length > 0 && plan.aggregate ? `${plan.aggregate} ` : '';
  return capital(`${aggregate}${measuresName(plan)}${by.length > 0 ? ` by ${listed(by)}` : ''}`);
}

export const descriptionOf = (plan: Plan, data: Data) => `${subjectOf(plan, data)} (${plan.mark} chart)`;

function valueTitle(plan: Plan, data: Data, aggregate?: string): string {
  const [unit, other] = new Set(plan.measures.map((name) => columnOf(data, name)?.unit));
  const name = measuresName(plan);
  const isSaid = !aggregate || plan.measures.length === 0 || name.toLowerCase().startsWith(aggregate);
  return `${capital(isSaid ? name : `${aggregate} ${name}`)}${unit && !other ? ` (${unit})` : ''}`;
}

/** What the code in chart-code.ts is to do with the rows. */
export function stepsFor(plan: Plan, data: Data) {
  const { x, series } = rolesOf(plan, data);
  const column = columnOf(data, x);
  const aggregate = aggregateOf(plan, data);
  const [along, across] = !x ? ['x', 'theta'] : isAlong('y', plan) ? ['y', 'x'] : ['x', 'y'];
  const isRanked = isCategory(column) && !isSequence(column);
  return {
    x,
    series,
    seriesPeriod: series === plan.x ? plan.period : undefined,
    measures: plan.measures,
    aggregate,
    along,
    across,
    isCategorical: isCategory(column),
    isDate: column?.type === 'date',
    combinedTitle: valueTitle(plan, data, aggregate),
    notes: plan.only.length > 0 ? [`Only ${listed(plan.only.map(({ value }) => String(value)))}`] : [],
    categoriesMax: plan.top ?? (isRanked ? CATEGORIES_MAX : undefined),
    labelsMax: isRanked ? Math.max(plan.top ?? 0, CATEGORIES_MAX) : CATEGORIES_MAX + 1,
    seriesMax: SERIES_MAX,
    dotsMax: DOTS_MAX,
    pointsMax: POINTS_MAX,
  };
}

function configFor({ text, background, font, grid }: Style) {
  const ink = { labelColor: text, titleColor: text, labelFontSize: 12, titleFontSize: 12 };
  const faint = { gridColor: text, gridOpacity: 0.12, domainColor: text, domainOpacity: 0.3 };
  return {
    background,
    font,
    view: { stroke: null },
    mark: { invalid: 'break-paths-show-domains' },
    title: { color: text, subtitleColor: text, fontSize: 16, anchor: 'start', offset: 14 },
    axis: { ...ink, ...faint, grid, ticks: false, labelPadding: 8, titlePadding: 8 },
    legend: ink,
  };
}

function alongAxis(plan: Plan, data: Data) {
  const column = columnOf(data, plan.x);
  const field = { field: 'x', title: plan.xTitle ?? (plan.period ? capital(plan.period) : plan.x) };
  const spaced = { grid: false, labelOverlap: true, labelSeparation: 10 };
  if (isHistogram(plan, data)) return { ...field, type: 'quantitative', bin: { maxbins: 20 }, axis: spaced };
  if (plan.mark === 'bar' || isCategory(column)) return { ...field, type: 'ordinal', axis: { grid: false } };
  if (column?.type === 'date') return { ...field, type: 'temporal', axis: { ...spaced, format: TICK_FORMATS } };
  const years = column?.type === 'year' ? { format: 'd', tickMinStep: 1 } : undefined;
  return { ...field, type: 'quantitative', scale: { zero: false, nice: !years }, axis: { ...spaced, ...years } };
}

export function isHistogram(plan: Plan, data: Data): boolean {
  const column = columnOf(data, plan.x);
  return plan.mark === 'bar' && plan.measures.length === 0 && column?.type === 'number' && column.distinct > SERIES_MAX;
}

export function specFor(plan: Plan, data: Data) {
  const { x, series, along, across, aggregate } = stepsFor(plan, data);
  const unless = <Part>(name: string, part: Part) => (plan.hidden.includes(name) ? null : part);
  const hasSeries = Boolean(series) || plan.measures.length > 1;
  // Averages, or measures of different things, add up to nothing.
  const isGrouped = hasSeries && (plan.isGrouped ?? (aggregate !== 'total' || plan.measures.length > 1));
  const position = alongAxis(plan, data);
  const value = {
    field: 'y',
    type: 'quantitative',
    title: plan.yTitle ?? valueTitle(plan, data),
    aggregate: isHistogram(plan, data) ? 'sum' : undefined,
  };
  const scale = plan.mark === 'scatter' ? { zero: false } : undefined;
  const stack = isGrouped ? null : undefined;
  const valueAxis = {
    tickCount: 5,
    tickMinStep: plan.measures.length === 0 ? 1 : undefined,
    domain: false,
    labelExpr: 'abs(datum.value) >= 1e6 ? replace(format(datum.value, "~s"), "G", "B") : datum.label',
  };
  const positions = x
    ? {
        [along]: { ...position, axis: unless(`${along} axis`, position.axis) },
        [across]: { ...value, scale, stack, axis: unless(`${across} axis`, valueAxis) },
        [`${along}Offset`]:
          isGrouped && position.type === 'ordinal' && plan.mark === 'bar' ? { field: 'series', sort: null } : undefined,
      }
    : { theta: value };
  // Names speak for themselves, and numbers do not.
  const legendTitle = series && columnOf(data, series)?.type !== 'text' ? series : null;
  const beside = across === 'x' ? { align: 'left', dx: 4 } : { baseline: 'bottom', dy: -4 };
  return {
    title: unless('title', { text: plan.title ?? subjectOf(plan, data) }) ?? undefined,
    mark: {
      type: MARK_TYPES[plan.mark],
      color: plan.color ?? plan.style.colors[0],
      ...(plan.mark === 'line' && { strokeWidth: 2.5 }),
      ...(plan.mark === 'area' && isGrouped && { opacity: 0.55 }),
      ...(plan.mark === 'donut' && { innerRadius: { expr: 'min(width, height) / 4' } }),
      ...(isRound(plan) && { stroke: plan.style.background }),
    },
    encoding: {
      ...positions,
      color: hasSeries ? { field: 'series', title: legendTitle, legend: unless('legend', {}) } : undefined,
    },
    labels: plan.showsValues &&
      canShowValues(plan, data) && {
        mark: { type: 'text', fontSize: 11, ...beside },
        encoding: { text: { field: 'y', type: 'quantitative', format: ',.2~f' }, color: { value: plan.style.text } },
      },
    config: configFor(plan.style),
  };
}

/** A label has no clear place on a stack or a pie. */
export function canShowValues(plan: Plan, data: Data): boolean {
  const isSingle = !plan.series && plan.measures.length < 2;
  const isApart = plan.mark === 'line' || plan.mark === 'scatter' || (plan.mark === 'bar' && plan.isGrouped === true);
  return !isRound(plan) && !isHistogram(plan, data) && (isSingle || isApart);
}
