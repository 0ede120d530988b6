// The same small agent as two servers on loopback, each built on its protocol's official packages.
// A prompt that names a tool has the agent call it. After any result, and to any other prompt, it answers in words.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { EventEncoder } from '@ag-ui/encoder';
import {
  convertToModelMessages,
  pipeUIMessageStreamToResponse,
  simulateReadableStream,
  stepCountIs,
  streamText,
  tool,
  toUIMessageStream,
  validateUIMessages,
} from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { z } from 'zod';
import { historyIn } from './history.mjs';
import { Speaker } from './speaker.mjs';

const TOOLS = ['send_email', 'slow', 'locate'];
export const proposal = { to: 'team@example.com' };

function mockModel(heard) {
  return new MockLanguageModelV4({
    async doStream({ prompt }) {
      heard.push(JSON.stringify(prompt));
      const [{ text: toolName }] = prompt.at(-1).content;
      const calls = TOOLS.includes(toolName);
      const chunks = calls
        ? [{ type: 'tool-call', toolCallId: 'a', toolName, input: JSON.stringify(proposal) }]
        : ['text-start', 'text-delta', 'text-end'].map((type) => ({ type, id: '0', delta: 'Done.' }));
      const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
      chunks.push({ type: 'finish', finishReason: { unified: calls ? 'tool-calls' : 'stop' }, usage });
      return { stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) };
    },
  });
}

async function aiSdk({ messages }, response, { heard, execute, abortSignal, faults }) {
  const inputSchema = z.object({ to: z.string() });
  const tools = {
    send_email: tool({ inputSchema, execute }),
    slow: tool({ inputSchema, execute }),
    locate: tool({ inputSchema }),
  };
  const result = streamText({
    model: mockModel(heard),
    messages: await convertToModelMessages(await validateUIMessages({ messages, tools })),
    tools,
    toolApproval: { send_email: 'user-approval' },
    experimental_toolApprovalSecret: 'sample',
    stopWhen: stepCountIs(5),
    abortSignal,
    onError: ({ error }) => faults.push(error),
  });
  const generateMessageId = () => `m${messages.length}`;
  const stream = toUIMessageStream({ stream: result.stream, originalMessages: messages, generateMessageId });
  pipeUIMessageStreamToResponse({ response, stream });
}

async function agUi(body, response, { heard, execute }) {
  const lines = historyIn['ag-ui'](body);
  heard.push(lines.join('\n'));
  const encoder = new EventEncoder();
  const say = new Speaker('ag-ui');
  const send = (...events) =>
    response.write(
      events
        .flat(Infinity)
        .map((event) => encoder.encode(event))
        .join(''),
    );
  response.writeHead(200, { 'content-type': encoder.getContentType() });
  send(say.start(`m${heard.length}`));
  const name = TOOLS.find((each) => lines.at(-1) === `user: ${each}`);
  if (name) send(say.wholeCall('a', name, proposal));
  if (name === 'slow' || lines.at(-1) === 'approved a') {
    send(say.result('a', await execute(body.resume?.[0].payload.editedArgs ?? proposal)), say.step());
  }
  const responseSchema = {
    type: 'object',
    properties: { approved: { type: 'boolean' }, editedArgs: { type: 'object' } },
  };
  if (name === 'send_email') send(say.ask(['a'], { responseSchema }));
  else send(name === 'locate' ? [] : say.wholeText('Done.'), say.finish());
  response.end();
}

/** `heard` has each of the model's prompts as text, `bodies` each request, and `faults` whatever was refused. */
export async function serve(t, protocol, execute) {
  const agent = { heard: [], bodies: [], faults: [], execute };
  const server = createServer(async (request, response) => {
    const closed = new AbortController();
    response.on('close', () => closed.abort());
    try {
      agent.bodies.push(await json(request));
      await { 'ai-sdk': aiSdk, 'ag-ui': agUi }[protocol](agent.bodies.at(-1), response, {
        ...agent,
        abortSignal: closed.signal,
      });
    } catch (error) {
      agent.faults.push(error);
      response.writeHead(400).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return { ...agent, url: `http://127.0.0.1:${server.address().port}/` };
}
