// Requests about what is drawn: the kind of chart, its columns, and their order.
import type { ColumnSummary } from '../data/table.ts';
import {
  type Aggregate,
  axisFor,
  columnOf,
  firstPlan,
  isAlong,
  isCategory,
  isRound,
  isTime,
  type Mark,
  PERIOD_MINUTES,
  type Period,
  type Plan,
  type Test,
} from './plan.ts';
import { COLOR, COLORS, columnNamed, each, plain, Refusal, type Rule, type Situation } from './words.ts';

const MARKS: Record<string, Mark> = {
  column: 'bar',
  histogram: 'bar',
  point: 'scatter',
  dot: 'scatter',
  doughnut: 'donut',
};
const AGGREGATES: Record<string, Aggregate> = {
  sum: 'total',
  mean: 'average',
  avg: 'average',
  min: 'minimum',
  max: 'maximum',
};
const AGGREGATE = /^(total|sum|average|mean|avg|median|min|minimum|max|maximum)s?(?: of)?(?: |$)(.*)/;
const MARK = 'bar|column|line|area|scatter|point|dot|pie|donut|doughnut|histogram';
const KIND = `(?:(${COLOR}) )?(?:(horizontal|vertical|stacked|grouped) )?(${MARK})s?(?: ?(?:chart|graph|plot))?`;
const BY =
  /(?:^|,? )(?:(?:(?:split|broken down|grouped|colou?red|and) )?by|per|over|against|vs\.?|versus|across|for each|for every) /;
const [LOW, HIGH] = ['(?:low|small)(?:est)?', '(?:high|large|bigg?)(?:st|est)?'];
const DIRECTION = `(ascending|${LOW} (?:first|to ${HIGH}))|descending|${HIGH} (?:first|to ${LOW})`;
const SORT = new RegExp(
  `^(?:sort|order|rank)(?:ed)?(?: (?:it|them|bars|chart))?(?: by (.+?))??(?:,? (?:in |from )?(?:${DIRECTION})(?: order)?)?$`,
);
const ADVERBS: Record<string, Period> = {
  hourly: 'hour',
  daily: 'day',
  weekly: 'week',
  monthly: 'month',
  quarterly: 'quarter',
  yearly: 'year',
  annual: 'year',
};

type Axis = { column: ColumnSummary; period?: Period };

/** A column, or a period such as "month" of the column of dates. */
function axisNamed(words: string, { data, plan }: Situation): Axis | undefined {
  const column = columnNamed(words, data);
  if (column) return { column };
  const times = [columnOf(data, plan.x), ...data.columns].filter(isTime);
  if (/^(time|date)$/.test(words)) return times[0] && { column: times[0] };
  const dates = times.find((time) => time?.type === 'date');
  return dates && Object.hasOwn(PERIOD_MINUTES, words) ? { column: dates, period: words as Period } : undefined;
}

function measuresNamed(words: string, { data }: Situation): Partial<Plan> | undefined {
  if (!words) return {};
  const columns = each(words, (name) => columnNamed(name, data));
  const text = columns?.find(({ type }) => type !== 'number' && type !== 'year');
  if (text) throw new Refusal(`${text.name} does not hold numbers. I can count its rows: say “Count by ${text.name}”.`);
  if (columns) return { measures: columns.map(({ name }) => name), aggregate: undefined, yTitle: undefined };
  if (/^(count|(count of |number of )?(rows|records))$/.test(words)) return { measures: [], yTitle: undefined };
  return undefined;
}

function valuesNamed(words: string, situation: Situation): Partial<Plan> | undefined {
  const [, aggregate = '', rest = ''] = AGGREGATE.exec(words) ?? [];
  const whole = measuresNamed(words, situation);
  const measures = !whole && aggregate && measuresNamed(rest, situation);
  return (
    whole ?? (measures ? { ...measures, aggregate: AGGREGATES[aggregate] ?? (aggregate as Aggregate) } : undefined)
  );
}

