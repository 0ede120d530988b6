// A snapshot's messages in assistant-ui's shapes.
import type { MessageStatus, ThreadMessageLike } from '@assistant-ui/react';
import type { Message, Part, Run, ToolPart } from '../../../session/snapshot.ts';
import { SENTENCES } from '../../../wasm/generated/vocabulary.ts';
import { cutOffWords, wasApproved, wasCutOff } from '../outcomes.ts';

type Content = Exclude<ThreadMessageLike['content'], string>[number];

function resultOf(part: ToolPart): object {
  const { status, output = null, error, preliminary, approval } = part;
  if (status === 'completed') return { result: output };
  if (status === 'failed') return { result: error ?? '', isError: true };
  if (wasCutOff(part)) return { result: cutOffWords(part), isError: true };
  if (status === 'rejected') return { result: approval?.reason ?? SENTENCES.declined, isError: true };
  return preliminary ? { result: output, isPreliminary: true } : {};
}

function approvalOf(part: ToolPart): object {
  const { id, status, approval } = part;
  if (!approval) return {};
  const { decision, prompt, reason, expired } = approval;
  const approved = wasApproved(part);
  if (decision) return approved === undefined ? {} : { approval: { id, prompt, reason, approved } };
  const closed = status !== 'awaiting_approval' && { resolution: expired ? 'expired' : 'cancelled' };
  return status === 'awaiting_input' ? {} : { approval: { id, prompt, ...closed } };
}

function contentOf(part: Part): Content[] {
  switch (part.type) {
    case 'text':
    case 'reasoning':
      return [{ type: part.type, text: part.text }];
    case 'tool': {
      const input = typeof part.input === 'string' ? { argsText: part.input } : { args: (part.input ?? {}) as never };
      const call = { type: 'tool-call', toolCallId: part.id, toolName: part.name } as const;
      return [
        {
          ...call,
          ...input,
          ...(part.inputText && { argsText: part.inputText }),
          ...resultOf(part),
          ...approvalOf(part),
          artifact: part,
        },
      ];
    }
    case 'source': {
      const { id, url, title, filename, mediaType = 'text/plain' } = part;
      if (url) return [{ type: 'source', sourceType: 'url', id, url, title }];
      return [{ type: 'source', sourceType: 'document', id, title: title ?? id, mediaType, filename }];
    }
    case 'file': {
      // Never an image part, which would load its URL unasked.
      const { data, url, mediaType: mimeType, filename } = part;
      if (data) return [{ type: 'file', data, mimeType, filename }];
      return url ? [{ type: 'file', data: url, sourceType: 'url', mimeType, filename }] : [];
    }
    case 'data':
      return [{ type: 'data', name: part.name, data: part.data }];
    case 'subagent':
      return [{ type: 'data', name: 'subagent', data: part }];
  }
}

/** Only the last message can belong to the current run, so `run` is absent for the others. */
function statusOf({ status, parts, finishReason }: Message, run?: Run): MessageStatus {
  if (status === 'done' && (finishReason === 'length' || finishReason === 'content-filter')) {
    return { type: 'incomplete', reason: finishReason };
  }
  if (status === 'done') return { type: 'complete', reason: 'stop' };
  if (status === 'streaming')
    return run?.blocker ? { type: 'requires-action', reason: 'tool-calls' } : { type: 'running' };
  // A call with no result takes its message's status, and must not look cancelled while the backend is being asked.
  const asking = parts.some((part) => part.type === 'tool' && part.status === 'cancelling' && !part.outcomeUnknown);
  if (asking) return { type: 'running' };
  if (status === 'interrupted') return { type: 'incomplete', reason: 'cancelled' };
  return { type: 'incomplete', reason: 'error', error: run?.error?.message ?? 'The answer ended with an error.' };
}

export function toThreadMessage(message: Message, run?: Run): ThreadMessageLike {
  const { id, role, parts, feedback } = message;
  const content = parts.flatMap(contentOf);
  if (role === 'system')
    return { id, role, content: content.map((part) => ('text' in part ? part.text : '')).join('\n\n') };
  // A message that a server has yet to store has a key below 0. It will get another id, and must not stay as a branch.
  if (role === 'user') return { id, role, content, metadata: { isOptimistic: message.key < 0 } };
  const type = feedback?.value === 'up' ? 'positive' : feedback?.value === 'down' ? 'negative' : undefined;
  return { id, role, content, status: statusOf(message, run), metadata: { submittedFeedback: type && { type } } };
}
