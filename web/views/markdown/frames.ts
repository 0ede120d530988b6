import { nextFrame } from '../../session/frame.ts';
import { assertText } from './characters.ts';
import type { MarkdownView } from './view-options.ts';

/** Gathers the calls of a frame, and makes them on `view` as one. */
export function oncePerFrame(view: MarkdownView): MarkdownView {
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
    assertText(text);
    if (text) Object.assign(next(), { text: next().text + text, ending: undefined });
  }

  return {
    push,
    end(text = '') {
      push(text);
      next().ending = 'end';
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
