import { make } from '../elements.ts';
import type { MarkdownCodeBlock, MarkdownExtra } from '../view-options.ts';
import { inPageRenderer, type SharedMermaid } from './mermaid-in-page.ts';

type Render = (text: string) => Promise<{ svg: string; height?: number }>;

async function loadRenderer(): Promise<Render> {
  const { createMermaid, default: shared } = await import('mermaid');
  if (!createMermaid) return inPageRenderer(shared as unknown as SharedMermaid);
  // From version 13, it works without the DOM.
  const instance = createMermaid();
  instance.initialize({ securityLevel: 'strict' });
  return (text) => instance.render('diagram', text);
}

/**
 * Draws each finished `mermaid` fence, with Mermaid, which loads at the first one. Its SVG is shown as an image,
 * where a browser lets nothing run and nothing load.
 */
export function mermaid(): MarkdownExtra {
  let loading: Promise<Render> | undefined;
  return {
    code(block) {
      if (!block.closed || block.language.toLowerCase() !== 'mermaid') return;
      loading ??= loadRenderer();
      // A diagram that cannot be read or shown stays as its source.
      loading.then((render) => draw(render, block).catch(() => {}), console.error);
    },
  };
}

async function draw(render: Render, block: MarkdownCodeBlock): Promise<void> {
  const { svg, height } = await render(block.text);
  const image = make(block.element, 'img', 'rg-diagram');
  image.alt = block.text;
  // Sized in the page, since the SVG itself takes any width.
  image.style.maxBlockSize = `calc(${height}px + 2em)`;
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  block.code.parentElement?.replaceWith(image);
}
