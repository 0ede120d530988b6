import { mountMarkdown } from 'runglass/dom';
import { sentenceGate } from 'runglass/gate';
import { highlight } from 'runglass/highlight';
import { math } from 'runglass/math';
import { mermaid } from 'runglass/mermaid';
import { smoothReveal } from 'runglass/reveal';
import { createMarkdownView } from '../../web/views/markdown/view.ts';
import { fallBackToInlinedCore } from '../../web/wasm/inlined.ts';
import 'runglass/markdown.css';

const host = () => document.querySelector('main').appendChild(document.createElement('div'));
document.documentElement.style.cssText =
  'color-scheme: light dark; background: Canvas; font: 16px/1.55 sans-serif; max-width: 720px';

Object.assign(window, {
  extras: [highlight(), math(), mermaid()],
  sentenceGate,
  smoothReveal,
  frame: () => new Promise(requestAnimationFrame),
  mount(options) {
    window.element = host();
    window.view = mountMarkdown(window.element, options);
  },
  /** Draws within each call. */
  mountNow(options) {
    fallBackToInlinedCore();
    window.element = host();
    window.view = createMarkdownView(window.element, options);
  },
});
