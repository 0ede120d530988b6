// One conversation in the core, as wasm/engine_bindings.cpp binds it. Long texts cross in pieces, both ways.
import { type Core, callCore, core, freeWith } from './core.ts';

/** A text in pieces, which together may be longer than any one string can be. */
export type Pieces = string[];

/** Every method but `free` throws a `CoreFailure` if the core traps. */
export interface Conversation {
  fault(): string;
  /** Gives one result for each part of the bytes that had any effect. */
  feed(bytes: Uint8Array, request: number, now: number): Pieces[];
  dispatch(action: string, now: number): Pieces;
  load(entry: string): void;
  pull(): Pieces;
  save(whole: boolean): Pieces;
  copy(): Pieces;
  transitions(): Pieces;
  /** The bytes that it holds. */
  memory(): number;
  free(): void;
}

const PIECE_LENGTH = 2 ** 20;

// Calls never overlap, so one receiver serves every conversation.
let received: Pieces = [];
const receive = (piece: string) => void received.push(piece.slice(1));

/** The bindings can encode a string too, but take several times as long. Jest's jsdom has no TextEncoder. */
const encoded = (piece: string) => (typeof TextEncoder === 'function' ? new TextEncoder().encode(piece) : piece);

const inboxes = /* @__PURE__ */ new WeakMap<Core, [memorySize: number, view: Uint8Array]>();

/** A view of wasm memory is slow to make, and lasts only until the memory grows. */
function inboxOf(wasm: Core): Uint8Array {
  const size = wasm.memorySize();
  let inbox = inboxes.get(wasm);
  if (inbox?.[0] !== size) {
    inbox = [size, wasm.inbox()];
    inboxes.set(wasm, inbox);
  }
  return inbox[1];
}

export function openConversation(options: string, wasm = core()): Conversation {
  Object.assign(wasm, { receive });
  const handle = callCore(wasm, () => new wasm.Conversation());

  function call(work: () => void): Pieces {
    const result = received;
    try {
      callCore(wasm, work);
      return result;
    } finally {
      received = [];
    }
  }

  /** Hands over all but the last piece, and gives that. */
  function staged(text: string) {
    let start = 0;
    while (text.length - start > PIECE_LENGTH) {
      const splitsPair = (text.codePointAt(start + PIECE_LENGTH - 1) as number) > 0xffff;
      const end = start + PIECE_LENGTH - Number(splitsPair);
      handle.stage(encoded(text.slice(start, end)));
      start = end;
    }
    return encoded(text.slice(start));
  }

  const conversation: Conversation = {
    fault: () => callCore(wasm, () => handle.fault()),
    feed(bytes, request, now) {
      const results: Pieces[] = [];
      for (let start = 0; start < bytes.length; ) {
        const result = call(() => {
          const inbox = inboxOf(wasm);
          const part = bytes.subarray(start, start + inbox.length);
          inbox.set(part);
          start += part.length;
          handle.feed(request, part.length, now);
        });
        if (result.length > 0) results.push(result);
      }
      return results;
    },
    dispatch: (action, now) => call(() => handle.dispatch(staged(action), now)),
    load: (entry) => void call(() => handle.load(staged(entry))),
    pull: () => call(() => handle.pull()),
    save: (whole) => call(() => handle.save(whole)),
    copy: () => call(() => handle.copy()),
    transitions: () => call(() => handle.transitions()),
    memory: () => handle.memory(),
    // Every method holds `call`, so it lives for as long as any of them can be used.
    free: freeWith(call, handle),
  };
  try {
    call(() => handle.open(staged(options)));
  } catch (failure) {
    conversation.free();
    throw failure;
  }
  return conversation;
}
