// The chart, the region that the user selects on it, and the picture of either that a message carries.
import { ToolCancelled } from 'runglass';
import type { ContextProvider } from 'runglass/tools';
import { byId } from '../../notes/page.ts';
import type { Size } from '../worker/draw.ts';
import { drawingAt } from '../worker/run.ts';
import type { Point, Shape } from '../worker/scene.ts';
import type { Chart } from '../workspace.ts';
import { showNotice } from './data-panel.ts';
import { type Box, boxOf, shapeAt, shapesUnder } from './selection.ts';

const PICTURE_PIXELS = 768;
const ZOOM_MAX = 2;
/** A press that moves less than this many pixels is a click, and reaches this far. */
const CLICK_REACH = 8;
const SHAPES_MAX = 100;
const SIZE_MAX = { width: 1000, height: 620 };
const HEIGHT_MIN = 240;
/** Sizes go in steps, so that a small change to the layout draws nothing again. */
const SIZE_STEP = 20;
const RESIZE_MS = 150;

interface Plot {
  chart: Chart;
  image: HTMLImageElement;
  shapes: Shape[];
}

interface Selection {
  box: Box;
  shapes: Shape[];
}

function pictureOf(image: HTMLImageElement, box?: Box): string {
  const { naturalWidth, naturalHeight } = image;
  const [left, top, right, bottom] = box ?? [0, 0, naturalWidth, naturalHeight];
  const zoom = Math.min(ZOOM_MAX, PICTURE_PIXELS / Math.max(right - left, bottom - top));
  const canvas = Object.assign(document.createElement('canvas'), {
    width: Math.ceil((right - left) * zoom) || 1,
    height: Math.ceil((bottom - top) * zoom) || 1,
  });
  canvas.getContext('2d')?.drawImage(image, -left * zoom, -top * zoom, naturalWidth * zoom, naturalHeight * zoom);
  return canvas.toDataURL();
}

function captionFor(selection?: Selection): string {
  if (!selection) return 'Click or drag to select.';
  const [first, ...others] = selection.shapes;
  if (!first) return 'There is nothing under the selection.';
  if (!first.values) return `Selected: ${selection.shapes.map(({ kind }) => kind).join(', ')}.`;
  const names = Object.values(first.values).filter((value) => typeof value === 'string');
  return `Selected: ${others.length > 0 ? `${others.length + 1} ${first.kind}s` : [first.kind, ...names].join(' · ')}.`;
}

function room(): Size {
  const { clientWidth, clientHeight } = byId('room');
  const stepped = (pixels: number) => Math.floor(pixels / SIZE_STEP) * SIZE_STEP;
  const width = Math.min(SIZE_MAX.width, stepped(clientWidth));
  return { width, height: Math.max(HEIGHT_MIN, Math.min(SIZE_MAX.height, stepped(Math.min(clientHeight, width)))) };
}

