// Reads Vega's scene graph: what was drawn, where it is, and which data it stands for.
import type { Cell } from '../data/table.ts';

export type Point = [x: number, y: number];

/** A title, a legend or an axis, or else a mark: a bar, a line, an area, a slice or a point. */
export interface Shape {
  kind: string;
  /** For a mark: the values that it stands for, by the fields that the chart encodes. */
  values?: Record<string, Cell>;
  /** In the picture's pixels. A line has its path here, and a gap in it starts another path. */
  outlines: Point[][];
}

/** Marks and their items take turns down the graph. Vega publishes no types for them. */
export interface SceneNode {
  marktype?: string;
  role?: string;
  items?: SceneNode[];
  datum?: Record<string, unknown>;
  bounds: { x1: number; y1: number; x2: number; y2: number };
  orient?: string;
  defined?: boolean;
  x?: number;
  y?: number;
  x2?: number;
  y2?: number;
  startAngle?: number;
  endAngle?: number;
  innerRadius?: number;
  outerRadius?: number;
}

export interface PlacedMark {
  mark: SceneNode;
  items: SceneNode[];
  origin: Point;
}

const KINDS: Record<string, string> = { rect: 'bar', arc: 'slice', symbol: 'point', trail: 'line', text: 'label' };
const ARC_STEPS = 24;

export function marksIn(mark: SceneNode, origin: Point): PlacedMark[] {
  const items = mark.items ?? [];
  const inner = items.flatMap(({ x = 0, y = 0, items: children = [] }) =>
    children.flatMap((child) => marksIn(child, [origin[0] + x, origin[1] + y])),
  );
  return [{ mark, items, origin }, ...inner];
}

const corners = ({ bounds: { x1, y1, x2, y2 } }: SceneNode): Point[] => [
  [x1, y1],
  [x2, y1],
  [x2, y2],
  [x1, y2],
];

function sector({ x = 0, y = 0, startAngle = 0, endAngle = 0, innerRadius = 0, outerRadius = 0 }: SceneNode): Point[] {
  const rim = (radius: number) =>
    Array.from({ length: ARC_STEPS + 1 }, (_, step): Point => {
      const angle = startAngle + ((endAngle - startAngle) * step) / ARC_STEPS;
      return [x + radius * Math.sin(angle), y - radius * Math.cos(angle)];
    });
  return [...rim(outerRadius), ...rim(innerRadius).reverse()];
}

function paths(items: SceneNode[], isArea: boolean): Point[][] {
  const runs: SceneNode[][] = [[]];
  for (const item of items) item.defined === false ? runs.push([]) : runs.at(-1)?.push(item);
  return runs.map((run) => [
    ...run.map(({ x = 0, y = 0 }): Point => [x, y]),
    ...(isArea ? run.map(({ x = 0, y = 0, x2 = x, y2 = y }): Point => [x2, y2]).reverse() : []),
  ]);
}

/** The values that all the items share. */
function valuesOf(items: SceneNode[], fields: string[]): Shape['values'] {
  const cell = (value: unknown) => (value instanceof Date ? value.toISOString() : value);
  const shared = fields.flatMap((field) => {
    const [value, ...others] = new Set(items.map(({ datum }) => cell(datum?.[field])));
    return value === undefined || others.length > 0 ? [] : [[field, value]];
  });
  return Object.fromEntries(shared);
}

function shapesOf({ mark: { role = '', marktype = '' }, items }: PlacedMark, fields: string[]): Shape[] {
  const guides = (kind: (item: SceneNode) => string, shown = items) =>
    shown.map((item) => ({ kind: kind(item), outlines: [corners(item)] }));
  if (role === 'title' || role === 'legend') return guides(() => role);
  if (role === 'axis') {
    // Grid lines are an axis too, with no labels.
    const labelled = items.filter(({ datum }) => datum?.labels);
    return guides(({ orient = '' }) => (/left|right/.test(orient) ? 'y axis' : 'x axis'), labelled);
  }
  if (role !== 'mark' || marktype === 'group') return [];
  const kind = KINDS[marktype] ?? marktype;
  if (kind === 'line' || kind === 'area') {
    return [{ kind, values: valuesOf(items, fields), outlines: paths(items, kind === 'area') }];
  }
  return items.map((item) => ({
    kind,
    values: valuesOf([item], fields),
    outlines: [kind === 'slice' ? sector(item) : corners(item)],
  }));
}

/** Only what has a place in the picture. */
export function shapesIn(marks: PlacedMark[], fields: string[]): Shape[] {
  return marks.flatMap((placed) => {
    const move = ([x, y]: Point): Point => [x + placed.origin[0], y + placed.origin[1]];
    const isPlaced = (outline: Point[]) => outline.length > 0 && outline.flat().every((side) => Math.abs(side) < 1e6);
    return shapesOf(placed, fields).flatMap((shape) => {
      const outlines = shape.outlines.filter(isPlaced).map((outline) => outline.map(move));
      return outlines.length > 0 ? { ...shape, outlines } : [];
    });
  });
}
