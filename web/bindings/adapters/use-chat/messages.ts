// A snapshot's messages in the AI SDK's shapes.
import type { UIMessage } from 'ai';
import type { Message, Part, Run, ToolPart } from '../../../session/snapshot.ts';

type Fields = Record<string, unknown>;

/** A part that the snapshot does not show: the start of a step, an empty text, or a provider's own part. */
interface Unshown {
  key: number;
  type: string;
  id: string;
  fields?: Fields;
}

/** What the option `wireFields` adds to a message or a part. */
interface Wire extends Partial<Pick<Unshown, 'id' | 'fields'>> {
  approval?: Fields & { id: string };
  /** A call as the SDK's own part, less its `input` and `output`. core/wire/ai_sdk/tool_part.hpp has the rule. */
  toolPart?: Fields;
  /** The unshown parts that come just before this part, or at the end of this message. */
  unshown?: Unshown[];
}

export const wireOf = (node: Message | Part): Wire => (node as { wire?: Wire }).wire ?? {};

/**
 * The server's id, as in the SDK. A session gives another to an edit, or to an answer whose id is taken on another
 * branch. That one counts only where two shown messages would otherwise share an id.
 */
export function idOf(message: Message, shown: readonly Message[]): string {
  const { id = message.id } = wireOf(message);
  return id === message.id || shown.find((other) => wireOf(other).id === id) === message ? id : message.id;
}

function prose(type: string, text: string, streaming: boolean, { id, fields }: Wire, role: string): Fields {
  const state = role === 'assistant' && { state: streaming ? 'streaming' : 'done' };
  return { ...fields, type, ...(type === 'reasoning' && id && { id }), text, ...state };
}

/** What the app gave with a part of the user's message, which the core keeps among the part's own fields. */
function extrasOf(part: Part): Fields {
  const { providerMetadata, providerReference } = part as unknown as Fields;
  return { ...(providerMetadata ? { providerMetadata } : {}), ...(providerReference ? { providerReference } : {}) };
}

function shownPart(part: Part, role: string): Fields {
  const wire = wireOf(part);
  if (part.type === 'tool') return { input: part.input, output: part.output, ...wire.toolPart };
  if ('text' in part)
    return { ...prose(part.type, part.text, part.status === 'streaming', wire, role), ...extrasOf(part) };
  if (part.type === 'data') return { ...wire.fields, data: part.data };
  if (part.type === 'subagent') return { type: 'data-subagent', id: part.id, data: part };
  // The snapshot has only a URL that passed the link policy, or else a file's content.
  const inline = part.type === 'file' && part.data && `data:${part.mediaType};base64,${part.data}`;
  const url = inline || (part.url ?? '');
  if (part.type === 'source') return { ...wire.fields, ...(wire.fields?.url !== undefined && { url }) };
  const { mediaType, filename } = part;
  return { type: 'file', mediaType, ...(filename && { filename }), ...wire.fields, ...extrasOf(part), url };
}

/** The core's own note to the model came by no stream and from no history, so it has neither id nor fields. */
const isNoteForModel = ({ type, id, fields }: Unshown) => type === 'text' && !id && !fields;

function unshownPart(part: Unshown, role: string): Fields {
  if (part.type === 'step') return { ...part.fields, type: 'step-start' };
  return part.type === 'opaque' ? { ...part.fields } : prose(part.type, '', false, part, role);
}

/** Converts each message and part once, so that what did not change keeps its identity. */
export class MessageConverter<UI extends UIMessage> {
  readonly #made = new WeakMap<object, unknown>();
  /**
   * By key, the app's own part for each call that its history ends on with no result. The core cannot know who was to
   * run such a call, but the app may yet answer it, so it looks open until the conversation moves on.
   */
  readonly #leftOpen = new Map<number, unknown>();
  #isIdle = true;
  /** The latest version of the message that has those calls. */
  #last?: Message;

  /** Stored messages stay the app's own objects until they change. */
  constructor(shown: readonly Message[], stored: readonly UI[]) {
    const byId = new Map(stored.map((message) => [message.id, message]));
    for (const message of shown) this.#made.set(message, byId.get(message.id));
    this.#last = shown.at(-1);
    for (const call of this.#last?.parts.filter((part) => part.type === 'tool') ?? []) {
      const own = stored.at(-1)?.parts?.findLast((part) => 'toolCallId' in part && part.toolCallId === wireOf(call).id);
      if (own && 'state' in own && own.state === 'input-available') this.#leftOpen.set(call.key, own);
    }
  }

  isLeftOpen({ key, status }: ToolPart): boolean {
    return this.#isIdle && this.#leftOpen.has(key) && (status === 'cancelling' || status === 'cancelled');
  }

  /** Says whether a message that has not changed now converts differently. */
  follow({ status }: Run): boolean {
    if (this.#leftOpen.size === 0 || this.#isIdle === (status === 'idle')) return false;
    this.#isIdle = status === 'idle';
    return this.#made.delete(this.#last as Message);
  }

  convert(message: Message, shown: readonly Message[]): UI {
    return this.#once(message, () => {
      const { role, metadata } = message;
      if (message.key === this.#last?.key) this.#last = message;
      const shownKeys = new Set(message.parts.map((part) => part.key));
      const unshown = (node: Message | Part) =>
        (wireOf(node).unshown ?? [])
          .filter((part) => !shownKeys.has(part.key) && !isNoteForModel(part))
          .map((part) => this.#once(part, () => unshownPart(part, role)));
      const parts = message.parts.flatMap((part) => [
        ...unshown(part),
        part.type === 'tool' && this.isLeftOpen(part)
          ? this.#leftOpen.get(part.key)
          : this.#once(part, () => shownPart(part, role)),
      ]);
      return { id: idOf(message, shown), role, metadata, parts: [...parts, ...unshown(message)] } as UI;
    });
  }

  #once<Made>(from: object, make: () => Made): Made {
    const made = (this.#made.get(from) as Made | undefined) ?? make();
    this.#made.set(from, made);
    return made;
  }
}