export function mountStage(onSelect: () => void) {
  const [figure, marquee] = [byId('figure'), byId('marquee')];
  let wanted: Chart | undefined;
  let drawing = new AbortController();
  let plot: Plot | undefined;
  let selection: Selection | undefined;
  let picture: string | undefined;

  function sidesOf([left, top, right, bottom]: Box): number[] {
    const { naturalWidth = 1, naturalHeight = 1 } = plot?.image ?? {};
    return [left / naturalWidth, top / naturalHeight, right / naturalWidth, bottom / naturalHeight].map(
      (side) => side * 100,
    );
  }

  function outline(box?: Box): void {
    marquee.hidden = !box;
    const [left = 0, top = 0, right = 0, bottom = 0] = box ? sidesOf(box) : [];
    marquee.style.inset = `${top}% ${100 - right}% ${100 - bottom}% ${left}%`;
  }

  function select(next?: Selection): void {
    selection = next;
    picture = plot && pictureOf(plot.image, next?.box);
    outline(next?.box);
    byId('selected').textContent = captionFor(next);
    onSelect();
  }

  figure.onpointerdown = (down) => {
    if (!plot || down.button !== 0) return;
    const { image, shapes } = plot;
    function pointAt({ clientX, clientY }: PointerEvent): Point {
      const { left, top, width, height } = image.getBoundingClientRect();
      const within = (fraction: number) => Math.min(1, Math.max(0, fraction));
      return [
        within((clientX - left) / width) * image.naturalWidth,
        within((clientY - top) / height) * image.naturalHeight,
      ];
    }
    const [startX, startY] = pointAt(down);
    function boxTo(event: PointerEvent): Box {
      const [x, y] = pointAt(event);
      // A drag along a straight line still has to enclose something.
      return [Math.min(startX, x) - 1, Math.min(startY, y) - 1, Math.max(startX, x) + 1, Math.max(startY, y) + 1];
    }
    figure.setPointerCapture(down.pointerId);
    figure.onpointermove = (event) => outline(boxTo(event));
    figure.onpointerup = (event) => {
      const isClick = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < CLICK_REACH;
      const box: Box = isClick
        ? [startX - CLICK_REACH, startY - CLICK_REACH, startX + CLICK_REACH, startY + CLICK_REACH]
        : boxTo(event);
      if (!isClick) return select({ box, shapes: shapesUnder(shapes, box) });
      const [shape] = shapeAt(shapes, box);
      select(shape && { box: boxOf(shape) ?? box, shapes: [shape] });
    };
    figure.onlostpointercapture = () => {
      figure.onpointermove = figure.onpointerup = null;
      outline(selection?.box);
    };
  };
  addEventListener('keydown', ({ key }) => key === 'Escape' && selection && select());

  function place(next?: Plot): void {
    plot?.image.remove();
    if (plot) URL.revokeObjectURL(plot.image.src);
    plot = next;
    byId('empty').hidden = Boolean(plot);
    figure.hidden = !plot;
    byId('caption').classList.toggle('unused', !plot);
    if (plot) {
      figure.prepend(plot.image);
      figure.classList.toggle('tall', plot.image.naturalHeight > byId('room').clientHeight + SIZE_STEP);
      byId('source').textContent = `From ${plot.chart.dataName}.`;
      // Opened as a page, an SVG would have this origin, so the link offers plain bytes.
      byId<HTMLAnchorElement>('download').href =
        `data:application/octet-stream,${encodeURIComponent(plot.chart.drawing.svg)}`;
    }
    select();
  }

  async function draw(): Promise<void> {
    drawing.abort();
    drawing = new AbortController();
    const [chart, { signal }] = [wanted, drawing];
    if (!chart) return place();
    try {
      const { svg, shapes } = await drawingAt(chart, room(), signal);
      if (shapes === plot?.shapes) return;
      // As an image, an SVG runs no script and loads nothing.
      const image = Object.assign(new Image(), { alt: chart.description, draggable: false });
      image.src = URL.createObjectURL(new Blob([svg], { type: 'image/svg+xml' }));
      await image.decode();
      if (!signal.aborted) place({ chart, image, shapes });
    } catch (error) {
      if (error instanceof ToolCancelled) return;
      place();
      showNotice(`The chart could not be drawn. ${(error as Error).message}`, true);
    }
  }

  // A phone's keyboard changes the height, and must not cost the user their selection.
  let timer: ReturnType<typeof setTimeout>;
  new ResizeObserver(() => {
    clearTimeout(timer);
    if (!selection || wanted?.size.width !== room().width) timer = setTimeout(draw, RESIZE_MS);
  }).observe(byId('room'));

  const providers: Record<string, ContextProvider> = {
    Plot: () => (picture ? { image: picture, label: selection && 'Selected region' } : undefined),
    Selection() {
      if (!selection) return undefined;
      const [left, top, right, bottom] = sidesOf(selection.box).map((side) => `${Math.round(side)}%`);
      const contains = selection.shapes.slice(0, SHAPES_MAX).map(({ kind, values }) => ({ kind, values }));
      return {
        data: { left, top, right, bottom, contains, more: selection.shapes.length - contains.length || undefined },
      };
    },
  };

  return {
    providers,
    room,
    show(chart: Chart | undefined): void {
      if (chart === wanted) return;
      wanted = chart;
      void draw();
    },
  };
}
