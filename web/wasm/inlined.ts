// The core with its wasm inside the JavaScript. Only what imports this file pays for those bytes.
import { compile, instantiate, OR_NOWASM } from './compile.ts';
import { offerCore } from './core.ts';
import glue from './generated/runglass.js';
import packed from './generated/runglass-packed.js';
import { unpack } from './unpack.ts';

let module: WebAssembly.Module | undefined;

function load() {
  module ??= compile(unpack(packed), OR_NOWASM);
  return instantiate(glue, module);
}

/** Call first in a function that must work when imported alone. `/slim` and `/nowasm` take precedence. */
export function fallBackToInlinedCore(): void {
  offerCore(load);
}

export function onInlinedCore<Args extends unknown[], Result>(
  call: (...args: Args) => Result,
): (...args: Args) => Result {
  return (...args) => {
    fallBackToInlinedCore();
    return call(...args);
  };
}
