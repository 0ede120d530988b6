// The route of docs/server.md, on a loopback port. Its model and its tools reach the world only through `ask`,
// so that what they did is still known once this server has been killed.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { convertToModelMessages, generateId, smoothStream, stepCountIs, streamText } from 'ai';
import { createAgentServer } from 'runglass/server';
import { toNodeListener } from 'runglass/server-node';
import { bugs } from './bugs.mjs';
import { languageModel } from './language-model.mjs';
import { risks, toolsFor } from './tools.mjs';

/** Shorter than the default, so that a killed server's runs soon count as crashed. */
const LEASE_MS = 1500;

export async function serveRoute({ settings, ask, store }) {
  const tell = (...news) => void ask(...news).catch(() => {});
  const options = {
    store,
    limits: { leaseMs: LEASE_MS },
    owner: (request) => (request.headers.get('authorization') === 'Bearer fresh' ? 'sample-user' : undefined),
    onError: (error) => tell('serverError', String(error)),
    onRunEnd: (end) => tell('runEnded', end),
    async run({ body, request, signal, guard, onError, runId }) {
      const keepsHistory = settings.secondPage === 'history';
      // Such a history may end with an approval that has no result.
      if (keepsHistory && settings.savesRequests) tell('saveHistory', { runId, messages: body.messages });
      const result = streamText({
        model: languageModel(ask, runId, request),
        messages: await convertToModelMessages(body.messages),
        tools: guard(toolsFor(ask, runId), risks),
        stopWhen: stepCountIs(50),
        abortSignal: signal,
        timeout: { toolMs: settings.toolMs },
        experimental_transform: settings.smooth ? smoothStream() : undefined,
        onError() {},
      });
      const saving = keepsHistory && {
        generateMessageId: generateId,
        onEnd: ({ messages, finishReason, isAborted }) =>
          finishReason && !isAborted && ask('saveHistory', { runId, messages }).catch(() => {}),
      };
      return result.toUIMessageStream({ originalMessages: body.messages, onError, ...saving });
    },
  };
  const kit = createAgentServer({ ...options, ...bugs[settings.bug]?.plant(options) });
  const server = createServer(toNodeListener(kit.fetch));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}
