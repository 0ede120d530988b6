// A backend that the test plays by hand, one AI SDK or AG-UI event at a time.
export function createWire() {
  const requests = [];
  let stream;
  const write = (text) => stream.enqueue(new TextEncoder().encode(text));
  const wire = {
    requests,
    async fetch(_url, { body, signal }) {
      const response = new ReadableStream({
        start(controller) {
          stream = controller;
          signal?.addEventListener('abort', () => controller.error(signal.reason));
        },
      });
      requests.push(JSON.parse(body));
      return new Response(response, { headers: { 'content-type': 'text/event-stream' } });
    },
    async request(number) {
      while (requests.length < number) await new Promise((wake) => setTimeout(wake));
      return requests[number - 1];
    },
    push: (...events) => write(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')),
    begin: (text) =>
      wire.push({ type: 'start' }, { type: 'text-start', id: 't' }, { type: 'text-delta', id: 't', delta: text }),
    text: (delta) => wire.push({ type: 'text-delta', id: 't', delta }),
    close: () => stream.close(),
    finish() {
      wire.push({ type: 'text-end', id: 't' }, { type: 'finish' });
      wire.close();
    },
    /** Answers the request of that number, from 1, and returns its body. */
    async answer(number, text) {
      const body = await wire.request(number);
      wire.begin(text);
      wire.finish();
      return body;
    },
  };
  return wire;
}

export function history(count) {
  return Array.from({ length: count }, (_, index) => ({
    id: `m${index}`,
    role: index % 2 ? 'assistant' : 'user',
    parts: [{ type: 'text', text: index % 2 ? `Answer **${index}** of many.` : `Question ${index}?` }],
  }));
}

export const frame = () => new Promise(requestAnimationFrame);
