// Code for the sandbox that turns rows into points, by the `plan` and the `steps` that stand above it.
// A missing value is never a zero, and all that is left out goes into `steps.notes`.
export const POINTS_CODE = `function cut(value, period) {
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

function pointsIn(rows) {
  const { x, series, measures } = steps;
  const points = [];
  const allSeries = new Set();
  let missing = 0;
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
  if (missing > 0) steps.notes.push(missing + (missing > 1 ? ' missing values are' : ' missing value is') + ' left out');
  return { points, allSeries: [...allSeries] };
}

function withFewSeries(points) {
  const largest = steps.series ? ranked(points, 'series') : [];
  if (largest.length <= steps.seriesMax) return points;
  const named = new Set(largest.slice(0, steps.seriesMax - 1));
  for (const point of points) if (!named.has(point.series)) point.series = 'All others';
  return points.filter(({ row, series, measure }) => !isRemoved({ ...row, [steps.series]: series }, measure));
}

function withFewCategories(points) {
  const most = steps.categoriesMax ?? Infinity;
  const order = steps.categoriesMax || plan.sort ? ranked(points, 'x') : [];
  if (order.length <= most) return { shown: points, order: plan.sort && order };
  steps.notes.push('The ' + most + (plan.sort === 'ascending' ? ' smallest of ' : ' largest of ') + order.length);
  const kept = new Set(order.slice(0, most));
  return { shown: points.filter((point) => kept.has(point.x)), order: [...kept] };
}

function groupsOf(points) {
  if (steps.aggregate) return grouped(points, (point) => point.x + '|' + point.series);
  const every = Math.ceil(points.length / steps.dotsMax);
  if (every > 1) steps.notes.push('One row in ' + every + ' is shown');
  return points.filter((_, index) => index % every === 0).map((point) => [point]);
}

function pointsOf(rows) {
  const { points, allSeries } = pointsIn(rows);
  const { shown, order } = withFewCategories(withFewSeries(points));
  const groups = groupsOf(shown);
  const values = groups.map((group) => {
    const [{ x, series, y }] = group;
    return { x, series, y: steps.aggregate ? valueOf(group) : y };
  });
  if (values.every(({ y }) => y === null)) throw new Error('Nothing would be left to draw.');
  if (values.length > steps.pointsMax) throw new Error('There are too many points. Ask for fewer, such as by month.');
  if (!steps.x && values.some(({ y }) => y < 0)) throw new Error('A pie cannot show negative values.');
  return { values, allSeries, order, isCombined: groups.some((group) => group.length > 1) };
}`;
