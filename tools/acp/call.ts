// What an agent has said of one tool call, over any number of updates.
import type * as acp from '@agentclientprotocol/sdk';
import type { CallOutput } from '../../web/pages/acp/contract.ts';
import { isObject, type Json } from '../../web/server/http.ts';
import type { Terminal } from './terminals.ts';

const TEXT_LENGTH_MAX = 64 * 1024;

const isEmpty = (value: unknown) => value === undefined || value === null || JSON.stringify(value) === '{}';

export function textOf(block: acp.ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return block.uri;
  if (block.type === 'resource') return 'text' in block.resource ? block.resource.text : block.resource.uri;
  return `[${block.mimeType}]`;
}

export class Call {
  readonly id: string;
  /** Its kind when it was first heard of, since a card cannot change its name. */
  readonly name: string;
  title = '';
  status: acp.ToolCallStatus = 'pending';
  /** By id. They are held here, as their output must outlast their release. */
  readonly terminals = new Map<string, Terminal>();
  #input: unknown;
  #paths: string[] = [];
  #content: acp.ToolCallContent[] = [];
  #rawOutput: unknown;
  /** What an agent that runs its own terminals streams in `_meta`, as the adapters for Zed do. */
  #streamed = '';

  constructor(id: string, { kind }: acp.ToolCallUpdate) {
    this.id = id;
    this.name = kind ?? 'other';
  }

  get hasEnded(): boolean {
    return this.status === 'completed' || this.status === 'failed';
  }

  merge({ title, status, rawInput, rawOutput, content, locations, _meta }: acp.ToolCallUpdate): void {
    this.title = title ?? this.title;
    this.status = status ?? this.status;
    if (!isEmpty(rawInput)) this.#input = rawInput;
    this.#rawOutput = rawOutput ?? this.#rawOutput;
    this.#paths = locations?.map(({ path }) => path) ?? this.#paths;
    // Agents often replace a diff by a word of success, and the diff is what the user wants to see.
    const diffs = content?.some(({ type }) => type === 'diff')
      ? []
      : this.#content.filter(({ type }) => type === 'diff');
    if (content) this.#content = [...diffs, ...content];
    const data = (_meta as Json | null)?.terminal_output?.data;
    if (typeof data === 'string') this.#streamed = (this.#streamed + data).slice(-2 * TEXT_LENGTH_MAX);
  }

  /** An agent need not give the arguments. The card then lists what it did say. */
  input(): Json {
    if (isObject(this.#input)) return this.#input;
    return { title: this.title, input: this.#input, ...(this.#paths.length > 0 && { paths: this.#paths }) };
  }

  /** Its title, unless that only repeats an argument, which the card shows beside it. */
  label(): string | undefined {
    return isObject(this.#input) && Object.values(this.#input).includes(this.title) ? undefined : this.title;
  }

  output(): CallOutput {
    const texts = this.#content.map((item) => {
      if (item.type === 'terminal') return this.terminals.get(item.terminalId)?.output;
      return item.type === 'content' ? textOf(item.content) : undefined;
    });
    const diffs = this.#content.flatMap((item) =>
      item.type === 'diff' ? { path: item.path, oldText: item.oldText, newText: item.newText } : [],
    );
    const raw = this.#rawOutput;
    const rawText =
      isEmpty(raw) || diffs.length > 0 ? '' : typeof raw === 'string' ? raw : JSON.stringify(raw, null, 2);
    const whole = this.#streamed || texts.filter(Boolean).join('\n') || rawText;
    const text = whole.length > TEXT_LENGTH_MAX ? `[…]\n${whole.slice(-TEXT_LENGTH_MAX)}` : whole;
    return { ...(text && { text }), ...(diffs.length > 0 && { diffs }) };
  }

  /** Its end, in the fields that the AI SDK's events and parts share. */
  result(): { output: unknown } | { errorText: string } {
    const output = this.output();
    if (this.status === 'failed') return { errorText: output.text ?? 'The agent says that this call failed.' };
    // An empty output would show as a search that found nothing.
    return { output: isEmpty(output) ? { completed: true } : output };
  }
}

/** The calls of one turn, or of a session that is replayed. */
export class Calls {
  readonly all: Call[] = [];
  readonly #latest = new Map<string, Call>();

  /** `announces` is false for a mere update. An announcement with the id of a call that has ended is another call. */
  take(update: acp.ToolCallUpdate, announces: boolean): Call {
    const { toolCallId } = update;
    const known = this.#latest.get(toolCallId);
    let call = known;
    if (!call || (announces && call.hasEnded)) {
      call = new Call(known ? `${toolCallId}-${this.all.length}` : toolCallId, update);
      this.all.push(call);
      this.#latest.set(toolCallId, call);
    }
    call.merge(update);
    return call;
  }
}
