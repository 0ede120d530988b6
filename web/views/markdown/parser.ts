// The handle on one C++ Markdown stream.
import { callCore, core, freeWith } from '../../wasm/core.ts';
import { createEncoder } from './characters.ts';
import type { MarkdownOptions } from './options.ts';

// As in wasm/markdown_bindings.cpp.
const DIALECTS = ['commonmark', 'gfm', 'chat'];
const THEN = { more: 0, end: 1, stop: 2 };
const OUTPUT = { nothing: 0, html: 1, patches: 2 };

export type Then = keyof typeof THEN;

export interface Parser {
  step(text: string, then: Then, output: keyof typeof OUTPUT): string;
  free(): void;
}

export function createParser({ dialect = 'chat', imageOrigins = [], citations, limits }: MarkdownOptions = {}): Parser {
  const { markdownDepth = 64, textBytes = 16 << 20 } = limits ?? {};
  if (!DIALECTS.includes(dialect)) {
    throw new TypeError(`The Markdown dialect must be one of ${DIALECTS.join(', ')}, not ${dialect}.`);
  }
  const wasm = core();
  const settings = [
    DIALECTS.indexOf(dialect),
    Boolean(citations),
    imageOrigins.join(' '),
    Math.min(markdownDepth, 2 ** 31),
    Math.min(textBytes, 2 ** 31),
  ] as const;
  const handle = callCore(wasm, () => new wasm.MarkdownStream(...settings));
  const encode = createEncoder();
  const parser = {
    step(text: string, then: Then, output: keyof typeof OUTPUT) {
      const encoded = encode(text, then === 'end');
      const result = callCore(wasm, () => handle.step(encoded, THEN[then], OUTPUT[output]));
      if (result !== undefined) return result as string;
      const error = new RangeError(`The Markdown text is longer than limits.textBytes (${textBytes}).`);
      throw Object.assign(error, { code: 'text_too_large' });
    },
  };
  return Object.assign(parser, { free: freeWith(parser, handle) });
}
