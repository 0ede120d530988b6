import { nextFrame } from '../../../session/frame.ts';
import type { MarkdownFilter } from '../view-options.ts';

export interface SmoothRevealOptions {
  /** How far the screen may fall behind the text. The default is 300 ms. */
  lagMs?: number;
}

/** Spreads text that arrives in bursts over the next frames. An end or a stop shows the rest at once. */
export function smoothReveal({ lagMs = 300 }: SmoothRevealOptions = {}): MarkdownFilter {
  return (view, element) => {
    const reducedMotion = element.ownerDocument.defaultView?.matchMedia?.('(prefers-reduced-motion: reduce)');
    let backlog = '';
    let lastDrawnAt = 0;
    let dueAt = 0;
    let isScheduled = false;

    function take(count = backlog.length): string {
      const taken = backlog.slice(0, count);
      backlog = backlog.slice(count);
      return taken;
    }

    function schedule(): void {
      if (isScheduled || !backlog) return;
      isScheduled = true;
      lastDrawnAt = performance.now();
      nextFrame(() => {
        isScheduled = false;
        const share = (performance.now() - lastDrawnAt) / Math.max(1, dueAt - lastDrawnAt);
        view.push(take(Math.ceil(backlog.length * share)));
        schedule();
      });
    }

    return {
      push(text) {
        backlog += text;
        dueAt = performance.now() + lagMs;
        if (reducedMotion?.matches) view.push(take());
        else schedule();
      },
      end: (text = '') => view.end(take() + text),
      stop() {
        view.push(take());
        view.stop();
      },
      set(text) {
        take();
        view.set(text);
      },
      dispose() {
        take();
        view.dispose();
      },
    };
  };
}
