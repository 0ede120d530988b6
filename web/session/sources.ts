// Reading a response, or a page's own transport, chunk by chunk.

/** Ends at the abort even where the fetch ignores its signal. */
export async function readBody(
  response: Response,
  signal: AbortSignal,
  take: (bytes: Uint8Array) => void,
): Promise<void> {
  const reader = response.body?.getReader();
  if (!reader) return;
  const cancel = () => reader.cancel().catch(() => {});
  if (signal.aborted) return cancel();
  signal.addEventListener('abort', cancel);
  for (let chunk = await reader.read(); !chunk.done && !signal.aborted; chunk = await reader.read()) take(chunk.value);
}

function isWholeEvent(text: string): boolean {
  try {
    return text.startsWith('{') && JSON.parse(text);
  } catch {
    return text === '[DONE]';
  }
}

export async function readIterable(
  items: AsyncIterable<unknown>,
  signal: AbortSignal,
  take: (bytes: Uint8Array) => void,
): Promise<void> {
  const encoder = new TextEncoder();
  let framed = false;
  for await (const item of items) {
    if (signal.aborted) return;
    if (item instanceof ArrayBuffer) {
      take(new Uint8Array(item));
    } else if (ArrayBuffer.isView(item)) {
      take(new Uint8Array(item.buffer, item.byteOffset, item.byteLength));
    } else if (typeof item !== 'string') {
      take(encoder.encode(`${JSON.stringify(item)}\n`));
    } else {
      // A WebSocket's message is one whole event with no line end, so it gets one. Other text has its own framing.
      framed ||= !isWholeEvent(item);
      take(encoder.encode(framed ? item : `${item.replace(/[\r\n]/g, ' ')}\n`));
    }
  }
}
