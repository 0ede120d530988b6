import type { Mermaid } from 'mermaid';
import { make } from '../elements.ts';
import type { MarkdownCodeBlock, MarkdownExtra } from '../view-options.ts';

/**
 * Draws each finished `mermaid` fence, with Mermaid 13, which loads at the first one. That version works without
 * the DOM, and its SVG is shown as an image, where a browser lets nothing run and nothing load.
 */
export function mermaid(): MarkdownExtra {
  let loading: Promise<Mermaid> | undefined;
  return {
    code(block) {
      if (!block.closed || block.language.toLowerCase() !== 'mermaid') return;
      loading ??= import('mermaid').then(({ createMermaid }) => {
        const instance = createMermaid();
        instance.initialize({ securityLevel: 'strict' });
        return instance;
      });
      // A diagram that cannot be read or shown stays as its source.
      loading.then((instance) => draw(instance, block).catch(() => {}), console.error);
    },
  };
}

async function draw(instance: Mermaid, block: MarkdownCodeBlock): Promise<void> {
  const { svg, height } = await instance.render('diagram', block.text);
  const image = make(block.element, 'img', 'rg-diagram');
  image.alt = block.text;
  // Sized in the page, since the SVG itself takes any width.
  image.style.maxBlockSize = `calc(${height}px + 2em)`;
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  block.code.parentElement?.replaceWith(image);
}
