const LONE_SURROGATE = /\p{Surrogate}/gu;

export function isHighSurrogate(unit: number): boolean {
  return (unit & 0xfc00) === 0xd800;
}

/** Makes pieces of a text fit for UTF-8: half a pair waits for its other half, and a lone one becomes U+FFFD. */
export function createJoiner(): (piece: string, isLast: boolean) => string {
  let half = '';
  return (piece, isLast) => {
    if (typeof piece !== 'string') throw new TypeError(`Markdown text must be a string, not ${typeof piece}.`);
    const text = half + piece;
    half = !isLast && isHighSurrogate(text.charCodeAt(text.length - 1)) ? text.slice(-1) : '';
    return (half ? text.slice(0, -1) : text).replace(LONE_SURROGATE, '\ufffd');
  };
}
