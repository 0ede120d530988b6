// The chart, the region that the user drags out on it, and the picture of either that a message carries.
import type { ContextProvider } from 'runglass/tools';
import { byId } from '../../notes/page.ts';
import type { Box } from '../worker/draw.ts';
import type { Plot } from '../workspace.ts';

const PICTURE_PIXELS = 768;
const ZOOM_MAX = 2;
const SMALLEST_SIDE = 0.02;
const WHOLE: Box = [0, 0, 1, 1];

const area = ([left, top, right, bottom]: Box) => Math.max(0, right - left) * Math.max(0, bottom - top);
const overlap = (a: Box, b: Box) =>
  area([Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])]);

function pictureOf({ image }: Plot, [left, top, right, bottom]: Box): string {
  const { naturalWidth, naturalHeight } = image;
  const [width, height] = [(right - left) * naturalWidth, (bottom - top) * naturalHeight];
  const zoom = Math.min(ZOOM_MAX, PICTURE_PIXELS / Math.max(width, height));
  const canvas = Object.assign(document.createElement('canvas'), {
    width: Math.ceil(width * zoom),
    height: Math.ceil(height * zoom),
  });
  const [wholeWidth, wholeHeight] = [naturalWidth * zoom, naturalHeight * zoom];
  canvas.getContext('2d')?.drawImage(image, -left * wholeWidth, -top * wholeHeight, wholeWidth, wholeHeight);
  return canvas.toDataURL();
}

export function mountStage(onSelect: () => void) {
  const [figure, marquee] = [byId('figure'), byId('marquee')];
  let plot: Plot | undefined;
  let selection: Box | undefined;
  let picture: string | undefined;

  function outline(box?: Box): void {
    marquee.hidden = !box;
    if (box) marquee.style.inset = [box[1], 1 - box[2], 1 - box[3], box[0]].map((side) => `${side * 100}%`).join(' ');
  }

  function select(box?: Box): void {
    selection = box;
    picture = plot && pictureOf(plot, box ?? WHOLE);
    outline(box);
    onSelect();
  }

  function pointAt({ clientX, clientY }: PointerEvent): [number, number] {
    const { left, top, width, height } = figure.getBoundingClientRect();
    const within = (fraction: number) => Math.min(1, Math.max(0, fraction));
    return [within((clientX - left) / width), within((clientY - top) / height)];
  }

  figure.onpointerdown = (down) => {
    const [startX, startY] = pointAt(down);
    const boxTo = (event: PointerEvent): Box => {
      const [x, y] = pointAt(event);
      return [Math.min(startX, x), Math.min(startY, y), Math.max(startX, x), Math.max(startY, y)];
    };
    figure.setPointerCapture(down.pointerId);
    figure.onpointermove = (event) => outline(boxTo(event));
    figure.onpointerup = (event) => {
      const box = boxTo(event);
      select(Math.min(box[2] - box[0], box[3] - box[1]) > SMALLEST_SIDE ? box : undefined);
    };
    figure.onlostpointercapture = () => {
      figure.onpointermove = figure.onpointerup = null;
      outline(selection);
    };
  };
  addEventListener('keydown', ({ key }) => key === 'Escape' && selection && select());

  const providers: Record<string, ContextProvider> = {
    Plot: () => (picture ? { image: picture, label: selection && 'Selected region' } : undefined),
    Selection() {
      const box = selection;
      if (!box || !plot) return undefined;
      const inside = plot.parts.filter((part) => overlap(part.box, box) > area(part.box) / 2);
      const [left, top, right, bottom] = box.map((side) => `${Math.round(side * 100)}%`);
      return { data: { left, top, right, bottom, contains: inside.map(({ name }) => name) } };
    },
  };

  return {
    providers,
    show(next: Plot | undefined): void {
      if (next === plot) return;
      plot?.image.remove();
      plot = next;
      byId('empty').hidden = Boolean(plot);
      byId('plot').hidden = !plot;
      if (plot) {
        figure.prepend(Object.assign(plot.image, { alt: plot.description, draggable: false }));
        figure.style.setProperty('--ratio', String(plot.image.naturalWidth / plot.image.naturalHeight));
        // Opened as a page, an SVG would have this origin, so the link offers plain bytes.
        byId<HTMLAnchorElement>('download').href = `data:application/octet-stream,${encodeURIComponent(plot.svg)}`;
      }
      select();
    },
  };
}
