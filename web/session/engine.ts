// One conversation in the C++ core, with JSON in place of strings.
import { construct, core, freeWith } from '../wasm/core.ts';
import type { Handle } from '../wasm/glue.ts';
import type { Patch } from './patches.ts';
import type { Effect, Transition } from './types.ts';

/** Each gives the address of its text, or 0 for none. */
interface EngineHandle extends Handle {
  fault(): number;
  feed(request: number, size: number, now: number): number;
  dispatch(action: string, now: number): number;
  pull(): number;
  save(whole: boolean): number;
  copy(): number;
  transitions(): number;
}

interface Bindings {
  inboxAddress(): number;
  inboxSize(): number;
}

/** Once disposed, it ignores every input and has no news. A text that there is none of is empty. */
export interface Engine {
  feed(bytes: Uint8Array, request: number, now: number): Effect[];
  dispatch(action: unknown, now: number): Effect[];
  pull(): Patch;
  /** Why a stored entry could not be loaded, if so. */
  fault(): string;
  /** The next stored entry, if there is news. */
  save(whole: boolean): string;
  /** The conversation as one entry, apart from those that `save` gives. */
  copy(): string;
  transitions(): Transition[];
  dispose(): void;
}

/** The core puts a request's body on a line of its own, so it is parsed only if someone reads it. */
function effectsIn(text: string): Effect[] {
  const lines = text.split('\n');
  const bodies = lines.filter((_, index) => index % 2 === 1);
  const effects: Effect[] = JSON.parse(lines.filter((_, index) => index % 2 === 0).join('null'));
  return effects.map((effect) => {
    if (effect.type !== 'fetch') return effect;
    const json = bodies.shift() as string;
    let body: typeof effect.body | undefined;
    return {
      ...effect,
      json,
      get body() {
        body ??= JSON.parse(json);
        return body as typeof effect.body;
      },
    };
  });
}

export function createEngine(options: Record<string, unknown>): Engine {
  const wasm = core<Bindings>();
  const inbox = wasm.inboxAddress();
  const inboxSize = wasm.inboxSize();
  const textAt = (address?: number) => wasm.UTF8ToString(address ?? 0);
  const listAt = <Item>(address?: number): Item[] => (address ? JSON.parse(textAt(address)) : []);
  const effectsAt = (address?: number) => (address ? effectsIn(textAt(address)) : []);
  let handle: EngineHandle | undefined = construct<EngineHandle>(wasm, 'Engine', JSON.stringify(options));

  const engine: Engine = {
    feed(bytes, request, now) {
      const effects: Effect[] = [];
      for (let start = 0; handle && start < bytes.length; start += inboxSize) {
        const piece = bytes.length > inboxSize ? bytes.subarray(start, start + inboxSize) : bytes;
        wasm.HEAPU8.set(piece, inbox);
        effects.push(...effectsAt(handle.feed(request, piece.length, now)));
      }
      return effects;
    },
    dispatch: (action, now) => effectsAt(handle?.dispatch(JSON.stringify(action), now)),
    pull: () => listAt(handle?.pull()),
    fault: () => textAt(handle?.fault()),
    save: (whole) => textAt(handle?.save(whole)),
    copy: () => textAt(handle?.copy()),
    transitions: () => listAt(handle?.transitions()),
    dispose() {
      if (handle) free();
      handle = undefined;
    },
  };
  const free = freeWith(engine, handle);
  const fault = engine.fault();
  if (fault) {
    engine.dispose();
    throw new TypeError(`Runglass: ${fault}`);
  }
  return engine;
}
