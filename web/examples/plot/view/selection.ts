// Which of a chart's shapes a box that the user dragged out, or a click, stands for.
import type { Point, Shape } from '../worker/scene.ts';

/** In the picture's pixels. */
export type Box = [left: number, top: number, right: number, bottom: number];

/** How thick a line counts as, when it is weighed against shapes that have an area. */
const LINE_WIDTH = 12;
/** A mark is only grazed if it is mostly outside the box, and another has this many times as much inside. */
const GRAZED = 3;

const edgesOf = (outline: Point[]) =>
  outline.map((from, index) => [from, outline[(index + 1) % outline.length]] as [Point, Point]);

/** Sutherland and Hodgman's clipping: one side of the box at a time. */
function clipped(outline: Point[], box: Box): Point[] {
  return box.reduce((points, limit, side) => {
    const depth = (point: Point) => ((point[side % 2] as number) - limit) * (side < 2 ? 1 : -1);
    return edgesOf(points).flatMap(([from, to]): Point[] => {
      const share = depth(from) / (depth(from) - depth(to));
      const crossing: Point = [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
      return [...(depth(from) >= 0 ? [from] : []), ...(depth(from) >= 0 === depth(to) >= 0 ? [] : [crossing])];
    });
  }, outline);
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);
const areaOf = (outline: Point[]) => Math.abs(sum(edgesOf(outline).map(([a, b]) => a[0] * b[1] - b[0] * a[1]))) / 2;
const lengthOf = (segment: Point[]) => sum(edgesOf(segment).map(([a, b]) => Math.hypot(a[0] - b[0], a[1] - b[1]))) / 2;

function sizeOf({ kind, outlines }: Shape, box?: Box): number {
  const inside = (outline: Point[]) => (box ? clipped(outline, box) : outline);
  if (kind !== 'line') return sum(outlines.map((outline) => areaOf(inside(outline))));
  const segments = outlines.flatMap((path) => edgesOf(path).slice(0, -1));
  return LINE_WIDTH * sum(segments.map((segment) => lengthOf(inside(segment))));
}

/** Either marks, or else titles, legends and axes: whichever fill more of the box. */
export function shapesUnder(shapes: Shape[], box: Box): Shape[] {
  const touched = shapes.map((shape) => ({ shape, inside: sizeOf(shape, box) })).filter(({ inside }) => inside > 0.01);
  const isHeld = ({ shape, inside }: (typeof touched)[number]) => inside > sizeOf(shape) / 2;
  const allMarks = touched.filter(({ shape }) => shape.values);
  // The dots and the values that are written along a line or on bars are not meant by themselves.
  const bodies = allMarks.filter(({ shape }) => shape.kind !== 'point' && shape.kind !== 'label');
  const marks = bodies.length > 0 ? bodies : allMarks;
  const guides = touched.filter((entry) => !entry.shape.values && (marks.length === 0 || isHeld(entry)));
  const weight = (entries: typeof touched) => sum(entries.map(({ inside }) => inside));
  const meant = weight(guides) > weight(marks) ? guides : marks;
  const most = meant.reduce((largest, { inside }) => Math.max(largest, inside), 0);
  return meant.filter((entry) => isHeld(entry) || entry.inside * GRAZED > most).map(({ shape }) => shape);
}

/** The box that a bar, a point or a guide fills. A line, an area or a slice fills none. */
export function boxOf({ kind, outlines }: Shape): Box | undefined {
  if (['line', 'area', 'slice'].includes(kind)) return undefined;
  const side = (pick: typeof Math.min, axis: 0 | 1) => pick(...outlines.flat().map((point) => point[axis]));
  return [side(Math.min, 0), side(Math.min, 1), side(Math.max, 0), side(Math.max, 1)];
}

/** A click means the one shape that is most under it. */
export function shapeAt(shapes: Shape[], box: Box): Shape[] {
  return shapesUnder(shapes, box)
    .sort((a, b) => sizeOf(b, box) - sizeOf(a, box))
    .slice(0, 1);
}