/** "Revenue", "average Revenue by Month and Region", "monthly Revenue" or "split by Region". */
function fieldsNamed(words: string, situation: Situation): Partial<Plan> | undefined {
  const { plan, data } = situation;
  const [adverb = '', ...rest] = words.split(' ');
  const isPeriodic = Object.hasOwn(ADVERBS, adverb) && !columnNamed(words.split(BY)[0] ?? '', data);
  const phrase = isPeriodic ? rest.join(' ') : words;
  // A column's own name may hold a word such as "per", so the longest reading comes first.
  const ends = [...Array.from(phrase.matchAll(new RegExp(BY, 'g')), ({ index }) => index), phrase.length];
  const end = ends.findLast((index) => valuesNamed(phrase.slice(0, index), situation));
  const values = valuesNamed(phrase.slice(0, end), situation);
  const by = phrase.slice(end).split(BY).slice(1);
  if (isPeriodic) by.unshift(ADVERBS[adverb] as string);
  const groups = by.map((piece) => each(piece, (name) => axisNamed(name, situation)));
  if (groups.includes(undefined)) return undefined;
  const axes = groups.flat() as Axis[];
  if (!values) return undefined;
  if (axes.length > 2) throw new Refusal('I can draw by two columns at most.');

  const measures = values.measures ?? plan.measures;
  const names = [...(values.measures ?? []), ...axes.map(({ column, period }) => period ?? column.name)];
  if (new Set(names).size < names.length) throw new Refusal('I cannot draw a column against itself.');
  const isSplit = axes.length === 1 && /^(split|broken down|colou?red|grouped) by /.test(words);
  const [x, series] = isSplit ? [undefined, axes[0]] : axes.toSorted((a, b) => +isTime(b.column) - +isTime(a.column));
  if (series && (series.period || measures.length > 1))
    throw new Refusal('I can split only one measure, and only by a column.');
  const split = { series: series?.column.name ?? (x || measures.length > 1 ? undefined : plan.series) };
  // A removal that the new chart could not show would change its totals unseen.
  const stays = ({ column }: Test) => column !== undefined && column === split.series;
  const filters = { removed: plan.removed.filter((tests) => tests.every(stays)), only: plan.only.filter(stays) };
  const common = { ...values, ...split, ...(words && { ...filters, title: undefined }) };
  if (!x) return common;
  const axis = axisFor(x.column, measures);
  const mark = x.column.name === plan.x && !isRound(plan) ? plan.mark : axis.mark;
  return {
    ...common,
    ...axis,
    mark,
    period: x.period ?? axis.period,
    xTitle: undefined,
    sort: undefined,
    top: undefined,
  };
}

function kindNamed([color, layout, kind = '']: (string | undefined)[]): Partial<Plan> {
  const mark = MARKS[kind] ?? (kind as Mark);
  if (layout && mark !== 'bar' && `${layout} ${mark}` !== 'stacked area')
    throw new Refusal(`I cannot draw a ${layout} ${kind} chart.`);
  return { mark, ...(layout && layoutNamed(layout)), ...(color && { color: COLORS[color] ?? color, colors: {} }) };
}

const layoutNamed = (layout: string): Partial<Plan> =>
  /horizontal|vertical/.test(layout) ? { isHorizontal: layout === 'horizontal' } : { isGrouped: layout !== 'stacked' };

function histogram(words: string, { data, plan }: Situation): Partial<Plan> | undefined {
  const column = words ? columnNamed(words, data) : columnOf(data, plan.measures[0] ?? plan.x);
  return (
    column && {
      ...axisFor(column, []),
      mark: 'bar',
      measures: [],
      series: undefined,
      removed: [],
      only: [],
      title: undefined,
      xTitle: undefined,
      yTitle: undefined,
      sort: undefined,
      top: undefined,
    }
  );
}

/** People also say "Region by Revenue" for "Revenue by Region", and "a scatter chart of Cost and Revenue". */
function withMeasureFirst(words: string, isScatter: boolean, { data }: Situation): string {
  const [, first = '', link, second = ''] = /^(.+?) (by|vs\.?|versus|against|and) (.+)$/.exec(words) ?? [];
  const [a, b] = [columnNamed(first, data), columnNamed(second, data)];
  if (!a || b?.type !== 'number') return words;
  return a.type !== 'number' || (isScatter && link === 'and') ? `${second} by ${first}` : words;
}

