// A model's prompt, read as the turns of a conversation. The rules know only what a real model would be told.
import type { LanguageModel } from 'ai';
import { decoded } from '../../../../web/server/dialects/dialect.ts';
import type { Json } from '../../../../web/server/http.ts';
import { SENTENCES } from '../../../../web/wasm/generated/vocabulary.ts';

export type Model = Extract<LanguageModel, { specificationVersion: 'v4' }>;
type Prompt = Parameters<Model['doStream']>[0]['prompt'];
type Output = Extract<Extract<Prompt[number], { role: 'tool' }>['content'][number], { type: 'tool-result' }>['output'];

export interface Call {
  id: string;
  name: string;
  input: Json;
  status: 'completed' | 'failed' | 'declined' | 'cancelled' | 'unknown';
  output?: Json;
  error?: string;
  /** The outcome was unknown, and the status is only what the user has reported. */
  isUsersWord?: boolean;
  /** The arguments that the user asks for in place of these. */
  edit?: Json;
}

export interface Turn {
  asked: string;
  hasFiles: boolean;
  /** The answer's text so far. */
  said: string;
  calls: Call[];
}

/** What the assistant does next. It is asked again once the call has its outcome. */
export interface Move {
  text?: string;
  call?: { name: string; input: object };
}

function outcomeOf(output: Output): Partial<Call> {
  const words = String(output.type === 'execution-denied' ? output.reason : output.value);
  const reported = Object.entries(SENTENCES.checked).find(([, sentence]) => sentence === words);
  if (reported) return { status: reported[0] as Call['status'], isUsersWord: true };
  if (output.type === 'json' || output.type === 'text') return { status: 'completed', output: Object(output.value) };
  if (words.startsWith(SENTENCES.declinedForEdit)) {
    return { status: 'declined', edit: Object(decoded(words.slice(SENTENCES.declinedForEdit.length))) };
  }
  if (output.type === 'execution-denied' || words.startsWith(SENTENCES.declined)) return { status: 'declined' };
  if (words === SENTENCES.neverRan) return { status: 'cancelled' };
  if (words === SENTENCES.unknown || words === SENTENCES.abandoned) return { status: 'unknown' };
  return { status: 'failed', error: words.replace(/^Error: /, '') };
}

export function turnsOf(prompt: Prompt): Turn[] {
  const turns: Turn[] = [];
  const calls = new Map<string, Call>();

  /** An outcome that was found out later comes as a line of JSON at the end of the history. */
  function readNews(text: string): void {
    for (const [line] of text.matchAll(/^\{"toolCallId":.*$/gm)) {
      const { toolCallId, status, output, error, resolvedByUser } = Object(decoded(line));
      const call = calls.get(toolCallId);
      const outcome = {
        status: status === 'rejected' ? 'declined' : status,
        output,
        error,
        isUsersWord: resolvedByUser,
      };
      if (call && status) Object.assign(call, outcome);
    }
  }

  for (const { role, content } of prompt) {
    if (role === 'system') continue;
    if (role === 'user') {
      const asked = content.find((part) => part.type === 'text')?.text ?? '';
      turns.push({ asked, hasFiles: content.some(({ type }) => type === 'file'), said: '', calls: [] });
    }
    const turn = turns.at(-1);
    if (!turn) continue;
    for (const part of content) {
      if (part.type === 'text') {
        readNews(part.text);
        if (role === 'assistant') turn.said += `${part.text}\n\n`;
      } else if (part.type === 'tool-call') {
        const call: Call = { id: part.toolCallId, name: part.toolName, input: Object(part.input), status: 'unknown' };
        calls.set(call.id, call);
        turn.calls.push(call);
      } else if (part.type === 'tool-result') Object.assign(calls.get(part.toolCallId) ?? {}, outcomeOf(part.output));
    }
  }
  return turns;
}

export const callsOf = (turns: Turn[], name: string): Call[] =>
  turns.flatMap(({ calls }) => calls).filter((call) => call.name === name);

/** The result of the turn's latest call of that tool, unless it has none yet or was cut off. */
export const resultOf = (turn: Turn, name: string): Json | undefined => callsOf([turn], name).at(-1)?.output;
