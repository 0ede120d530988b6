// The rules, in the shape of a language model, so that the same tool loop runs with or without a real one.
import { unsaid } from '../../../../web/dev/testing/agent.ts';
import { wordsOf } from '../../../../web/dev/testing/script.ts';
import type { Pause } from '../mailbox.ts';
import { nextMove } from './next-move.ts';
import { type Model, type Turn, turnsOf } from './transcript.ts';

type Chunk = Awaited<ReturnType<Model['doStream']>>['stream'] extends ReadableStream<infer Part> ? Part : never;

const usage = {
  inputTokens: { total: undefined, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
  outputTokens: { total: undefined, text: undefined, reasoning: undefined },
};

async function* reply(turns: Turn[], pause: () => Promise<unknown>): AsyncGenerator<Chunk> {
  const { text = '', call } = nextMove(turns);
  // After a Stop, Continue goes on from the first paragraph that was not said in full.
  const rest = unsaid(text, turns.at(-1)?.said ?? '') || (call ? '' : 'That is all.');
  if (rest) {
    const id = crypto.randomUUID();
    yield { type: 'text-start', id };
    for (const delta of wordsOf(rest)) {
      await pause();
      yield { type: 'text-delta', id, delta };
    }
    yield { type: 'text-end', id };
  }
  if (call) {
    yield {
      type: 'tool-call',
      toolCallId: crypto.randomUUID(),
      toolName: call.name,
      input: JSON.stringify(call.input),
    };
  }
  yield { type: 'finish', finishReason: { unified: call ? 'tool-calls' : 'stop', raw: undefined }, usage };
}

export const ruleModel = (pause: Pause): Model => ({
  specificationVersion: 'v4',
  provider: 'runglass',
  modelId: 'rules',
  // The rules read no file, so the SDK need download none.
  supportedUrls: { '*/*': [/^/] },
  doGenerate: () => Promise.reject(new Error('The rules only stream.')),
  async doStream({ prompt, abortSignal }) {
    const chunks = reply(turnsOf(prompt), () => pause('text', abortSignal));
    const stream = new ReadableStream<Chunk>({
      async pull(controller) {
        const { done, value } = await chunks.next();
        abortSignal?.throwIfAborted();
        if (done) controller.close();
        else controller.enqueue(value);
      },
    });
    return { stream };
  },
});
