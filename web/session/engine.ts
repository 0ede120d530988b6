// One conversation in the C++ core, with JSON in place of strings.
import { construct, core, freeWith } from '../wasm/core.ts';
import type { Handle } from '../wasm/glue.ts';
import type { Patch } from './patches.ts';
import type { Effect, Transition } from './types.ts';

interface EngineHandle extends Handle {
  fault(): string;
  feed(request: number, size: number, now: number): string;
  dispatch(action: string, now: number): string;
  pull(): string;
  save(whole: boolean): string;
  copy(): string;
  transitions(): string;
}

interface Bindings {
  inboxAddress(): number;
  inboxSize(): number;
}

/** Once disposed, it ignores every input and has no news. */
export interface Engine {
  feed(bytes: Uint8Array, request: number, now: number): Effect[];
  dispatch(action: unknown, now: number): Effect[];
  pull(): Patch;
  /** Why a stored entry could not be loaded, if so. */
  fault(): string | undefined;
  /** The next stored entry, if there is news. */
  save(whole: boolean): string | undefined;
  /** The conversation as one entry, apart from those that `save` gives. */
  copy(): string | undefined;
  transitions(): Transition[];
  dispose(): void;
}

const listIn = <Item>(json: string | undefined): Item[] => (json ? JSON.parse(json) : []);

export function createEngine(options: Record<string, unknown>): Engine {
  const wasm = core<Bindings>();
  const inbox = wasm.inboxAddress();
  const inboxSize = wasm.inboxSize();
  let handle: EngineHandle | undefined = construct<EngineHandle>(wasm, 'Engine', JSON.stringify(options));

  const engine: Engine = {
    feed(bytes, request, now) {
      const effects: Effect[] = [];
      for (let start = 0; handle && start < bytes.length; start += inboxSize) {
        const piece = bytes.length > inboxSize ? bytes.subarray(start, start + inboxSize) : bytes;
        wasm.HEAPU8.set(piece, inbox);
        effects.push(...listIn<Effect>(handle.feed(request, piece.length, now)));
      }
      return effects;
    },
    dispatch: (action, now) => listIn(handle?.dispatch(JSON.stringify(action), now)),
    pull: () => listIn(handle?.pull()),
    fault: () => handle?.fault(),
    save: (whole) => handle?.save(whole),
    copy: () => handle?.copy(),
    transitions: () => listIn(handle?.transitions()),
    dispose() {
      if (handle) free();
      handle = undefined;
    },
  };
  const free = freeWith(engine, handle);
  const fault = handle.fault();
  if (fault) {
    engine.dispose();
    throw new TypeError(`Runglass: ${fault}`);
  }
  return engine;
}
