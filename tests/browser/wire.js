// A backend that the test plays by hand, one AI SDK event at a time.
import { Speaker } from '../support/speaker.mjs';
import { bytesOf, sse } from '../support/wire.mjs';

export function createWire() {
  const requests = [];
  let stream;
  const say = new Speaker('ai-sdk');
  const wire = {
    requests,
    say,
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
    push: (...events) => stream.enqueue(bytesOf(sse(events))),
    begin: (text) => wire.push(say.start(`answer-${requests.length}`), say.openText(), say.text(text)),
    text: (delta) => wire.push(say.text(delta)),
    close: () => stream.close(),
    finish() {
      wire.push(say.endText(), say.finish());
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
