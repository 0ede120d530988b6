// A snapshot's messages in the AI SDK's shapes.
import type { UIMessage } from 'ai';
import type { Message, Part, ToolPart } from '../../../session/snapshot.ts';
import { cutOffWords, wasApproved, wasCutOff } from '../outcomes.ts';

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
  /** What the model would be told of a call with no result. */
  words?: string;
  /** The unshown parts that come just before this part, or at the end of this message. */
  unshown?: Unshown[];
}

export const wireOf = (node: Message | Part): Wire => (node as { wire?: Wire }).wire ?? {};

/** In the SDK, an edited message keeps its id. In a session, it is a branch with one of its own. */
export const idOf = (message: Message) => (message.role === 'user' && wireOf(message).id) || message.id;

function toolState(part: ToolPart): Fields {
  const { status, output, error, preliminary, approval } = part;
  if (status === 'input_streaming') return { state: 'input-streaming' };
  if (status === 'completed') return { state: 'output-available', output };
  if (status === 'failed') return { state: 'output-error', errorText: error ?? '' };
  // The app may store these messages, and the core knows its own sentence when it reads them back as history.
  if (wasCutOff(part)) return { state: 'output-error', errorText: wireOf(part).words ?? cutOffWords(part) };
  if (status === 'rejected') return { state: 'output-denied' };
  if (preliminary) return { state: 'output-available', output, preliminary };
  if (approval?.decision && wasApproved(part) !== undefined) return { state: 'approval-responded' };
  return { state: status === 'awaiting_approval' ? 'approval-requested' : 'input-available' };
}

function toolPart(part: ToolPart): Fields {
  const { fields: { dynamic, ...fields } = {}, approval: asked } = wireOf(part);
  const { id, name, input, approval } = part;
  const approved = wasApproved(part);
  const answer = approved !== undefined && { approved, ...(approval?.reason && { reason: approval.reason }) };
  const isOvertaken = approval?.decision && !answer;
  return {
    ...fields,
    ...(dynamic ? { type: 'dynamic-tool', toolName: name } : { type: `tool-${name}` }),
    toolCallId: id,
    input,
    ...toolState(part),
    ...((approval || answer) && !isOvertaken && { approval: { id, ...asked, ...answer } }),
  };
}

function prose(type: string, text: string, streaming: boolean, { id, fields }: Wire, role: string): Fields {
  const state = role === 'assistant' && { state: streaming ? 'streaming' : 'done' };
  return { ...fields, type, ...(type === 'reasoning' && id && { id }), text, ...state };
}

function shownPart(part: Part, role: string): Fields {
  const wire = wireOf(part);
  if (part.type === 'tool') return toolPart(part);
  if ('text' in part) return prose(part.type, part.text, part.status === 'streaming', wire, role);
  if (part.type === 'data') return { ...wire.fields, data: part.data };
  if (part.type === 'subagent') return { type: 'data-subagent', id: part.id, data: part };
  // The snapshot has only a URL that passed the link policy, or else a file's content.
  const inline = part.type === 'file' && part.data && `data:${part.mediaType};base64,${part.data}`;
  const url = part.url ?? (inline || '');
  if (part.type === 'source') return { ...wire.fields, ...(wire.fields?.url !== undefined && { url }) };
  const { mediaType, filename } = part;
  return { type: 'file', mediaType, ...(filename && { filename }), ...wire.fields, url };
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

  /** Stored messages stay the app's own objects until they change. */
  constructor(shown: readonly Message[], stored: readonly UI[]) {
    const byId = new Map(stored.map((message) => [message.id, message]));
    for (const message of shown) this.#made.set(message, byId.get(message.id));
  }

  convert(message: Message): UI {
    return this.#once(message, () => {
      const { role, metadata } = message;
      const shownKeys = new Set(message.parts.map((part) => part.key));
      const unshown = (node: Message | Part) =>
        (wireOf(node).unshown ?? [])
          .filter((part) => !shownKeys.has(part.key) && !isNoteForModel(part))
          .map((part) => this.#once(part, () => unshownPart(part, role)));
      const parts = message.parts.flatMap((part) => [...unshown(part), this.#once(part, () => shownPart(part, role))]);
      return { id: idOf(message), role, metadata, parts: [...parts, ...unshown(message)] } as UI;
    });
  }

  #once<Made>(from: object, make: () => Made): Made {
    const made = (this.#made.get(from) as Made | undefined) ?? make();
    this.#made.set(from, made);
    return made;
  }
}
