// The one instance of the C++ core, made on first use from whichever build the page chose.
import type { Handle, Runtime } from './glue.ts';

let load: (() => Runtime) | undefined;
let instance: Runtime | undefined;
let collector: FinalizationRegistry<Handle> | undefined;

/** A core that is already running stays, since every build holds the same code. */
export function chooseCore(chosen: () => Runtime): void {
  load = chosen;
}

export function offerCore(fallback: () => Runtime): void {
  load ??= fallback;
}

/** The module, typed by the bindings that the caller uses. */
export function core<Bindings>(): Runtime & Bindings {
  if (!load) throw new Error("Runglass: no wasm is loaded. With 'runglass/slim', call init(wasm) first.");
  instance ??= load();
  return instance as Runtime & Bindings;
}

type Bound = (...args: unknown[]) => unknown;
const prototypes = new Map<string, Record<string, Bound>>();

/** An object of a class that wasm/light_class.hpp bound. */
export function construct<Instance extends Handle>(module: Runtime, name: string, ...args: unknown[]): Instance {
  const functions = module as unknown as Record<string, Bound>;
  let prototype = prototypes.get(name);
  if (!prototype) {
    prototype = {};
    prototypes.set(name, prototype);
    for (const [qualified, bound] of Object.entries(functions)) {
      if (!qualified.startsWith(`${name}.`)) continue;
      prototype[qualified.slice(name.length + 1)] = function (this: { address: number }, ...rest) {
        return bound(this.address, ...rest);
      };
    }
  }
  return Object.assign(Object.create(prototype), { address: functions[name]?.(...args) });
}

/** Frees the handle once its owner is collected. The result frees it sooner, and must be called at most once. */
export function freeWith(owner: object, handle: Handle): () => void {
  collector ??= new FinalizationRegistry((held) => held.delete());
  collector.register(owner, handle, handle);
  return () => {
    collector?.unregister(handle);
    handle.delete();
  };
}
