import { nextFrame } from '../session/frame.ts';
import { fallBackToInlinedCore } from '../wasm/inlined.ts';
import { createMarkdownView } from './view.ts';
import type { MarkdownView, MarkdownViewOptions } from './view-options.ts';

/** Shows streamed Markdown in `element`, and draws at most once an animation frame. */
export function mountMarkdown(element: HTMLElement, options?: MarkdownViewOptions): MarkdownView {
  fallBackToInlinedCore();
  const view = createMarkdownView(element, options);
  let waiting: { text: string; rewrites?: boolean; ending?: 'end' | 'stop' | undefined } | undefined;
  let disposed = false;

  function draw(): void {
    if (!waiting || disposed) return;
    const { text, rewrites, ending } = waiting;
    waiting = undefined;
    if (rewrites) view.set(text);
    if (ending === 'end') view.end(rewrites ? '' : text);
    else if (!rewrites) view.push(text);
    if (ending === 'stop') view.stop();
  }

  function next(): NonNullable<typeof waiting> {
    if (!waiting) nextFrame(draw);
    waiting ??= { text: '' };
    return waiting;
  }

  function push(text: string): void {
    if (typeof text !== 'string') throw new TypeError(`Markdown text must be a string, not ${typeof text}.`);
    if (text) Object.assign(next(), { text: next().text + text, ending: undefined });
  }

  return {
    push,
    end(text = '') {
      push(text);
      next().ending ??= 'end';
    },
    stop() {
      next().ending ??= 'stop';
    },
    set(text) {
      Object.assign(next(), { text: '', rewrites: true, ending: undefined });
      push(text);
    },
    dispose() {
      disposed = true;
      view.dispose();
    },
  };
}
