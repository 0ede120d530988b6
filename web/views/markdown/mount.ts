import { fallBackToInlinedCore } from '../../wasm/inlined.ts';
import { oncePerFrame } from './frames.ts';
import { createMarkdownView } from './view.ts';
import type { MarkdownView, MarkdownViewOptions } from './view-options.ts';

/** Shows streamed Markdown in `element`, and draws at most once an animation frame. */
export function mountMarkdown(element: HTMLElement, options?: MarkdownViewOptions): MarkdownView {
  fallBackToInlinedCore();
  return oncePerFrame(createMarkdownView(element, options));
}
