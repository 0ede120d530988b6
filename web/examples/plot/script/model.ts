// Stands in for a model behind an OpenAI-compatible URL. It knows only what a request tells it.
import { newId } from '../shelf.ts';
import type { Message } from './history.ts';
import { type Reply, reply } from './reply.ts';

const CHUNK_CHARACTERS = 800;
const CHUNK_MS = 12;

function* deltasOf({ text, call }: Reply, id: string) {
  if (!call) return yield* (text ?? '').split(/(?= )/).map((content) => ({ content }));
  const [name, input] = call;
  yield { tool_calls: [{ index: 0, id, type: 'function', function: { name, arguments: '' } }] };
  const json = JSON.stringify(input);
  for (let start = 0; start < json.length; start += CHUNK_CHARACTERS) {
    yield { tool_calls: [{ index: 0, function: { arguments: json.slice(start, start + CHUNK_CHARACTERS) } }] };
  }
}

/** A Chat Completions stream. */
export function streamOf(answer: Reply, callId: string): Response {
  const choices = [
    ...Array.from(deltasOf(answer, callId), (delta) => ({ delta })),
    { delta: {}, finish_reason: answer.call ? 'tool_calls' : 'stop' },
  ];
  const events = [...choices.map((choice) => JSON.stringify({ choices: [{ index: 0, ...choice }] })), '[DONE]'];
  const body = new ReadableStream({
    async pull(controller) {
      await new Promise((wake) => setTimeout(wake, CHUNK_MS));
      controller.enqueue(new TextEncoder().encode(`data: ${events.shift()}\n\n`));
      if (events.length === 0) controller.close();
    },
  });
  return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
}

export const scriptedModel = ({ messages }: { messages: Message[] }): Response =>
  streamOf(reply(messages), newId('call'));
