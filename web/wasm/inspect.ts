// The second wasm module, compiled on first use. It holds what a chat page never needs.

import { compile, instantiate } from './compile.ts';
import glue from './generated/inspect.js';
import packed from './generated/inspect-packed.js';
import type { Runtime } from './glue.ts';
import { unpack } from './unpack.ts';

let instance: Runtime | undefined;

/** The module, typed by the bindings that the caller uses. */
export function inspector<Bindings>(): Runtime & Bindings {
  instance ??= instantiate(glue, compile(unpack(packed)));
  return instance as Runtime & Bindings;
}
