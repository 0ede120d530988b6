// Streams the replies of world/model.mjs as a provider does.
import { setTimeout as sleep } from 'node:timers/promises';
import { APICallError } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

async function* chunksOf({ text, calls, pauseMs, streamsArguments, breaks }, signal, onCall) {
  const pause = () => pauseMs && sleep(pauseMs, undefined, { signal });
  const half = text.indexOf(' ') + 1;
  yield { type: 'text-start', id: '0' };
  yield { type: 'text-delta', id: '0', delta: text.slice(0, half) };
  await pause();
  if (breaks && calls.length === 0) throw new Error('The provider hung up.');
  yield { type: 'text-delta', id: '0', delta: text.slice(half) };
  yield { type: 'text-end', id: '0' };
  for (const { toolCallId, toolName, input } of calls) {
    if (streamsArguments) {
      yield { type: 'tool-input-start', id: toolCallId, toolName };
      yield { type: 'tool-input-delta', id: toolCallId, delta: JSON.stringify(input).slice(0, 5) };
      await pause();
      yield { type: 'tool-input-delta', id: toolCallId, delta: JSON.stringify(input).slice(5) };
      yield { type: 'tool-input-end', id: toolCallId };
    }
    await onCall({ toolCallId, input });
    yield { type: 'tool-call', toolCallId, toolName, input: JSON.stringify(input) };
  }
  await pause();
  if (breaks) throw new Error('The provider hung up.');
  yield { type: 'finish', finishReason: { unified: calls.length > 0 ? 'tool-calls' : 'stop' }, usage };
}

export const languageModel = (ask, runId, request) =>
  new MockLanguageModelV4({
    async doStream({ prompt, abortSignal }) {
      abortSignal?.throwIfAborted();
      const reply = await ask('reply', { runId, prompt });
      if (reply.isRefused) throw new APICallError({ message: 'The provider refused.', statusCode: 400 });
      const onCall = (call) => request.signal.aborted && ask('callsAfterHangUp', call);
      return { stream: ReadableStream.from(chunksOf(reply, abortSignal, onCall)) };
    },
  });
