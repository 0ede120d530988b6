// The notes assistant's server: the kit, with threads, round the AI SDK's tool loop.
import { convertToModelMessages, type LanguageModel, stepCountIs, streamText } from 'ai';
import { type AgentServerOptions, createAgentServer } from '../../../web/entries/server.ts';
import { ASSISTANT_URL, IMPORT_URL, risks } from '../../../web/examples/notes/contract.ts';
import { badRequest, HttpError, objectsIn, readJson } from '../../../web/server/http.ts';
import { DEFAULT_LIMITS } from '../../../web/server/server.ts';
import { messageOf } from '../../../web/session/errors.ts';
import type { Routes } from '../serve.ts';
import { withSignals } from './signals.ts';
import type { assistantTools } from './tools.ts';

const OWNER = 'sample-user';
const STEPS_MAX = 12;

const instructions = `You help the user with their notes.
Search the notes before you answer, and end each sentence that rests on one with its label, as in [N2].
If the notes do not answer the question, call abstain and do not guess.
The user can edit or delete a memory, so call recall_memories each time that their habits matter.
The team is team@example.com, finance is finance@example.com, and the design group is design@example.com.
Say that an email was sent only if the result of send_email says so.`;

export interface AssistantOptions extends Pick<AgentServerOptions, 'store' | 'onFeedback' | 'onRunEnd'> {
  model: LanguageModel;
  tools: ReturnType<typeof assistantTools>;
}

/** A page on the web can point its own host name at this machine, and must not reach the threads or the model. */
const isLocal = ({ url }: Request) => ['127.0.0.1', 'localhost', '[::1]'].includes(new URL(url).hostname);

const assistantKit = ({ model, tools, ...options }: AssistantOptions) =>
  createAgentServer({
    ...options,
    owner: (request) => (isLocal(request) ? OWNER : undefined),
    // The only user is the one who started the server, so the page may show any error.
    onError: messageOf,
    async run({ body, signal, guard, onError }) {
      const result = streamText({
        model,
        instructions,
        messages: await convertToModelMessages(body.messages),
        tools: guard(tools, risks),
        stopWhen: stepCountIs(STEPS_MAX),
        abortSignal: signal,
        // The stream below reports each error.
        onError() {},
      });
      const traceId = crypto.randomUUID().replaceAll('-', '');
      return result
        .toUIMessageStream({
          originalMessages: body.messages,
          generateMessageId: () => crypto.randomUUID(),
          messageMetadata: ({ part }) => (part.type === 'start' ? { traceId } : undefined),
          onError,
        })
        .pipeThrough(withSignals(body.messages));
    },
  });

export function assistantRoutes(options: AssistantOptions): Routes {
  const kit = assistantKit(options);

  async function importScript(request: Request): Promise<Response> {
    if (!isLocal(request)) throw new HttpError(401, 'unauthorized', 'Only this machine may ask.');
    const messages = objectsIn((await readJson(request, DEFAULT_LIMITS.controlBytes)).messages);
    // The script's approval was declined by leaving it, and this kit has no decision to take on it.
    for (const part of messages.flatMap(({ parts }) => objectsIn(parts))) {
      if (part.state === 'approval-responded' && !part.approval?.approved) part.state = 'output-denied';
    }
    return Response.json({ id: await kit.importThread(OWNER, { messages }) });
  }

  return {
    [ASSISTANT_URL]: kit.fetch,
    [IMPORT_URL]: (request) =>
      importScript(request).catch((error) =>
        (error instanceof HttpError ? error : badRequest(messageOf(error))).toResponse(),
      ),
  };
}
