// The second wasm module, compiled on first use. It holds what a chat page never needs.

import glue from './generated/inspect.js';
import inlined from './generated/inspect-inlined.js';
import type { Runtime } from './glue.ts';

let instance: Runtime | undefined;

/** The module, typed by the bindings that the caller uses. */
export function inspector<Bindings>(): Runtime & Bindings {
  instance ??= glue({
    instantiate(imports) {
      const bytes = Uint8Array.from(atob(inlined), (character) => character.charCodeAt(0));
      return new WebAssembly.Instance(new WebAssembly.Module(bytes), imports);
    },
  });
  return instance as Runtime & Bindings;
}
