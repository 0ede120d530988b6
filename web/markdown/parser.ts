// The handle on one C++ Markdown stream.
import { core, freeWith } from '../wasm/core.ts';
import type { Handle } from '../wasm/glue.ts';
import { createJoiner } from './characters.ts';
import type { MarkdownOptions } from './options.ts';

// As in wasm/markdown_bindings.cpp.
const DIALECTS = ['commonmark', 'gfm', 'chat'];
const THEN = { more: 0, end: 1, stop: 2 };
const OUTPUT = { nothing: 0, html: 1, patches: 2 };
const REFUSED = '!';
const SHORT_TEXT = 2048;

export type Then = keyof typeof THEN;

interface Bindings {
  MarkdownStream: new (
    dialect: number,
    citations: boolean,
    imageOrigins: string,
    depthMax: number,
    bytesMax: number,
  ) => Handle & { step(text: string | Uint8Array, then: number, output: number): string };
}

export interface Parser {
  step(text: string, then: Then, output: keyof typeof OUTPUT): string;
  free(): void;
}

/** The bindings encode a string themselves, which is quicker for a short one and works in Jest's jsdom. */
function encoded(text: string): string | Uint8Array {
  return text.length > SHORT_TEXT && typeof TextEncoder === 'function' ? new TextEncoder().encode(text) : text;
}

export function createParser({ dialect = 'chat', imageOrigins = [], citations, limits }: MarkdownOptions = {}): Parser {
  const { markdownDepth = 64, textBytes = 16 << 20 } = limits ?? {};
  if (!DIALECTS.includes(dialect)) {
    throw new TypeError(`The Markdown dialect must be one of ${DIALECTS.join(', ')}, not ${dialect}.`);
  }
  const handle = new (core<Bindings>().MarkdownStream)(
    DIALECTS.indexOf(dialect),
    Boolean(citations),
    imageOrigins.join(' '),
    Math.min(markdownDepth, 2 ** 31),
    Math.min(textBytes, 2 ** 31),
  );
  const wholeCharacters = createJoiner();
  const parser = {
    step(text: string, then: Then, output: keyof typeof OUTPUT) {
      const result = handle.step(encoded(wholeCharacters(text, then === 'end')), THEN[then], OUTPUT[output]);
      if (result !== REFUSED) return result;
      const error = new RangeError(`The Markdown text is longer than limits.textBytes (${textBytes}).`);
      throw Object.assign(error, { code: 'text_too_long' });
    },
  };
  return Object.assign(parser, { free: freeWith(parser, handle) });
}
