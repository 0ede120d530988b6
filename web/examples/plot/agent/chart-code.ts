// The code that the scripted agent writes, where a model would write its own.
import type { Summary } from '../data/table.ts';
import type { Style } from '../view/style-guide.ts';

export const MOCK_CODE = `function generate() {
  const regions = { North: [42, 2.6], South: [58, 0.9], West: [24, 3.4] };
  return Object.entries(regions).flatMap(([region, [start, growth]], phase) =>
    Array.from({ length: 12 }, (_, month) => ({
      month: '2026-' + String(month + 1).padStart(2, '0') + '-01',
      region,
      revenue: Math.round(start + growth * month + 5 * Math.sin(month * 0.9 + phase * 2)),
    })));
}`;

export interface Wishes {
  mark?: string;
  hidden: Set<string>;
}

const SERIES_MAX = 8;
const POINTS_MAX = 2000;

export function chartCall({ columns }: Summary, style: Style, { mark: wanted, hidden }: Wishes) {
  const named = (type: string) => columns.filter((column) => column.type === type).map(({ name }) => name);
  const [dates, texts, numbers] = [named('date'), named('text'), named('number')];
  const x = dates[0] ?? texts[0] ?? columns[0]?.name;
  const y = numbers.findLast((name) => name !== x);
  const series = texts.find((name) => name !== x);
  const mark = wanted ?? (dates[0] ? 'line' : texts[0] ? 'bar' : 'point');
  const title = `${y ?? 'Rows'} by ${x}`.replace(/^./, (letter) => letter.toUpperCase());
  const axis = (name: string) => (hidden.has(name) ? null : {});
  const ink = { labelColor: style.text, titleColor: style.text, labelFontSize: 12, titleFontSize: 12 };
  const faint = { gridColor: style.text, gridOpacity: 0.12, domainColor: style.text, domainOpacity: 0.3 };
  const spec = {
    title: hidden.has('title') ? undefined : title,
    width: 560,
    mark: { type: mark },
    encoding: {
      x: {
        field: 'x',
        title: x,
        type: dates[0] && mark !== 'bar' ? 'temporal' : (texts[0] ?? dates[0]) ? 'ordinal' : 'quantitative',
        scale: dates[0] && mark !== 'bar' ? { type: 'utc' } : undefined,
        sort: texts.includes(x ?? '') ? null : 'ascending',
        axis: axis('x axis'),
      },
      y: { field: 'y', title: y ?? 'rows', type: 'quantitative', axis: axis('y axis') },
      color: series && { field: 'series', title: series, legend: axis('legend') },
    },
    config: {
      background: style.background,
      font: style.font,
      mark: { color: style.colors[0] },
      line: { strokeWidth: 2.5 },
      range: { category: style.colors },
      view: { stroke: null },
      title: { color: style.text, fontSize: 18, anchor: 'start', offset: 18 },
      axis: { ...ink, ...faint, grid: style.grid, ticks: false, labelPadding: 8, titlePadding: 12 },
      axisY: { tickCount: 5, domain: false },
      axisX: { grid: false, labelAngle: 0, labelOverlap: true },
      legend: ink,
    },
  };
  const cell = (name?: string) => (name ? `row[${JSON.stringify(name)}]` : '1');
  const code = `function chart(rows) {
  const named = new Set();
  const totals = new Map();
  for (const row of rows) {
    if (named.size < ${SERIES_MAX}) named.add(${cell(series)});
    const point = { x: ${cell(x)}, series: named.has(${cell(series)}) ? ${cell(series)} : 'Other', y: 0 };
    const key = point.x + '|' + point.series;
    if (!totals.has(key)) totals.set(key, point);
    totals.get(key).y += ${cell(y)};
  }
  if (totals.size > ${POINTS_MAX}) throw new Error('There would be more than ${POINTS_MAX} points.');
  return { ...${JSON.stringify(spec)}, data: { values: [...totals.values()] } };
}`;
  return { description: `${title} (${mark} chart)`, code };
}
