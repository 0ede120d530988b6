// What a conversation shows once its core has trapped. The core can no longer say, so this claims as little as it can.
import type { CoreFailure } from '../wasm/core.ts';
import type { Part, Snapshot } from './snapshot.ts';

const ENDED_CALLS = ['completed', 'failed', 'cancelled', 'rejected'];

function cutOff(part: Part): Part {
  if (part.type === 'tool') {
    const call = { ...part, undoable: undefined, undo: part.undo === 'running' ? ('unknown' as const) : part.undo };
    if (ENDED_CALLS.includes(part.status)) return call;
    return { ...call, status: 'cancelling', look: 'unknown', outcomeUnknown: true };
  }
  if (part.type === 'subagent') {
    const isOpen = part.status === 'running' || part.status === 'suspended';
    return { ...part, status: isOpen ? 'interrupted' : part.status, parts: part.parts.map(cutOff) };
  }
  return 'status' in part && part.status === 'streaming' ? { ...part, status: 'interrupted' } : part;
}

/** `last` is the last snapshot that the core gave, which has only its messages if it gave none. */
export function failedSnapshot(last: Partial<Snapshot>, threadId: string, { code, message }: CoreFailure): Snapshot {
  return {
    threadId,
    run: { status: 'error', allowed: [], working: false, error: { code, message, recoverable: false } },
    connection: { status: 'idle' },
    messages: (last.messages ?? []).map((message) => ({
      ...message,
      status: message.status === 'streaming' ? 'error' : message.status,
      parts: message.parts.map(cutOff),
    })),
    queue: (last.queue ?? []).map((queued) => ({ ...queued, held: true })),
    state: last.state,
    diagnostics: last.diagnostics ?? [],
  };
}
