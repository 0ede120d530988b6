// An answer as each protocol sends it: one string for each SSE event.
import type { Protocol } from '../../web/session/options.ts';
import { tokens, writer } from './text.ts';

type Event = { type?: string; [field: string]: unknown };

const DONE = 'data: [DONE]\n\n';
const data = (event: unknown) => `data: ${JSON.stringify(event)}\n\n`;
const named = (name: unknown, event: unknown) => `event: ${name}\n${data(event)}`;
const typed = (event: Event) => named(event.type, event);

/** `before` comes ahead of the text. */
function aiSdk(deltas: string[], before: Event[] = []): string[] {
  const events = [
    { type: 'start', messageId: 'm' },
    { type: 'start-step' },
    ...before,
    { type: 'text-start', id: 't' },
    ...deltas.map((delta) => ({ type: 'text-delta', id: 't', delta })),
    { type: 'text-end', id: 't' },
    { type: 'finish-step' },
    { type: 'finish' },
  ];
  return [...events.map(data), DONE];
}

function openAiChat(deltas: string[]): string[] {
  const chunk = (delta: object, finish_reason: string | null = null) =>
    data({ id: 'c', object: 'chat.completion.chunk', model: 'sample', choices: [{ index: 0, delta, finish_reason }] });
  return [chunk({ role: 'assistant' }), ...deltas.map((content) => chunk({ content })), chunk({}, 'stop'), DONE];
}

function openAiResponses(deltas: string[]): string[] {
  const address = { item_id: 'm', output_index: 0, content_index: 0 };
  const item = { id: 'm', type: 'message', role: 'assistant', content: [] };
  const part = { type: 'output_text', text: '', annotations: [] };
  const whole = { ...item, content: [{ ...part, text: deltas.join('') }] };
  return [
    { type: 'response.created', response: { id: 'r', status: 'in_progress', output: [] } },
    { type: 'response.output_item.added', output_index: 0, item },
    { type: 'response.content_part.added', ...address, part },
    ...deltas.map((delta) => ({ type: 'response.output_text.delta', ...address, delta })),
    { type: 'response.output_item.done', output_index: 0, item: whole },
    { type: 'response.completed', response: { id: 'r', status: 'completed', output: [whole] } },
  ].map((event, sequence_number) => typed({ ...event, sequence_number }));
}

export const textStreams: Record<Protocol, (deltas: string[]) => string[]> = {
  'ai-sdk': aiSdk,
  'ag-ui': (deltas) =>
    [
      { type: 'RUN_STARTED', threadId: 't', runId: 'r' },
      { type: 'TEXT_MESSAGE_START', messageId: 'm', role: 'assistant' },
      ...deltas.map((delta) => ({ type: 'TEXT_MESSAGE_CONTENT', messageId: 'm', delta })),
      { type: 'TEXT_MESSAGE_END', messageId: 'm' },
      { type: 'RUN_FINISHED', threadId: 't', runId: 'r' },
    ].map(data),
  native: (deltas) =>
    [...deltas.map((text) => ({ type: 'token', text })), { type: 'done' }].map((event, index) =>
      data({ ...event, sequence: index + 1 }),
    ),
  'openai-chat': openAiChat,
  'openai-responses': openAiResponses,
  anthropic: (deltas) =>
    [
      { type: 'message_start', message: { id: 'm', role: 'assistant', content: [] } },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      ...deltas.map((text) => ({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } })),
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
      { type: 'message_stop' },
    ].map(typed),
  langgraph: (deltas) => [
    named('metadata', { run_id: 'r', attempt: 1 }),
    ...deltas.map((content) => named('messages', [{ id: 'm', type: 'ai', content }, { langgraph_node: 'agent' }])),
    named('end', { run_id: 'r', status: 'success' }),
  ],
};

/** An AI SDK call whose arguments are about `size` bytes, then its result if it has one, then `after` as text. */
export function toolStream(size: number, after: string, hasResult = true): string[] {
  const code = writer(4).code(size / 20);
  const input = { path: 'src/main.js', content: code.slice(0, size * 0.93) };
  const toolCallId = 'c';
  const call = [
    { type: 'tool-input-start', toolCallId, toolName: 'write' },
    ...tokens(JSON.stringify(input)).map((text) => ({ type: 'tool-input-delta', toolCallId, inputTextDelta: text })),
    { type: 'tool-input-available', toolCallId, toolName: 'write', input },
    ...(hasResult ? [{ type: 'tool-output-available', toolCallId, output: 'Written' }] : []),
  ];
  return aiSdk([after], call);
}

/** So many steps, each with streamed reasoning, a call and a result of about `resultSize` bytes. Then `after` as text. */
export function agentStream(steps: number, resultSize: number, after: string): string[] {
  const own = writer(8);
  const step = (_: unknown, index: number): Event[] => {
    const [id, toolCallId, toolName] = [`r${index}`, `c${index}`, 'read_file'];
    const input = { path: `src/part${index}.js`, reason: own.sentence() };
    return [
      { type: 'reasoning-start', id },
      ...own.tokens(`${own.sentence()} ${own.sentence()}`).map((delta) => ({ type: 'reasoning-delta', id, delta })),
      { type: 'reasoning-end', id },
      { type: 'tool-input-start', toolCallId, toolName },
      ...own
        .tokens(JSON.stringify(input))
        .map((inputTextDelta) => ({ type: 'tool-input-delta', toolCallId, inputTextDelta })),
      { type: 'tool-input-available', toolCallId, toolName, input },
      {
        type: 'tool-output-available',
        toolCallId,
        output: { content: own.code(resultSize / 20).slice(0, resultSize) },
      },
      { type: 'finish-step' },
      { type: 'start-step' },
    ];
  };
  return aiSdk([after], Array.from({ length: steps }, step).flat());
}
