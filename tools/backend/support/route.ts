// The support example's server: the kit, with threads, round an agent of simple rules.
import { Agent } from '../../../web/dev/testing/agent.ts';
import { agUiTurn } from '../../../web/dev/testing/history.ts';
import type { ScriptCall } from '../../../web/dev/testing/script.ts';
import { agUiVoice } from '../../../web/dev/testing/voices/ag-ui.ts';
import { createAgentServer } from '../../../web/server/create.ts';
import { type Json, objectsIn, textOf } from '../../../web/server/http.ts';
import type { AgentServerOptions } from '../../../web/server/options.ts';
import { memoryStore } from '../../../web/server/stores/memory.ts';
import { stepsFor } from './rules.ts';
import { Refusal, Shop } from './shop.ts';

interface Tool {
  execute(input: Json, context: { toolCallId: string; call: ScriptCall }): unknown;
}

const RISKS = { find_order: { risk: 'read' }, search_help: { risk: 'read' }, read_help: { risk: 'read' } } as const;

/** The rules have looked up what a read gives. */
const lookUp: Tool = { execute: (_input, { call }) => call.output };

const toolsOf = (shop: Shop): Record<string, Tool> => ({
  find_order: lookUp,
  search_help: lookUp,
  read_help: lookUp,
  refund_order: { execute: (input) => shop.refund(input) },
  expedite_order: { execute: (input) => shop.expedite(input) },
});

export function supportRoute(pause: () => Promise<unknown>, review: Pick<AgentServerOptions, 'traces' | 'onFeedback'>) {
  // Each thread has a shop of its own, so that the sample refund can be tried again.
  const shops = new Map<string, Shop>();
  return createAgentServer({
    protocol: 'ag-ui',
    store: memoryStore(),
    owner: () => 'sample-user',
    ...review,
    onError: (error) => (error instanceof Refusal ? error.message : console.error(error)),
    async *run({ body, threadId, runId, guard }) {
      const shop = shops.get(threadId) ?? new Shop();
      shops.set(threadId, shop);
      const tools = guard(toolsOf(shop), RISKS);
      const [turn, tag] = [agUiTurn(body), crypto.randomUUID().replaceAll('-', '')];
      const agent = new Agent({
        voice: agUiVoice({ threadId, runId, traceId: tag, tag, messageId: turn.messageId }),
        turn,
        tag,
        execute: async (call, { id, input }) => tools[call.name]?.execute(input as Json, { toolCallId: id, call }),
      });
      const asked = objectsIn(body.messages).flatMap(({ role, content }) => (role === 'user' ? textOf(content) : []));
      const steps = stepsFor({ asked, isCareful: body.model === 'careful', isUrgent: body.urgent === true }, shop);
      for await (const event of agent.play({ steps })) yield await pause().then(() => event as object);
    },
  }).fetch;
}
