const LONE_SURROGATE = /\p{Surrogate}/gu;
const SHORT_TEXT = 512;

export function assertText(text: unknown): void {
  if (typeof text !== 'string') throw new TypeError(`Markdown text must be a string, not ${typeof text}.`);
}

function isHighSurrogate(unit: number): boolean {
  return (unit & 0xfc00) === 0xd800;
}

/** Makes pieces of a text fit for the core: half a pair waits for its other half, and a lone one becomes U+FFFD. */
export function createEncoder(): (piece: string, isLast: boolean) => string | Uint8Array {
  let half = '';
  return (piece, isLast) => {
    assertText(piece);
    const text = half + piece;
    half = !isLast && isHighSurrogate(text.charCodeAt(text.length - 1)) ? text.slice(-1) : '';
    const whole = half ? text.slice(0, -1) : text;
    // The bindings encode a string themselves, which is quicker for a short one and works in Jest's jsdom.
    if (whole.length > SHORT_TEXT && typeof TextEncoder === 'function') return new TextEncoder().encode(whole);
    return whole.replace(LONE_SURROGATE, '\ufffd');
  };
}
