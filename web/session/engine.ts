// One conversation in the C++ core, with values in place of JSON text.
import { type Conversation, openConversation, type Pieces } from '../wasm/conversation.ts';
import { type Core, CoreFailure } from '../wasm/core.ts';
import { writeAction } from './action-text.ts';
import type { Patch } from './patches.ts';
import type { Action, Effect, Transition } from './types.ts';

interface Watcher {
  /** Called before much is fed that no view has seen, so that a trap can take little from the screen. */
  pullNow(): void;
  failed(): void;
}

/** Once disposed, or once its core has trapped, it ignores every input and has no news. */
export interface Engine {
  readonly threadId: string;
  feed(bytes: Uint8Array, request: number, now: number): Effect[];
  /** `before` hears the action as the core gets it, which differs where it cannot be written as JSON. */
  dispatch(action: Action, now: number, before?: (action: unknown) => void): Effect[];
  pull(): Patch;
  /** Why a stored entry could not be loaded, or empty. */
  fault(): string;
  /** The next stored entry, or empty if there is no news. Throws once the core has trapped. */
  save(whole: boolean): string;
  /** The conversation as one entry, apart from those that `save` gives. */
  copy(): string;
  transitions(): Transition[];
  /** The bytes that the core holds for it. */
  memory(): number;
  failure(): CoreFailure | undefined;
  watch(watcher: Watcher): void;
  dispose(): void;
}

const UNSEEN_BYTES_MAX = 4 * 2 ** 20;
const ANSWERED_EFFECTS = ['fetch', 'resume', 'call', 'cancel', 'lookup', 'checkInput', 'runTool', 'undoTool'];

/** JSON has no newline of its own, so the core uses them to set parts of a result apart. */
function linesOf(pieces: Pieces): Pieces[] {
  const lines: Pieces[] = [];
  for (const piece of pieces) {
    for (const [index, part] of piece.split('\n').entries()) {
      if (index > 0 || lines.length === 0) lines.push([]);
      lines.at(-1)?.push(part);
    }
  }
  return lines;
}

/** A request's body has a line of its own. It is joined and parsed only if someone reads it. */
function effectsIn(pieces: Pieces): Effect[] {
  if (pieces.length === 0) return [];
  const lines = linesOf(pieces);
  const bodies = lines.filter((_, index) => index % 2 === 1);
  const rest = lines.filter((_, index) => index % 2 === 0).map((line) => line.join(''));
  return (JSON.parse(rest.join('null')) as Effect[]).map((effect) => {
    if (effect.type !== 'fetch') return effect;
    let text = bodies.shift() as Pieces;
    let body: typeof effect.body | undefined;
    const json = () => {
      text = [text.join('')];
      return text[0] as string;
    };
    return {
      ...effect,
      get json() {
        return json();
      },
      get body() {
        body ??= JSON.parse(json());
        return body as typeof effect.body;
      },
    };
  });
}

/** A long patch comes as several arrays, each on its line. */
const patchIn = (pieces: Pieces): Patch => linesOf(pieces).flatMap((line): Patch => JSON.parse(line.join('')));

export function createEngine(options: Record<string, unknown>, wasm?: Core): Engine {
  let conversation: Conversation | undefined = openConversation(JSON.stringify(options), wasm);
  const threadId = String(options.threadId);
  /** The effects that have had no `end` or `reply`, by id. */
  const unanswered = new Map<number, Effect['type']>();
  let failure: CoreFailure | undefined;
  let watcher: Watcher | undefined;
  let unseenBytes = 0;
  let lastPatch: Patch = [];

  function dispose(): void {
    conversation?.free();
    conversation = undefined;
  }

  /** A result that cannot be read counts as a trap too, since the core will not give it again. */
  function attempt<Result>(work: (conversation: Conversation) => Result): Result | undefined {
    try {
      return conversation && work(conversation);
    } catch (error) {
      const isFirst = !failure;
      failure ??= error instanceof CoreFailure ? error : new CoreFailure(error);
      // A trap leaves most of the state intact, so what had arrived can usually still be shown.
      if (isFirst && work !== pull) lastPatch = attempt(pull) ?? [];
      dispose();
      if (isFirst) watcher?.failed();
      return undefined;
    }
  }

  function pull(conversation: Conversation): Patch {
    unseenBytes = 0;
    return patchIn(conversation.pull());
  }

  function input(work: (conversation: Conversation) => Effect[]): Effect[] {
    const effects = attempt(work) ?? [];
    for (const effect of effects) {
      if ('id' in effect && ANSWERED_EFFECTS.includes(effect.type)) unanswered.set(effect.id, effect.type);
    }
    if (!failure) return effects;
    const aborts = [...unanswered.keys()].map((id): Effect => ({ type: 'abort', id }));
    // A backend with a cancel route works on after a closed connection. With no run id, it stops the thread's latest.
    const wasReading = [...unanswered.values()].some((type) => type === 'fetch' || type === 'resume');
    const cancels: Effect[] = wasReading && options.cancel ? [{ type: 'cancel', id: 0, threadId, runId: '' }] : [];
    unanswered.clear();
    return [...cancels, ...aborts, { type: 'wake' }, { type: 'settled' }];
  }

  function dispatch(action: Action, now: number, before?: (action: unknown) => void): Effect[] {
    if (action?.type === 'load' && typeof action.entry === 'string') {
      before?.(action);
      attempt((conversation) => conversation.load(action.entry));
      return [];
    }
    const answered = (action?.type === 'reply' || action?.type === 'end') && action.id;
    const [written, json] = writeAction(action, unanswered.get(answered || 0));
    unanswered.delete(answered || 0);
    before?.(written);
    return input((conversation) => effectsIn(conversation.dispatch(json, now)));
  }

  function stored<Result>(text: Result): Result {
    if (failure) throw failure;
    return text;
  }

  const fault = () => attempt((conversation) => conversation.fault()) ?? failure?.message ?? '';
  const optionsFault = fault();
  if (optionsFault) {
    dispose();
    throw new TypeError(`Runglass: ${optionsFault}`);
  }

  return {
    threadId,
    feed(bytes, request, now) {
      if (unseenBytes + bytes.length > UNSEEN_BYTES_MAX) watcher?.pullNow();
      unseenBytes += bytes.length;
      return input((conversation) => conversation.feed(bytes, request, now).flatMap(effectsIn));
    },
    dispatch,
    pull: () => attempt(pull) ?? lastPatch.splice(0),
    fault,
    save: (whole) => stored(attempt((conversation) => conversation.save(whole).join('')) ?? ''),
    // Joined outside the attempt: a thread too long for one string cannot be exported, but it can go on.
    copy: () => stored(attempt((conversation) => conversation.copy()) ?? []).join(''),
    transitions: () => attempt((conversation) => JSON.parse(conversation.transitions().join(''))) ?? [],
    memory: () => conversation?.memory() ?? 0,
    failure: () => failure,
    watch(given) {
      watcher = given;
    },
    dispose,
  };
}
