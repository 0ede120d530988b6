// Bytes as servers send them.

export const bytesOf = (text) => new TextEncoder().encode(text);

export const spelled = (value) => (typeof value === 'string' ? value : JSON.stringify(value));

/** One server-sent event. A string is sent as it is. */
export function frame(event, { id, name } = {}) {
  return `${id === undefined ? '' : `id: ${id}\n`}${name ? `event: ${name}\n` : ''}data: ${spelled(event)}\n\n`;
}

export const sse = (...events) =>
  events
    .flat(Infinity)
    .map((event) => frame(event))
    .join('');

/** Gives numbers from 0 up to its argument, the same for the same seed. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return Math.floor(((state >>> 0) / 2 ** 32) * below);
  };
}

export function* pieces(bytes, nextSize) {
  for (let start = 0, end; start < bytes.length; start = end) {
    end = start + nextSize();
    yield bytes.subarray(start, end);
  }
}
