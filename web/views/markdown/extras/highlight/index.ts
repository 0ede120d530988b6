import type { MarkdownCodeBlock, MarkdownExtra } from '../../view-options.ts';
import { ColouredBlock } from './block.ts';
import { type HighlightOptions, loadLanguage } from './languages.ts';

export type { HighlightOptions };

// Shared, since a React component may call `highlight()` again on each render.
const blocks = /* @__PURE__ */ new WeakMap<MarkdownCodeBlock, ColouredBlock>();

/** Colours the code that is in view, with Shiki. The library and each grammar load when they are first needed. */
export function highlight(options: HighlightOptions = {}): MarkdownExtra {
  return {
    code(block) {
      if (!block.language) return;
      const load = () => loadLanguage(block.language.toLowerCase(), options);
      if (!blocks.has(block)) blocks.set(block, new ColouredBlock(block, load));
      blocks.get(block)?.update();
    },
  };
}
