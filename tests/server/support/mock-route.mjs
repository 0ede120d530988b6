// A real AI SDK route on the kit. Its mock model sends an email in each of `emails` steps, and then answers.
import { convertToModelMessages, simulateReadableStream, stepCountIs, streamText, tool, toUIMessageStream } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { createAgentServer, memoryStore } from 'runglass/server';
import { z } from 'zod';

export function mockModel(emails, Model = MockLanguageModelV4) {
  return new Model({
    async doStream({ prompt }) {
      const turn = prompt.slice(prompt.findLastIndex(({ role }) => role === 'user'));
      const sent = turn.filter(({ role }) => role === 'tool').length;
      const input = JSON.stringify({ to: `team${sent}@example.com` });
      const chunks =
        sent < emails
          ? [{ type: 'tool-call', toolCallId: 'c', toolName: 'send_email', input }]
          : ['text-start', 'text-delta', 'text-end'].map((type) => ({ type, id: '0', delta: 'Done.' }));
      const finishReason = { unified: sent < emails ? 'tool-calls' : 'stop' };
      chunks.push({ type: 'finish', finishReason, usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } } });
      return { stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) };
    },
  });
}

export function mockRoute({
  execute,
  emails = 1,
  approval = false,
  pipe = (stream) => stream,
  risks,
  settings,
  ...options
}) {
  const tools = { send_email: tool({ inputSchema: z.object({ to: z.string() }), execute }) };
  return createAgentServer({
    store: memoryStore(),
    owner: () => 'sample-user',
    ...options,
    async run({ body, signal, guard }) {
      const result = streamText({
        model: mockModel(emails),
        messages: await convertToModelMessages(body.messages),
        tools: guard(tools, risks),
        abortSignal: signal,
        stopWhen: stepCountIs(9),
        ...(approval && { toolApproval: { send_email: 'user-approval' }, experimental_toolApprovalSecret: 'sample' }),
        ...settings,
      });
      return pipe(toUIMessageStream({ stream: result.stream, originalMessages: body.messages }));
    },
  });
}
