// A response's body as a network would carry it, so that it can be cut.

export interface Connection {
  response: Response;
  /** The server sees a disconnect at once. The client gets what was already sent, and then a network error. */
  cut(): void;
  closed: Promise<void>;
}

export function connect(response: Response, source: ReadableStream<Uint8Array>, signal: AbortSignal): Connection {
  const upstream = source.getReader();
  const inFlight = new TransformStream<Uint8Array, Uint8Array>({}, {}, { highWaterMark: Infinity });
  const writer = inFlight.writable.getWriter();
  const downstream = inFlight.readable.getReader();
  let isCut = false;

  const carry = async () => {
    for (let next = await upstream.read(); !next.done; next = await upstream.read()) void writer.write(next.value);
    void writer.close();
  };
  const body = new ReadableStream<Uint8Array>(
    {
      start(controller) {
        signal.addEventListener('abort', () => {
          controller.error(signal.reason);
          void upstream.cancel();
        });
      },
      async pull(controller) {
        const { done, value } = await downstream.read();
        if (!done) controller.enqueue(value);
        else if (isCut) controller.error(new TypeError('network error'));
        else controller.close();
      },
      cancel: () => upstream.cancel(),
    },
    // An error discards what a stream has queued, so nothing waits here.
    { highWaterMark: 0 },
  );
  return {
    response: new Response(body, response),
    cut() {
      isCut = true;
      void upstream.cancel();
    },
    closed: carry(),
  };
}
