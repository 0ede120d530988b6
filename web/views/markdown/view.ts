import { createParser, type Parser, type Then } from './parser.ts';
import { createTree } from './tree.ts';
import type { MarkdownView, MarkdownViewOptions } from './view-options.ts';

/** Shows Markdown in `element`, and draws within each call. It is for a caller that already runs once a frame. */
export function createMarkdownView(element: HTMLElement, options: MarkdownViewOptions = {}): MarkdownView {
  const parsing = { ...options, citations: options.citations ?? Boolean(options.renderers?.citation) };
  let source = '';
  let stopped = false;
  // Present only while the text grows, so that a finished one holds no wasm memory and no table of nodes.
  let live: { parser: Parser; apply: ReturnType<typeof createTree> } | undefined;

  function release(): void {
    live?.parser.free();
    live = undefined;
  }

  function clear(): void {
    release();
    source = '';
    stopped = false;
    element.replaceChildren();
  }

  function draw(text: string, then: Then): void {
    const endsStoppedText = stopped && then === 'end';
    if (!text && !endsStoppedText && (!live || then === 'more')) return;
    if (!live) {
      text = source + text;
      clear();
      live = { parser: createParser(parsing), apply: createTree(element, options) };
    }
    const patches = live.parser.step(text, then, 'patches');
    source += text;
    stopped = then === 'stop';
    live.apply(JSON.parse(patches));
    if (then !== 'more') release();
  }

  element.classList.add('rg-markdown');
  let view: MarkdownView = {
    push: (text) => draw(text, 'more'),
    end: (text = '') => draw(text, 'end'),
    stop: () => draw('', 'stop'),
    set(text) {
      if (!text.startsWith(source)) clear();
      draw(text.slice(source.length), 'more');
    },
    dispose: clear,
  };
  for (const filter of [options.reveal, options.gate]) view = filter?.(view, element) ?? view;
  return view;
}
