// Vega-Lite draws axes round nothing, or gives two series one colour, without a word. These checks find out.
import * as vega from 'vega';
import type { Shape } from './scene.ts';

type Row = Record<string, unknown>;

/** The fields that the spec's encodings name, however deep its layers and facets go. */
export function encodedFields(node: unknown, isEncoding = false): string[] {
  if (!vega.isObject(node)) return [];
  const fields = Object.entries(node).flatMap(([key, value]) => {
    if (['data', 'datasets', 'sort', 'tooltip'].includes(key)) return [];
    // This is the flat key under which Vega-Lite keeps a nested or escaped field.
    if (key === 'field' && isEncoding && typeof value === 'string' && value !== '*')
      return vega.splitAccessPath(value).join('.');
    return encodedFields(value, isEncoding || key === 'encoding' || key === 'facet');
  });
  return [...new Set(fields)];
}

const isUsable = (value: unknown) => value != null && !Number.isNaN(value instanceof Date ? +value : value);

/** `rows` are those of every stage of the chart's data, so a field that a transform makes is among them. */
export function assertNotEmpty(fields: string[], rows: Row[], shapes: Shape[]): void {
  const unknown = fields.find((field) => !rows.some((row) => isUsable(row[field])));
  if (unknown && rows[0]) {
    const known = Object.keys(rows[0]).filter((field) => isUsable(rows[0]?.[field]));
    throw new Error(
      `The chart is not shown, as no row has a value for "${unknown}". The fields are: ${known.join(', ')}.`,
    );
  }
  if (!shapes.some(({ values }) => values)) {
    throw new Error("The chart is not shown, as it would be empty. Check its rows, filters and fields' types.");
  }
}

export function colorWarning(view: vega.View, { scales = [] }: vega.Spec): string | undefined {
  if (!scales.some(({ name, type }) => name === 'color' && type === 'ordinal')) return undefined;
  const scale = view.scale('color');
  const [series, colors] = [scale.domain().length, new Set(scale.domain().map(scale)).size];
  return series > colors ? `${series} series share ${colors} colours, so they cannot be told apart.` : undefined;
}
