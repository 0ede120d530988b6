// A real AI SDK route on the kit, whose mock model does what its prompt says.
import { setTimeout } from 'node:timers/promises';
import { convertToModelMessages, stepCountIs, streamText, tool } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { createAgentServer } from 'runglass/server';
import { z } from 'zod';

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

/** What was found out late about earlier calls follows the user's own words. */
const isNews = ({ text }) => text?.startsWith('[Since these calls were last reported');

/** "call NAME" calls that tool first, "slow" takes its time, and "hold" waits for `hold` after its first word. */
async function* answer(prompt, hold, signal) {
  const turn = prompt.slice(prompt.findLastIndex(({ role, content }) => role === 'user' && !content.every(isNews)));
  const asked = turn[0].content.findLast((part) => part.text && !isNews(part))?.text ?? '';
  const toolName = /^call (\w+)/.exec(asked)?.[1];
  if (toolName && !turn.some(({ role }) => role === 'tool')) {
    yield { type: 'tool-call', toolCallId: crypto.randomUUID(), toolName, input: JSON.stringify({ to: asked }) };
    yield { type: 'finish', finishReason: { unified: 'tool-calls' }, usage };
    return;
  }
  yield { type: 'text-start', id: '0' };
  for (const delta of `Answer to ${asked}`.split(/(?= )/)) {
    yield { type: 'text-delta', id: '0', delta };
    if (asked.startsWith('hold')) await hold(signal);
    if (asked.includes('slow')) await setTimeout(40);
  }
  yield { type: 'text-end', id: '0' };
  yield { type: 'finish', finishReason: { unified: 'stop' }, usage };
}

export function agentKit({ hold, execute = () => 'sent', onBody, risks, needsApproval, ...options }) {
  const inputSchema = z.object({ to: z.string() });
  const model = new MockLanguageModelV4({
    doStream: async ({ prompt, abortSignal }) => ({ stream: ReadableStream.from(answer(prompt, hold, abortSignal)) }),
  });
  const tools = {
    send_email: tool({ inputSchema, execute, needsApproval }),
    search: tool({ inputSchema, execute: () => ['found'] }),
    locate: tool({ inputSchema }),
  };
  return createAgentServer({
    owner: (request) => request.headers.get('x-user'),
    ...options,
    async run({ body, request, signal, guard, onError }) {
      onBody?.(body, request);
      const result = streamText({
        model,
        messages: await convertToModelMessages(body.messages),
        tools: guard(tools, { search: { risk: 'read' }, ...risks }),
        stopWhen: stepCountIs(9),
        abortSignal: signal,
      });
      const messageMetadata = ({ part }) => (part.type === 'start' ? { traceId: crypto.randomUUID() } : undefined);
      const generateMessageId = () => crypto.randomUUID();
      return result.toUIMessageStream({ originalMessages: body.messages, generateMessageId, messageMetadata, onError });
    },
  });
}
