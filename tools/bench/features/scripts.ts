// Each feature as a script of any size. A script's bytes grow in step with its size.
import type { SessionOptions, UserAction } from 'runglass';
import { history, writer } from '../text.ts';

type Event = { type: string; [field: string]: unknown };

/** A frame follows each step. A list of events is one chunk of the response, which `end` ends and `cut` breaks. */
export type Step = UserAction | Event[] | 'end' | 'cut';

export interface Script {
  options?: Pick<SessionOptions, 'protocol' | 'messages' | 'resume' | 'tools'>;
  /** What a view needs to show it. */
  plugin?: 'trust' | 'plans' | 'documents';
  /** Whether it is meant to leave diagnostics. */
  irregular?: boolean;
  steps: Step[];
}

const times = <Item>(count: number, make: (index: number, id: string) => Item) =>
  Array.from({ length: count }, (_, index) => make(index, `id${index}`));

const { sentence } = writer(5);
const SENTENCES = times(16, () => sentence());
const said = (index: number) => `${SENTENCES[index % SENTENCES.length]} `;
const record = (index: number) => ({ title: said(index), done: false, rank: index });
const members = (count: number) => Object.fromEntries(times(count, (index, id) => [id, record(index)]));

const SEND: Step = { type: 'send', text: 'Question' };
const response = (steps: Step[]): Step[] => [[{ type: 'start' }], ...steps, [{ type: 'finish' }], 'end'];
const aiSdk = (steps: Step[]): Script => ({ steps: [SEND, ...response(steps)] });

function agUi(steps: Step[], messages?: object[]): Script {
  const run = { threadId: 't', runId: 'r' };
  return {
    options: { protocol: 'ag-ui', messages },
    steps: [SEND, [{ type: 'RUN_STARTED', ...run }], ...steps, [{ type: 'RUN_FINISHED', ...run }], 'end'],
  };
}

const prose = (kind: string, id: string, deltas: string[]): Event[][] => [
  [{ type: `${kind}-start`, id }],
  ...deltas.map((delta) => [{ type: `${kind}-delta`, id, delta }]),
  [{ type: `${kind}-end`, id }],
];
const text = (index: number) => prose('text', `t${index}`, [said(index)]).flat();
const call = (index: number, toolCallId: string) => ({
  type: 'tool-input-available',
  toolCallId,
  toolName: 'search',
  input: record(index),
});
const result = (index: number, toolCallId: string) => ({
  type: 'tool-output-available',
  toolCallId,
  output: said(index),
});
const source = (index: number, sourceId: string) => ({
  type: 'source-url',
  sourceId,
  url: `https://example.com/${sourceId}`,
  title: said(index),
});
const toolSteps = (count: number) =>
  times(count, (index, id) => [{ type: 'start-step' }, call(index, id), result(index, id), { type: 'finish-step' }]);
const asking = (index: number, id: string) => [
  call(index, id),
  { type: 'tool-approval-request', toolCallId: id, approvalId: id },
];
const results = (count: number) => response(times(count, (index, id) => [result(index, id)]));
/** A call whose arguments come in so many chunks. */
function streamedCall(toolName: string, input: object, chunks: number, toolCallId = 'c'): Event[][] {
  const json = JSON.stringify(input);
  const cut = (index: number) => Math.round((json.length * index) / chunks);
  return [
    [{ type: 'tool-input-start', toolCallId, toolName }],
    ...times(chunks, (index) => [
      { type: 'tool-input-delta', toolCallId, inputTextDelta: json.slice(cut(index), cut(index + 1)) },
    ]),
    [{ type: 'tool-input-available', toolCallId, toolName, input }, result(0, toolCallId)],
  ];
}
const plan = (length: number, done: number) => ({
  todos: times(length, (index) => ({ content: said(index), status: index < done ? 'completed' : 'pending' })),
});
const paragraphs = (count: number) => times(count, (index) => `${said(index)}\n\n`);
const document = (length: number) => ({ title: 'Report', content: paragraphs(length).join('') });
const turn = (index: number) => [
  { id: `u${index}`, role: 'user', content: said(index) },
  { id: `a${index}`, role: 'assistant', content: said(index + 1) },
];
const agUiCall = (index: number, id: string) => [
  {
    id: `m${index}`,
    role: 'assistant',
    toolCalls: [{ id, type: 'function', function: { name: 'search', arguments: JSON.stringify(record(index)) } }],
  },
  { id: `r${index}`, role: 'tool', toolCallId: id, content: said(index) },
];
const adding = (path: string, value: unknown) => [{ op: 'add', path, value }];

