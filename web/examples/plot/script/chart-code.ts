// The code that the script writes, where a model would write its own. Its first line holds the plan, to read back later.
import { specFor, stepsFor } from './chart-spec.ts';
import type { Data, Plan } from './plan.ts';

export const MOCK_CODE = `function generate() {
  const regions = { North: [42, 2.6], South: [58, 0.9], West: [24, 3.4] };
  return Object.entries(regions).flatMap(([region, [start, growth]], phase) =>
    Array.from({ length: 12 }, (_, month) => ({
      month: '2026-' + String(month + 1).padStart(2, '0') + '-01',
      region,
      revenue: Math.round(start + growth * month + 5 * Math.sin(month * 0.9 + phase * 2)),
    })));
}`;

const PLAN_OPENING = 'const plan = ';

/** Turns rows into points. A missing value is never a zero, and all that is left out goes into `notes`. */
const POINTS_CODE = `function cut(value, period) {
  if (value === null || !period) return value ?? '(blank)';
  const length = { minute: 16, day: 10, month: 7, year: 4 }[period];
  if (length) return value.slice(0, length);
  if (period === 'hour') return value.length > 10 ? value.slice(0, 13) + ':00' : value + 'T00:00';
  const day = new Date(value.slice(0, 10));
  if (period === 'week') day.setUTCDate(day.getUTCDate() - ((day.getUTCDay() + 6) % 7));
  else day.setUTCMonth(day.getUTCMonth() - (day.getUTCMonth() % 3), 1);
  return day.toISOString().slice(0, period === 'week' ? 10 : 7);
}

function passes(row, measure, { column, value, period }) {
  const found = column === undefined ? measure : cut(row[column], period);
  return String(found) === String(value) || (typeof value === 'number' && Date.parse(found) === value);
}

const isRemoved = (row, measure) => plan.removed.some((tests) => tests.every((test) => passes(row, measure, test)));
const isKept = (row, measure) => plan.only.length === 0 || plan.only.some((test) => passes(row, measure, test));
const sum = (values) => values.reduce((total, value) => total + value, 0);

function combine(values) {
  if (values.length === 0) return null;
  if (steps.aggregate === 'total') return sum(values);
  if (steps.aggregate === 'average') return sum(values) / values.length;
  const sorted = [...values].sort((a, b) => a - b);
  const middle = (sorted[(values.length - 1) >> 1] + sorted[values.length >> 1]) / 2;
  return { minimum: sorted[0], median: middle, maximum: sorted.at(-1) }[steps.aggregate];
}

function grouped(points, keyOf) {
  const groups = new Map();
  for (const point of points) {
    const key = keyOf(point);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(point);
  }
  return [...groups.values()];
}

const valueOf = (group) => combine(group.flatMap(({ y }) => y ?? []));

function ranked(points, field) {
  const totals = grouped(points, (point) => point[field]).map((group) => [group[0][field], valueOf(group)]);
  const sign = plan.sort === 'ascending' && field === 'x' ? 1 : -1;
  return totals.sort(([, a], [, b]) => (a === null) - (b === null) || sign * (a - b)).map(([name]) => name);
}

function pointsOf(rows, notes) {
  const { x, series, measures, seriesMax, categoriesMax } = steps;
  let points = [];
  let missing = 0;
  const allSeries = new Set();
  for (const row of rows) {
    for (const measure of measures.length > 0 ? measures : [null]) {
      const name = series ? String(cut(row[series], steps.seriesPeriod)) : measure;
      allSeries.add(name);
      if (isRemoved(row, measure) || !isKept(row, measure)) continue;
      const y = measure === null ? 1 : row[measure];
      const hasPlace = !x || steps.isCategorical || row[x] !== null;
      if (y === null || !hasPlace) missing++;
      if (hasPlace) points.push({ x: x ? cut(row[x], plan.period) : '', series: name, y, row, measure });
    }
  }
  if (missing > 0) notes.push(missing + (missing > 1 ? ' missing values are' : ' missing value is') + ' left out');

  const largest = ranked(points, 'series');
  if (series && largest.length > seriesMax) {
    const named = new Set(largest.slice(0, seriesMax - 1));
    for (const point of points) if (!named.has(point.series)) point.series = 'All others';
    points = points.filter((point) => !isRemoved({ ...point.row, [series]: point.series }, point.measure));
  }
  const categories = categoriesMax || plan.sort ? ranked(points, 'x') : [];
  const isCut = categories.length > categoriesMax;
  if (isCut) {
    notes.push('The ' + categoriesMax + (plan.sort === 'ascending' ? ' smallest' : ' largest') + ' of ' + categories.length);
    const shown = new Set(categories.slice(0, categoriesMax));
    points = points.filter((point) => shown.has(point.x));
    categories.length = categoriesMax;
  }

  const every = steps.aggregate ? 1 : Math.ceil(points.length / steps.dotsMax);
  if (every > 1) notes.push('One row in ' + every + ' is shown');
  const groups = steps.aggregate
    ? grouped(points, (point) => point.x + '|' + point.series)
    : points.flatMap((point, index) => (index % every === 0 ? [[point]] : []));
  const values = groups.map((group) => ({ x: group[0].x, series: group[0].series, y: steps.aggregate ? valueOf(group) : group[0].y }));
  if (!values.some(({ y }) => y !== null)) throw new Error('Nothing would be left to draw.');
  if (values.length > steps.pointsMax) throw new Error('There are too many points to draw. Ask for fewer, such as by month.');
  if (!x && values.some(({ y }) => y < 0)) throw new Error('A pie cannot show negative values.');
  return { values, allSeries: [...allSeries], order: isCut || plan.sort ? categories : undefined, isCombined: groups.some((group) => group.length > 1) };
}`;

