// Turns a Vega-Lite spec into a picture. A spec is code too: it may run long, and it may load nothing.
import * as vega from 'vega';
import { expressionInterpreter } from 'vega-interpreter';
import { compile, type TopLevelSpec } from 'vega-lite';

/** In fractions of the picture. */
export type Box = [left: number, top: number, right: number, bottom: number];

export interface Chart {
  svg: string;
  /** Where its title, legend and axes are. */
  parts: { name: string; box: Box }[];
}

interface SceneItem {
  role?: string;
  orient?: string;
  x?: number;
  y?: number;
  bounds: { x1: number; y1: number; x2: number; y2: number };
  items?: SceneItem[];
}

const SIZE = { continuousWidth: 560, continuousHeight: 360 };

/** With no document, Vega would guess the width of each label. */
function measureText(): void {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  const { textMetrics, font } = vega as unknown as { textMetrics: object; font(item: object): string };
  const width = (item: object, text: string) => {
    canvas.font = font(item);
    return canvas.measureText(text).width;
  };
  Object.assign(textMetrics, { width });
}

function partsOf(view: vega.View, svg: string): Chart['parts'] {
  const [width = 1, height = 1] = /viewBox="0 0 (\S+) (\S+)"/.exec(svg)?.slice(1).map(Number) ?? [];
  const padding = view.padding() as { left: number; top: number };
  const [originX, originY] = view.origin();
  const [left, top] = [originX + padding.left, originY + padding.top];
  const { root } = view.scenegraph() as unknown as { root: SceneItem };
  return (root.items?.[0]?.items ?? []).flatMap(({ role = '', items = [], bounds: { x1, y1, x2, y2 } }) => {
    const [item] = items as (SceneItem & { datum?: { labels?: boolean } })[];
    const isAxis = role === 'axis' && item?.datum?.labels;
    if (!isAxis && role !== 'legend' && role !== 'title') return [];
    const name = isAxis ? `${/left|right/.test(item.orient ?? '') ? 'y' : 'x'} axis` : role;
    return { name, box: [(left + x1) / width, (top + y1) / height, (left + x2) / width, (top + y2) / height] as Box };
  });
}

export async function draw(spec: unknown): Promise<Chart> {
  if (spec?.constructor !== Object) throw new Error('chart() must return a Vega-Lite spec.');
  measureText();
  const faults: string[] = [];
  const refuse = () => {
    faults.push('The chart may not load or link to a URL. Put the rows in data.values.');
    return Promise.reject(new Error(faults[0]));
  };
  const logger = vega.logger(vega.Error, undefined, (_method, _level, [error]) => void faults.push(String(error)));
  const compiled = compile(spec as TopLevelSpec, { config: { view: SIZE, padding: 20 }, logger }).spec;
  const view = new vega.View(vega.parse(compiled, undefined, { ast: true }), {
    renderer: 'none',
    expr: expressionInterpreter,
    loader: { load: refuse, sanitize: refuse, http: refuse, file: refuse },
    logger,
  });
  const svg = await view.toSVG();
  if (faults[0]) throw new Error(faults[0]);
  return { svg, parts: partsOf(view, svg) };
}
