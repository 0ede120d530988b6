// Turns a Vega-Lite spec into a picture. A spec is code too: it may run long, and it may load nothing.
import * as vega from 'vega';
import { expressionInterpreter } from 'vega-interpreter';
import { type Config, compile, type TopLevelSpec } from 'vega-lite';
import { assertNotEmpty, colorWarning, encodedFields } from './checks.ts';
import { marksIn, type PlacedMark, type SceneNode, type Shape, shapesIn } from './scene.ts';

export interface Size {
  width: number;
  height: number;
}

export interface Drawing {
  svg: string;
  shapes: Shape[];
  warning?: string;
}

const NARROW = 480;
const LABEL_GAP = 4;
const LABEL_HEIGHT = 13;
const PLOT_HEIGHT_MIN = 110;
const HEIGHT_MAX = 4000;
/** One control character in a label would make the whole picture unreadable. */
const NOT_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** With no document, Vega would guess the width of each label. */
export function measureText(): void {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  const { textMetrics, font } = vega as unknown as { textMetrics: object; font(item: object): string };
  const width = (item: object, text: string) => {
    canvas.font = font(item);
    return canvas.measureText(text).width;
  };
  Object.assign(textMetrics, { width });
}

/** A single chart fills the room that the page has for it. One of several panels keeps its own size. */
function fitted(spec: object, size: Size): object {
  const isSingle =
    ('mark' in spec || 'layer' in spec) &&
    !['row', 'column', 'facet'].some((key) => key in Object(Object(spec).encoding));
  return isSingle ? { ...spec, ...size, autosize: { type: 'fit', contains: 'padding' } } : spec;
}

async function render(spec: object, size: Size, labelAngle: number) {
  const faults: string[] = [];
  const refuse = () => {
    faults.push('The chart may not load or link to a URL. Put the rows in data.values.');
    return Promise.reject(new Error(faults[0]));
  };
  const logger = vega.logger(vega.Error, undefined, (_method, _level, [error]) => void faults.push(String(error)));
  const isNarrow = size.width < NARROW;
  const config: Config = {
    padding: isNarrow ? 10 : 20,
    axis: { labelLimit: Math.round(size.width / 3.5) },
    axisXDiscrete: { labelAngle, labelLimit: Math.round(size.height / 3) },
    legend: isNarrow ? { orient: 'bottom', columns: 3, labelLimit: size.width / 4, offset: 8 } : {},
    title: { limit: size.width - 40, frame: 'bounds' },
  };
  const compiled = compile(fitted(spec, size) as TopLevelSpec, { config, logger }).spec;
  const view = new vega.View(vega.parse(compiled, undefined, { ast: true }), {
    renderer: 'none',
    expr: expressionInterpreter,
    loader: { load: refuse, sanitize: refuse, http: refuse, file: refuse },
    logger,
  });
  const svg = (await view.toSVG()).replace(NOT_XML, ' ');
  if (faults[0]) throw new Error(faults[0]);
  const [padding, [x, y]] = [view.padding() as { left: number; top: number }, view.origin()];
  const { root } = view.scenegraph() as unknown as { root: SceneNode };
  return { svg, view, compiled, marks: marksIn(root, [x + padding.left, y + padding.top]) };
}

/** The labels of an axis of categories, and how many pixels each has to itself. */
function categoryLabels({ view, marks }: { view: vega.View; marks: PlacedMark[] }, channel: 'x' | 'y') {
  const axis = marks.flatMap(({ items }) => items).find(({ datum }) => datum?.scale === channel && datum.labels);
  const labels = axis?.items?.find(({ role }) => role === 'axis-label')?.items ?? [];
  const step: number | undefined = labels.length > 1 ? view.scale(channel).step?.() : undefined;
  return step === undefined ? undefined : { step, labels };
}

/** Every category keeps its label: those below the chart turn, and the picture grows if the data has too little height. */
async function renderLegibly(spec: object, size: Size) {
  const first = await render(spec, size, 0);
  const [across, down] = [categoryLabels(first, 'x'), categoryLabels(first, 'y')];
  const isCrowded = across?.labels.some(({ bounds }) => bounds.x2 - bounds.x1 + LABEL_GAP > across.step);
  const angle = across && isCrowded ? (across.step > 1.5 * LABEL_HEIGHT ? -45 : -90) : 0;
  const turned = angle ? await render(spec, size, angle) : first;
  const needed = Math.max(PLOT_HEIGHT_MIN, LABEL_HEIGHT * (down?.labels.length ?? 0));
  const lacking = Math.ceil(needed - turned.view.height());
  return lacking > 0 ? render(spec, { ...size, height: Math.min(HEIGHT_MAX, size.height + lacking) }, angle) : turned;
}

export async function draw(spec: unknown, size: Size): Promise<Drawing> {
  if (spec?.constructor !== Object) throw new Error('chart() must return a Vega-Lite spec.');
  const { svg, view, compiled, marks } = await renderLegibly(spec, size);
  const fields = encodedFields(spec);
  const shapes = shapesIn(marks, fields);
  assertNotEmpty(fields, compiled.data?.flatMap(({ name }) => view.data(name)) ?? [], shapes);
  return { svg, shapes, warning: colorWarning(view, compiled) };
}