/** Fills in the parts of the spec that depend on the rows. */
const CHART_CODE = `function inCalendarOrder(names) {
  for (const cycle of ['jan feb mar apr may jun jul aug sep oct nov dec', 'mon tue wed thu fri sat sun']) {
    const place = (name) => cycle.split(' ').indexOf(String(name).slice(0, 3).toLowerCase());
    const turns = names.filter((name, index) => place(name) > place(names[(index + 1) % names.length])).length;
    // A year that starts in April is in order already.
    if (turns > 1 && names.every((name) => place(name) >= 0)) return names.sort((a, b) => place(a) - place(b));
  }
  return names;
}

function dateFormat(dates) {
  if (plan.period === 'quarter') return 'Q%q %Y';
  const all = (pattern) => dates.every((date) => pattern.test(date));
  const share = (length) => dates.every((date) => date.slice(0, length) === dates[0].slice(0, length));
  if (!all(/^[^T]*(T[0:.]*)?$/)) return (share(10) ? '' : '%b %-d, ') + (all(/^[^T]*(T.{5}(:00)?)?$/) ? '%H:%M' : '%H:%M:%S');
  if (plan.period !== 'month' && all(/^.{4}(-01){0,2}(T|$)/) && !share(4)) return '%Y';
  if (plan.period === 'year') return '%Y';
  return all(/^.{7}(-01|$)/) ? '%b %Y' : '%b %-d, %Y';
}

function chart(rows) {
  const notes = [...steps.notes];
  const { values, allSeries, order, isCombined } = pointsOf(rows, notes);
  const { color, [steps.along]: x, [steps.across]: y } = spec.encoding;
  const xs = [...new Set(values.map((point) => point.x))];
  const hasGaps = values.some((point) => point.y === null);

  if (x?.type === 'ordinal') x.sort = order ?? (steps.isCategorical ? inCalendarOrder(xs) : 'ascending');
  if (x?.axis && steps.isDate) {
    const format = dateFormat(xs);
    if (x.type === 'ordinal') x.axis.labelExpr = 'utcFormat(toDate(datum.value), "' + format + '")';
    else if (xs.length <= 12) Object.assign(x.axis, { format, values: { expr: JSON.stringify(xs.map(Date.parse).sort((a, b) => a - b)) } });
  }
  if (x?.axis && x.type === 'ordinal' && xs.length > steps.labelsMax) {
    Object.assign(x.axis, { labelAngle: 0, labelOverlap: true, labelSeparation: 12 });
    x.scale = { paddingInner: xs.length > 100 ? 0 : 0.1 };
  }
  if (isCombined && y.title && !plan.yTitle) y.title = steps.combinedTitle;
  if (isCombined && !x) notes.unshift(steps.combinedTitle);
  // A stack would draw a gap as zero, and a line cannot show a value that stands alone.
  if (hasGaps && plan.mark === 'area') y.stack = null;
  if (hasGaps && plan.mark === 'area') spec.mark.opacity = 0.55;
  if (plan.mark === 'line' || plan.mark === 'area') spec.mark.point = hasGaps || xs.length < 3 ? { size: xs.length > 60 ? 8 : 40 } : false;
  if (plan.mark === 'line' && xs.length > 150) spec.mark.strokeWidth = 1.2;

  const ownColor = (name) => (Object.hasOwn(plan.colors, name) ? plan.colors[name] : undefined);
  if (color) {
    const shown = new Set(values.map((point) => point.series));
    // A series keeps its colour when another is removed.
    const names = allSeries.length <= steps.seriesMax ? allSeries : [...shown].sort((a, b) => (a === 'All others') - (b === 'All others'));
    const shade = (index) => plan.color + Math.round(255 - (185 * index) / Math.max(1, names.length - 1)).toString(16);
    const domain = names.filter((name) => shown.has(name));
    const colorAt = (index) => (plan.color ? shade(index) : plan.style.colors[index]);
    color.scale = { domain, range: domain.map((name) => ownColor(name) ?? colorAt(names.indexOf(name))) };
  } else if (plan.mark === 'bar' && xs.some(ownColor)) {
    spec.encoding.color = { condition: xs.filter(ownColor).map((name) => ({ test: { field: 'x', equal: name }, value: ownColor(name) })), value: spec.mark.color };
  }

  const { mark, encoding, labels, ...rest } = spec;
  if (notes.length > 0) rest.title = { text: '', ...rest.title, subtitle: notes };
  const layer = [{ mark, encoding }];
  if (labels) layer.push({ mark: labels.mark, encoding: { ...encoding, ...labels.encoding } });
  return { ...rest, layer, data: { values } };
}`;

export function chartCode(plan: Plan, data: Data): string {
  const constants = `const steps = ${JSON.stringify(stepsFor(plan, data))};\nconst spec = ${JSON.stringify(specFor(plan, data))};`;
  return `${PLAN_OPENING}${JSON.stringify(plan)}\n${constants}\n\n${POINTS_CODE}\n\n${CHART_CODE}`;
}

/** Gives nothing for code that a real model wrote. */
export function planIn(code: string): Plan | undefined {
  const isOurs = code.startsWith(`${PLAN_OPENING}{"dataId":`);
  return isOurs ? JSON.parse(code.slice(PLAN_OPENING.length, code.indexOf('\n'))) : undefined;
}
