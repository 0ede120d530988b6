// The C++ core, made on first use from whichever build the page chose.
//
// New objects are made in the current instance, and stay in the one that they were made in. An instance is replaced
// once it has trapped, or has grown large: wasm memory never shrinks, and comes back only when a whole instance is
// collected.
import type { MainModule } from './generated/runglass-bindings.ts';
import type { Handle } from './glue.ts';

export type Core = MainModule;

const LARGE_INSTANCE_BYTES = 128 * 2 ** 20;

let chosen: (() => Core) | undefined;
let running: (() => Core) | undefined;
/** By the function that makes a build's instances. */
const current = /* @__PURE__ */ new Map<() => Core, Core>();
let collector: FinalizationRegistry<Handle> | undefined;

/** A core that is already running stays, since every build holds the same code. */
export function chooseCore(load: () => Core): void {
  chosen = load;
}

export function offerCore(fallback: () => Core): void {
  chosen ??= fallback;
}

/** The instance of a build to make a new object in. */
export function instanceOf(load: () => Core): Core {
  const known = current.get(load);
  const instance = known && known.memorySize() <= LARGE_INSTANCE_BYTES ? known : load();
  current.set(load, instance);
  return instance;
}

/** The same, for the build that the page chose. */
export function core(): Core {
  running ??= chosen;
  if (!running) throw new Error("Runglass: no wasm is loaded. With 'runglass/slim', call init(wasm) first.");
  return instanceOf(running);
}

/** The object that was being called is in an unknown state, and must only be freed. */
export class CoreFailure extends Error {
  readonly code = 'core_failed';

  constructor(cause: unknown) {
    super('Runglass ran out of memory, or failed inside.', { cause });
  }
}

/** Calls into an instance. The core throws nothing itself, so whatever comes out is a trap. */
export function callCore<Result>(instance: Core, call: () => Result): Result {
  try {
    return call();
  } catch (cause) {
    for (const [load, known] of current) if (known === instance) current.delete(load);
    throw new CoreFailure(cause);
  }
}

function free(handle: Handle): void {
  try {
    handle.delete();
  } catch {
    // Only an object that has trapped can trap here, and its owner has heard of that.
  }
}

/** Frees the handle once its owner is collected. The result frees it sooner. */
export function freeWith(owner: object, handle: Handle): () => void {
  collector ??= new FinalizationRegistry(free);
  collector.register(owner, handle, handle);
  return () => {
    if (collector?.unregister(handle)) free(handle);
  };
}