interface Feature {
  title: string;
  /** A size that a demanding page meets. */
  usual: number;
  script(size: number): Script;
}

export const features = {
  calls: { title: 'Tool calls, one after another', usual: 50, script: (size) => aiSdk(toolSteps(size)) },
  parallel: {
    title: 'Tool calls, all open at once',
    usual: 50,
    script: (size) =>
      aiSdk([...times(size, (index, id) => [call(index, id)]), ...times(size, (index, id) => [result(index, id)])]),
  },
  approvals: {
    title: 'Approvals, all open at once',
    usual: 20,
    script: (size) => ({
      steps: [
        SEND,
        ...response(times(size, asking)),
        ...times(size, (_, toolCallId): Step => ({ type: 'approve', toolCallId })),
        ...results(size),
      ],
    }),
  },
  allowances: {
    title: 'Approvals that an allowance answers',
    usual: 20,
    script: (size) => ({
      options: { tools: { search: { allowForConversation: true } } },
      steps: [
        SEND,
        ...response([asking(size, 'first')]),
        { type: 'approve', toolCallId: 'first', forConversation: true },
        ...response([[result(0, 'first')], ...times(size, asking)]),
        ...results(size),
      ],
    }),
  },
  steps: {
    title: 'Folded steps: reasoning, then a call',
    usual: 50,
    script: (size) => ({
      options: { tools: { search: { risk: 'read' } } },
      ...aiSdk(
        times(size, (index, id) => [
          [...prose('reasoning', id, [said(index)]).flat(), call(index, id)],
          [result(index, id)],
        ]).flat(),
      ),
    }),
  },
  plan: {
    title: 'Items of a plan',
    usual: 20,
    script: (size) => ({ plugin: 'plans', ...aiSdk(streamedCall('plan', plan(size, 0), size)) }),
  },
  plans: {
    title: 'Versions of a plan',
    usual: 10,
    script: (size) => ({
      plugin: 'plans',
      ...aiSdk(times(size, (index, id) => streamedCall('plan', plan(8, index % 8), 1, id)).flat()),
    }),
  },
  document: {
    title: 'Paragraphs of a document',
    usual: 50,
    script: (size) => ({ plugin: 'documents', ...aiSdk(streamedCall('write', document(size), size)) }),
  },
  documents: {
    title: 'Versions of a document',
    usual: 10,
    script: (size) => ({
      plugin: 'documents',
      ...aiSdk(times(size, (_, id) => streamedCall('write', document(8), 1, id)).flat()),
    }),
  },
  reasoning: {
    title: 'Paragraphs of reasoning',
    usual: 50,
    script: (size) => aiSdk(prose('reasoning', 'r', paragraphs(size))),
  },
  sources: { title: 'Sources', usual: 50, script: (size) => aiSdk(times(size, (index, id) => [source(index, id)])) },
  citations: {
    title: 'Sentences with citations and marks',
    usual: 50,
    script(size) {
      const cited = (index: number) => `${said(index).slice(0, -2)} [${index + 1}]. ${said(index + 1)}\n\n`;
      return { plugin: 'trust', ...aiSdk([times(size, source), ...prose('text', 't', times(size, cited))]) };
    },
  },
  data: {
    title: 'Data parts, each replaced once',
    usual: 50,
    script: (size) =>
      aiSdk(
        times(size, (index, id) => [0, 1].map((more) => [{ type: 'data-row', id, data: record(index + more) }])).flat(),
      ),
  },
  state: {
    title: 'Patches that add to the shared state',
    usual: 50,
    script: (size) =>
      agUi([
        [{ type: 'STATE_SNAPSHOT', snapshot: { tasks: [] } }],
        ...times(size, (index) => [{ type: 'STATE_DELTA', delta: adding('/tasks/-', record(index)) }]),
      ]),
  },
  activity: {
    title: 'Patches that add to an activity',
    usual: 50,
    script(size) {
      const activity = { messageId: 'plan', activityType: 'plan' };
      return agUi([
        [{ type: 'ACTIVITY_SNAPSHOT', ...activity, content: { tasks: [] } }],
        ...times(size, (index) => [{ type: 'ACTIVITY_DELTA', ...activity, patch: adding('/tasks/-', record(index)) }]),
      ]);
    },
  },
  members: {
    title: 'Members of an object, each patched',
    usual: 1000,
    script: (size) =>
      agUi([
        [{ type: 'STATE_SNAPSHOT', snapshot: members(size) }],
        [{ type: 'STATE_DELTA', delta: times(size, (_, id) => ({ op: 'replace', path: `/${id}/done`, value: true })) }],
      ]),
  },
  metadata: {
    title: 'Members of metadata, sent twice',
    usual: 1000,
    script: (size) =>
      aiSdk([text(0), ...times(2, () => [{ type: 'message-metadata', messageMetadata: members(size) }])]),
  },
  snapshot: {
    title: 'Turns in a message snapshot',
    usual: 100,
    script(size) {
      const messages = times(size, turn).flat();
      return agUi([[{ type: 'MESSAGES_SNAPSHOT', messages: [...messages, ...turn(size)] }]], messages);
    },
  },
  'snapshot-calls': {
    title: 'Calls in a message snapshot',
    usual: 100,
    script(size) {
      const messages = [{ id: 'u', role: 'user', content: 'Question' }, ...times(size, agUiCall).flat()];
      return agUi(times(2, () => [{ type: 'MESSAGES_SNAPSHOT', messages }]));
    },
  },
  subagents: {
    title: 'Sub-agents',
    usual: 20,
    script: (size) =>
      agUi(
        times(size, (index, subagentRunId) => [
          [{ type: 'SUBAGENT_STARTED', subagentRunId, name: 'Reader' }],
          [{ type: 'TEXT_MESSAGE_CHUNK', subagentRunId, messageId: `m${index}`, delta: said(index) }],
          [{ type: 'SUBAGENT_FINISHED', subagentRunId }],
        ]).flat(),
      ),
  },
  branches: {
    title: 'Regenerated answers',
    usual: 20,
    script: (size) => ({
      steps: times(size, (index): Step[] => [index ? { type: 'regenerate' } : SEND, ...response([text(index)])]).flat(),
    }),
  },
  queue: {
    title: 'Queued messages, then held by a stop',
    usual: 10,
    script: (size) => ({
      steps: [
        SEND,
        [{ type: 'start' }, ...text(0)],
        ...times(size, (index): Step => ({ type: 'send', text: said(index) })),
        { type: 'stop' },
      ],
    }),
  },
  attachments: {
    title: 'Attachments of 100 KB',
    usual: 5,
    script(size) {
      const url = `data:application/pdf;base64,${'QUJD'.repeat(25_000)}`;
      const files = times(size, (_, id) => ({ url, mediaType: 'application/pdf', filename: `${id}.pdf` }));
      return { steps: [{ type: 'send', text: 'Question', files }, ...response([text(0)])] };
    },
  },
  history: {
    title: 'Earlier messages, and one more turn',
    usual: 100,
    script: (size) => ({ options: { messages: history(size) }, ...aiSdk([text(0)]) }),
  },
  unknown: {
    title: 'Unknown events',
    usual: 200,
    script: (size) => ({ irregular: true, ...aiSdk([text(0), ...times(size, (_, type) => [{ type }])]) }),
  },
  resume: {
    title: 'Calls replayed by a resume',
    usual: 50,
    script(size) {
      const start = [{ type: 'start', messageId: 'm' }];
      const steps = [start, ...toolSteps(size)];
      return {
        options: { resume: '/resume' },
        steps: [SEND, ...steps, 'cut', { type: 'resume' }, ...steps, [{ type: 'finish' }], 'end'],
      };
    },
  },
} satisfies Record<string, Feature>;

export type FeatureName = keyof typeof features;
export const featureNames = Object.keys(features) as FeatureName[];