const chart: Rule = (words, situation) => {
  const before = new RegExp(`^${KIND}(?: (?:of|for|with|showing|from) (.+)| (by .+))?$`).exec(words);
  const after = new RegExp(`^(.+?) (?:as|in|with|using|on) (?:an? )?${KIND}$`).exec(words);
  const [kind, subject] = before
    ? [before.slice(1, 4), before[4] ?? before[5] ?? '']
    : after
      ? [after.slice(2), after[1] ?? '']
      : [undefined, words];
  const named = subject.replace(/^(this |that )?(data|file|csv|dataset|something)$/, '');
  const fields = withMeasureFirst(named, kind?.[2] === 'scatter', situation);
  const set = kind?.[2] === 'histogram' ? histogram(fields, situation) : fieldsNamed(fields, situation);
  return set && { set: { ...set, ...(kind && kindNamed(kind)) } };
};

/** "Change the x axis to Product" and "put Units on the y axis" are other words for "by Product" and "Units". */
const axisRule: Rule = (words, situation) => {
  const match =
    /^(?<axis>[xy]) axis (?:to )?(?<name>.+)$/.exec(words) ??
    /^(?:put )?(?<name>.+) on (?<axis>[xy]) axis$/.exec(words);
  const { axis, name = '' } = match?.groups ?? {};
  const set =
    axis && !isRound(situation.plan) && fieldsNamed(isAlong(axis, situation.plan) ? `by ${name}` : name, situation);
  return set ? { set: { ...set, isHorizontal: situation.plan.isHorizontal } } : undefined;
};

const addMeasure: Rule = (words, situation) => {
  const { plan, data } = situation;
  const column = columnNamed(/^(?:add|include) (.+?)(?: to (?:it|chart))?$/.exec(words)?.[1] ?? '', data);
  if (column?.type !== 'number' || column.name === plan.x) return undefined;
  const measures = new Set([...plan.measures, column.name]);
  const set = fieldsNamed([...measures].map(plain).join(' and '), situation);
  return set && { set: { ...set, aggregate: plan.aggregate } };
};

const layout: Rule = (words, { plan }) => {
  const wanted = /^(?:bars )?(horizontal|vertical|stacked|grouped|side by side)(?:ly)?$/.exec(
    words.replace(/^stack( bars| them)?$/, 'stacked'),
  )?.[1];
  if (wanted && plan.mark !== 'bar') throw new Refusal(`Only bars can be ${wanted}. Say “Make it a bar chart” first.`);
  return wanted ? { set: layoutNamed(wanted), said: `The bars are now ${wanted}.` } : undefined;
};

function assertRankable({ plan, data }: Situation): void {
  const hasCategories =
    plan.mark === 'bar'
      ? plan.measures.length > 0 || columnOf(data, plan.x)?.type !== 'number'
      : isCategory(columnOf(data, plan.x));
  if (isRound(plan) || !hasCategories) throw new Refusal('I can sort or rank only the bars of a bar chart.');
}

const sort: Rule = (words, situation) => {
  const match = SORT.exec(words);
  const by = match?.[1];
  if (
    !match ||
    (by && !/^(value|size)$/.test(by) && columnNamed(by, situation.data)?.name !== situation.plan.measures.join())
  )
    return undefined;
  assertRankable(situation);
  return {
    set: { sort: match[2] ? 'ascending' : 'descending' },
    said: `The ${match[2] ? 'smallest' : 'largest'} now comes first.`,
  };
};

/** "Top 5", or "top 5 Products by Revenue". */
const top: Rule = (words, situation) => {
  const [, end, count, things, measure] =
    /^(?:only )?(top|bottom) ([1-9]\d?)(?: (.+?))??(?: by (.+))?$/.exec(words) ?? [];
  if (!count) return undefined;
  const fields = fieldsNamed(`${measure ?? ''}${things ? ` by ${things}` : ''}`.trim(), situation);
  if (!fields) return undefined;
  const set = { ...fields, top: +count, sort: end === 'top' ? 'descending' : 'ascending' } as const;
  assertRankable({ ...situation, plan: { ...situation.plan, ...set } });
  return { set, said: `It now shows at most the ${count} ${end === 'top' ? 'largest' : 'smallest'}.` };
};

const startAgain: Rule = (words, { data, guide }) => {
  if (!/^(reset|start (over|again))( it| chart)?$/.test(words)) return undefined;
  const cleared = {
    title: undefined,
    xTitle: undefined,
    yTitle: undefined,
    color: undefined,
    aggregate: undefined,
    sort: undefined,
    top: undefined,
    isGrouped: undefined,
    showsValues: undefined,
  };
  return { set: { ...cleared, ...firstPlan(data, guide) } };
};

export const fieldRules = [chart, axisRule, addMeasure, layout, sort, top, startAgain];
