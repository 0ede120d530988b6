// The support example's server: the kit, with threads, round a scripted agent. The shop and its orders are sample data.
import { Agent } from '../../web/dev/testing/agent.ts';
import { chooseScript } from '../../web/dev/testing/catalog.ts';
import { agUiTurn } from '../../web/dev/testing/history.ts';
import type { Script, ScriptCall } from '../../web/dev/testing/script.ts';
import { agUiVoice } from '../../web/dev/testing/voices/ag-ui.ts';
import { createAgentServer } from '../../web/server/create.ts';
import { memoryStore } from '../../web/server/stores/memory.ts';

const input = { order: '1042' };
const find = (stage: number) => ({
  name: 'find_order',
  risk: 'read' as const,
  input,
  output: { item: 'Stoneware teapot', stage },
});
const search = (query: string) => ({
  name: 'search_help',
  risk: 'read' as const,
  input: { query },
  output: { pages: 2 },
});
const refund = { name: 'refund_order', input: { ...input, euros: 48 }, output: { refunded: true }, approval: true };
const returns = `## Returns\n\n1. Ask here within 30 days.\n2. Print the label.\n3. Hand the parcel in.\n
| Paid by | Money back in |\n|---|---|\n| Card | 3 days |\n| Transfer | 5 days |`;

const script = (name: string, prompt: string, ...steps: Script['steps']): Script => ({
  name,
  title: name,
  prompt,
  steps,
});

const scripts = [
  script('track', 'Where is order 1042?', { calls: [find(1)] }, { text: 'It is on its way, and is due **tomorrow**.' }),
  script(
    'refund',
    'Refund order 1042, it arrived broken',
    { calls: [find(2)] },
    { text: 'I am sorry about the teapot. I can refund it in full.', calls: [refund] },
    { text: 'I have refunded **€{{euros}}**. You need not send it back.' },
  ),
  script(
    'returns',
    'How do returns work?',
    { calls: ['returns', 'return labels', 'refund times'].map(search) },
    { text: returns },
  ),
];

const tool = { execute: (_input: unknown, { call }: { toolCallId: string; call: ScriptCall }) => call.output };

export const supportRoute = (pause: () => Promise<unknown>) =>
  createAgentServer({
    protocol: 'ag-ui',
    store: memoryStore(),
    owner: () => 'sample-user',
    onFeedback() {},
    async *run({ body, threadId, runId, guard }) {
      const risks = { find_order: { risk: 'read' }, search_help: { risk: 'read' } } as const;
      const tools = guard<Record<string, typeof tool>>(
        { find_order: tool, search_help: tool, refund_order: tool },
        risks,
      );
      const [turn, tag] = [agUiTurn(body), crypto.randomUUID().replaceAll('-', '')];
      const voice = agUiVoice({ threadId, runId, traceId: tag, tag, messageId: turn.messageId });
      const agent = new Agent({
        voice,
        turn,
        tag,
        execute: async (call, { id, input }) => tools[call.name]?.execute(input, { toolCallId: id, call }),
      });
      for await (const event of agent.play(chooseScript(scripts, turn.prompt)))
        yield await pause().then(() => event as object);
    },
  }).fetch;
