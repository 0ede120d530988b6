// Between a thread's messages and an agent's: a prompt from the last one, and a thread from a session's replay.
import type * as acp from '@agentclientprotocol/sdk';
import { errorOf } from '../../web/server/dialects/dialect.ts';
import { HttpError, type Json, objectsIn, randomId } from '../../web/server/http.ts';
import { type Call, Calls, textOf } from './call.ts';

const CONTINUE = 'Continue from where your answer was cut off.';
const RECAP_LENGTH_MAX = 200_000;
const REPLAYED =
  'Loaded from the agent. Each status above is its own word, which may be wrong for a call that was stopped.';

function fileBlock({ url, mediaType, filename = 'attachment' }: Json, can: acp.PromptCapabilities): acp.ContentBlock {
  const data = /^data:[^,]*;base64,(.*)$/s.exec(url)?.[1];
  const uri = `attachment:${encodeURIComponent(filename)}`;
  if (data === undefined) return { type: 'resource_link', uri: url, name: filename };
  if (can.image && mediaType.startsWith('image/')) return { type: 'image', data, mimeType: mediaType };
  if (can.audio && mediaType.startsWith('audio/')) return { type: 'audio', data, mimeType: mediaType };
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(Buffer.from(data, 'base64'));
    if (can.embeddedContext) return { type: 'resource', resource: { uri, mimeType: mediaType, text } };
    return { type: 'text', text: `${filename}:\n${text}` };
  } catch {
    if (can.embeddedContext) return { type: 'resource', resource: { uri, mimeType: mediaType, blob: data } };
    throw new HttpError(415, 'file_refused', `This agent takes no file such as ${filename}.`);
  }
}

export function promptOf(messages: Json[], can: acp.PromptCapabilities = {}): acp.ContentBlock[] {
  const last = messages.at(-1);
  if (last?.role !== 'user') return [{ type: 'text', text: CONTINUE }];
  return objectsIn(last.parts).flatMap((part): acp.ContentBlock | [] => {
    if (part.type === 'text') return { type: 'text', text: part.text };
    return part.type === 'file' ? fileBlock(part, can) : [];
  });
}

/** The thread so far, for a session that does not have it. Each call has the outcome that the thread gives it. */
export function recapOf(messages: Json[]): acp.ContentBlock {
  const lines = messages.flatMap(({ role, parts }) =>
    objectsIn(parts).flatMap(({ type, text, toolCallId, input, state, errorText }) => {
      if (type === 'text') return `${role}: ${text}`;
      const outcome = errorText ?? (state === 'output-available' ? 'completed' : 'declined');
      return toolCallId ? `${type} ${JSON.stringify(input)}: ${outcome}` : [];
    }),
  );
  const text = `The conversation so far:\n\n${lines.join('\n\n').slice(-RECAP_LENGTH_MAX)}`;
  return { type: 'resource', resource: { uri: 'attachment:conversation.txt', mimeType: 'text/plain', text } };
}

function partOf(call: Call): Json {
  const result = call.hasEnded ? call.result() : { errorText: errorOf({ toolCallId: call.id, status: 'unknown' }) };
  const state = 'output' in result ? 'output-available' : 'output-error';
  return { type: `tool-${call.name}`, toolCallId: call.id, title: call.label(), input: call.input(), state, ...result };
}

export function messagesOf(updates: acp.SessionUpdate[]): Json[] {
  const messages: { id: string; role: string; parts: Json[] }[] = [];
  const calls = new Calls();
  const cards = new Map<Call, Json>();
  let messageId: string | null | undefined;

  function partsOf(role: string, isNew = false): Json[] {
    if (isNew || messages.at(-1)?.role !== role) messages.push({ id: randomId(), role, parts: [] });
    return messages.at(-1)?.parts ?? [];
  }

  function write(role: string, type: string, chunk: acp.ContentChunk): void {
    const isNext = Boolean(chunk.messageId && chunk.messageId !== messageId);
    messageId = chunk.messageId;
    const parts = partsOf(role, isNext && role === 'user');
    const last = parts.at(-1);
    if (last?.type === type && !isNext) last.text += textOf(chunk.content);
    else parts.push({ type, text: textOf(chunk.content) });
  }

  for (const update of updates) {
    if (update.sessionUpdate === 'user_message_chunk') write('user', 'text', update);
    if (update.sessionUpdate === 'agent_message_chunk') write('assistant', 'text', update);
    if (update.sessionUpdate === 'agent_thought_chunk') write('assistant', 'reasoning', update);
    if (update.sessionUpdate !== 'tool_call' && update.sessionUpdate !== 'tool_call_update') continue;
    const call = calls.take(update, update.sessionUpdate === 'tool_call');
    if (cards.has(call)) continue;
    const card = {};
    cards.set(call, card);
    partsOf('assistant').push(card);
  }
  for (const [call, card] of cards) Object.assign(card, partOf(call));
  if (cards.size > 0) {
    messages
      .findLast(({ role }) => role === 'assistant')
      ?.parts.push({ type: 'data-notice', data: { text: REPLAYED } });
  }
  return messages;
}
