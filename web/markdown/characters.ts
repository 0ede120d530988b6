const LONE_SURROGATE = /\p{Surrogate}/gu;

export function assertText(text: unknown): void {
  if (typeof text !== 'string') throw new TypeError(`Markdown text must be a string, not ${typeof text}.`);
}

function isHighSurrogate(unit: number): boolean {
  return (unit & 0xfc00) === 0xd800;
}

/** Makes pieces of a text fit for UTF-8: half a pair waits for its other half, and a lone one becomes U+FFFD. */
export function createJoiner(): (piece: string, isLast: boolean) => string {
  let half = '';
  return (piece, isLast) => {
    assertText(piece);
    const text = half + piece;
    half = !isLast && isHighSurrogate(text.charCodeAt(text.length - 1)) ? text.slice(-1) : '';
    return (half ? text.slice(0, -1) : text).replace(LONE_SURROGATE, '\ufffd');
  };
}
