// The build of the core that leads threads. It is compiled when a thread is first used.
import { compile, instantiate, OR_NOWASM } from './compile.ts';
import { type Core, core, instanceOf } from './core.ts';
import glue from './generated/server.js';
import packed from './generated/server-packed.js';
import { unpack } from './unpack.ts';

let module: WebAssembly.Module | undefined;
let refusal: unknown;

function load(): Core {
  module ??= compile(unpack(packed), OR_NOWASM);
  return instantiate(glue, module);
}

/** On a host that compiles no wasm, it is the build of `runglass/nowasm`, if the app has imported that. */
export function serverCore(): Core {
  try {
    if (!refusal) return instanceOf(load);
  } catch (error) {
    if (module) throw error;
    refusal = error;
  }
  try {
    return core();
  } catch {
    throw refusal;
  }
}
