import { parseHTML } from 'linkedom';
import { createMarkdownStream } from 'runglass';

export const ALLOWED_SCHEME = /^(https?|mailto|tel):$/i;

export const withoutRel = (html) => html.replaceAll(' rel="noopener noreferrer"', '');

export const bodyOf = (html) => parseHTML(`<html><body>${html}</body></html>`).document.body;

/** Pushes the pieces, and gives the HTML after each and at the end. */
export function streamed(pieces, options) {
  const stream = createMarkdownStream(options);
  const frames = pieces.map((piece) => {
    stream.push(piece);
    return stream.html();
  });
  stream.end();
  const html = stream.html();
  stream.dispose();
  return { frames, html };
}

/** A seeded source of whole numbers below a bound. */
export function randomFrom(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

export function split(text, random, longest = 8) {
  const pieces = [];
  for (let start = 0; start < text.length; start += pieces.at(-1).length) {
    pieces.push(text.slice(start, start + 1 + random(longest)));
  }
  return pieces;
}
