const BURST_CHUNK_BYTES = 65536;

/** The bytes of so many events a chunk or, with no count, cut as a fast network would cut them. */
export function toChunks(events: string[], eventsEach?: number): Uint8Array[] {
  const encode = (some: string[]) => new TextEncoder().encode(some.join(''));
  const starts = (length: number, step: number) =>
    Array.from({ length: Math.ceil(length / step) }, (_, index) => index * step);
  if (eventsEach) return starts(events.length, eventsEach).map((at) => encode(events.slice(at, at + eventsEach)));
  const bytes = encode(events);
  return starts(bytes.length, BURST_CHUNK_BYTES).map((at) => bytes.slice(at, at + BURST_CHUNK_BYTES));
}

export function eventStream(source: UnderlyingDefaultSource<Uint8Array>): Response {
  return new Response(new ReadableStream(source), { headers: { 'content-type': 'text/event-stream' } });
}

/** Answers any request with these chunks. */
export function fetchOf(chunks: Uint8Array[]): typeof fetch {
  return async () => {
    const rest = chunks.values();
    return eventStream({
      pull(stream) {
        const { done, value } = rest.next();
        if (done) stream.close();
        else stream.enqueue(value);
      },
    });
  };
}
