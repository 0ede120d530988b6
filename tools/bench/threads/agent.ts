// The one agent that both the kit and its peer serve. A prompt is the JSON of a job.
import { setTimeout } from 'node:timers/promises';
import { convertToModelMessages, streamText, toUIMessageStream, type UIMessage, type UIMessageChunk } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { answer, tokens } from '../text.ts';

export const TOKEN_MS = 20;
/** Each answer begins with this. */
export const FIRST_TOKEN = 'Ahoy';

export interface Job {
  tokens: number;
  /** At 50 tokens a second, and not all at once. */
  paced?: boolean;
  /** Every so many tokens, one is the time at which it was given. */
  stampEvery?: number;
  /** Through `streamText` and a mock model, and not straight from the agent. */
  model?: boolean;
}

/** The same in every process of a machine. */
export const now = () => performance.timeOrigin + performance.now();
export const stampsIn = (text: string) => [...text.matchAll(/ @(\d+);/g)].map((match) => Number(match[1]));

export const given = { tokens: 0 };
const TOKENS = tokens(answer(100_000));

async function* textOf(job: Job, signal?: AbortSignal) {
  const start = now();
  const offset = Math.floor(start) % TOKENS.length;
  yield { type: 'text-start' as const, id: '0' };
  for (let index = 0; index < job.tokens && !signal?.aborted; index++) {
    // A model does not slow down for a busy server.
    const wait = job.paced ? start + index * TOKEN_MS - now() : 0;
    if (wait > 0) await setTimeout(wait);
    const isStamp = job.stampEvery && index % job.stampEvery === 0;
    const token = isStamp ? ` @${Math.round(start + index * TOKEN_MS)};` : TOKENS[(offset + index) % TOKENS.length];
    given.tokens++;
    yield { type: 'text-delta' as const, id: '0', delta: index === 0 ? FIRST_TOKEN : (token as string) };
  }
  yield { type: 'text-end' as const, id: '0' };
}

export function jobOf(messages: UIMessage[]): Job {
  const [part] = messages.at(-1)?.parts ?? [];
  return JSON.parse(part?.type === 'text' ? part.text : '');
}

export async function* bareAnswer(job: Job, signal?: AbortSignal): AsyncGenerator<UIMessageChunk> {
  yield { type: 'start', messageId: crypto.randomUUID() };
  yield* textOf(job, signal);
  yield { type: 'finish' };
}

export function streamOf<Item>(items: AsyncIterator<Item>): ReadableStream<Item> {
  return new ReadableStream({
    async pull(controller) {
      const next = await items.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
  });
}

type OnEnd = (end: { messages: UIMessage[] }) => unknown;

/** With `onEnd`, the SDK also builds the answer's message, as a route that stores it needs. */
export async function modelAnswer(messages: UIMessage[], abortSignal?: AbortSignal, onEnd?: OnEnd) {
  async function* parts() {
    yield* textOf(jobOf(messages), abortSignal);
    yield { type: 'finish', finishReason: { unified: 'stop' }, usage: { inputTokens: {}, outputTokens: {} } };
  }
  const model = new MockLanguageModelV4({ doStream: async () => ({ stream: streamOf(parts()) as never }) });
  const { stream } = streamText({ model, messages: await convertToModelMessages(messages), abortSignal });
  const generateMessageId = () => crypto.randomUUID();
  return toUIMessageStream({
    stream,
    originalMessages: messages,
    generateMessageId,
    ...(onEnd && { onEnd: onEnd as never }),
  });
}
