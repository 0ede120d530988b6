// Stands in for a model behind an OpenAI-compatible URL. It knows only what a request tells it, and matches keywords.
import { chartCall, MOCK_CODE, type Wishes } from './chart-code.ts';

interface Message {
  role: string;
  content: string | { text?: string }[] | null;
  tool_calls?: { function: { name: string } }[];
}

interface Reply {
  text?: string;
  call?: [name: string, input: object];
}

const PARTS = ['legend', 'title', 'x axis', 'y axis'];
const MARKS = { bar: 'bar', line: 'line', area: 'area', scatter: 'point' };
const HELP =
  'I follow a script, and did not understand that. I can switch to a bar, line, area or scatter chart, remove the legend, title or an axis, and restyle. For anything else, connect a model under **Model**.';
const MOCK: Reply = { call: ['mock_data', { name: 'Revenue by region', code: MOCK_CODE }] };
const CHUNK_CHARACTERS = 120;
const CHUNK_MS = 12;

const textsOf = ({ content }: Message) =>
  typeof content === 'string' ? [content] : (content ?? []).map(({ text = '' }) => text);

function contextOf(message: Message, label: string) {
  const heading = `[Page context: ${label}]\n`;
  const found = textsOf(message).find((text) => text.startsWith(heading));
  return found && JSON.parse(found.slice(heading.length));
}

/** Says whether the message asked for anything. */
function addWishes(wishes: Wishes, message: Message): boolean {
  const words = textsOf(message)[0]?.toLowerCase() ?? '';
  const mark = Object.entries(MARKS).find(([word]) => new RegExp(`\\b${word}`).test(words))?.[1];
  const selected: string[] = /\b(this|that)\b/.test(words) ? (contextOf(message, 'Selection')?.contains ?? []) : [];
  const parts = PARTS.filter((part) => words.includes(part) || selected.includes(part));
  const removes = /\b(remove|hide|drop|delete)\b/.test(words);
  for (const part of parts) wishes.hidden[removes ? 'add' : 'delete'](part);
  wishes.mark = mark ?? wishes.mark;
  return Boolean(mark) || parts.length > 0 || /plot|chart|graph|style/.test(words);
}

function reply(messages: Message[]): Reply {
  const prompts = messages.filter(({ role }) => role === 'user');
  const [prompt, last] = [prompts.at(-1), messages.at(-1)] as [Message, Message];
  const wishes: Wishes = { hidden: new Set() };
  const isUnderstood = prompts.map((message) => addWishes(wishes, message)).at(-1);
  const style = contextOf(prompt, 'Style guide');
  let data = contextOf(prompt, 'Data summary');

  if (last.role === 'tool') {
    const tool = messages.at(-2)?.tool_calls?.[0]?.function.name;
    const [result = ''] = textsOf(last);
    if (!result.startsWith('{')) return { text: `That did not work. ${result}` };
    if (tool === 'update_chart') return { text: 'Here it is. Drag over any part of the chart to point at it.' };
    data = JSON.parse(result);
    if (data.mock) return MOCK;
  } else if (/\b(mock|made.up)\b/i.test(textsOf(prompt)[0] ?? '')) return MOCK;
  else if (!data) return { call: ['ask_for_data', { reason: 'What should I plot?' }] };
  else if (!isUnderstood) return { text: HELP };
  return style
    ? { call: ['update_chart', chartCall(data, style, wishes)] }
    : { text: 'My script needs the style guide.' };
}

function* deltasOf({ text, call }: Reply, id: string) {
  if (!call) return yield* (text ?? '').split(/(?= )/).map((content) => ({ content }));
  const [name, input] = call;
  yield { tool_calls: [{ index: 0, id, type: 'function', function: { name, arguments: '' } }] };
  const json = JSON.stringify(input);
  for (let start = 0; start < json.length; start += CHUNK_CHARACTERS) {
    yield { tool_calls: [{ index: 0, function: { arguments: json.slice(start, start + CHUNK_CHARACTERS) } }] };
  }
}

/** A Chat Completions stream. */
export function streamOf(answer: Reply, callId: string): Response {
  const choices = [
    ...Array.from(deltasOf(answer, callId), (delta) => ({ delta })),
    { delta: {}, finish_reason: answer.call ? 'tool_calls' : 'stop' },
  ];
  const events = [...choices.map((choice) => JSON.stringify({ choices: [{ index: 0, ...choice }] })), '[DONE]'];
  const body = new ReadableStream({
    async pull(controller) {
      await new Promise((wake) => setTimeout(wake, CHUNK_MS));
      controller.enqueue(new TextEncoder().encode(`data: ${events.shift()}\n\n`));
      if (events.length === 0) controller.close();
    },
  });
  return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
}

export const scriptedModel = ({ messages }: { messages: Message[] }): Response =>
  streamOf(reply(messages), `call_${messages.length}`);
