import type { MarkdownOptions, MarkdownStream } from './options.ts';
import { createParser, type Parser } from './parser.ts';

export type * from './options.ts';
export type * from './view-options.ts';

/** A whole text as safe HTML. */
export function renderMarkdown(text: string, options?: MarkdownOptions): string {
  const parser = createParser(options);
  try {
    return parser.step(text, 'end', 'html');
  } finally {
    parser.free();
  }
}

export function createMarkdownStream(options?: MarkdownOptions): MarkdownStream {
  let parser: Parser | undefined = createParser(options);
  let ended = false;
  const step: Parser['step'] = (text, then, output) => {
    if (!parser) throw new Error('This Markdown stream has been disposed of.');
    if (ended && text) throw new Error('This Markdown stream has ended, and takes no more text.');
    const result = parser.step(text, then, output);
    ended ||= then !== 'more';
    return result;
  };
  return {
    push: (text) => void step(text, 'more', 'nothing'),
    end: () => void (ended || step('', 'end', 'nothing')),
    stop: () => void step('', 'stop', 'nothing'),
    html: () => step('', 'more', 'html'),
    patches: () => JSON.parse(step('', 'more', 'patches')),
    dispose() {
      parser?.free();
      parser = undefined;
    },
  };
}
