// The second wasm module, compiled on first use. It holds what a chat page never needs.

import { compile, instantiate } from './compile.ts';
import glue from './generated/inspect.js';
import type { MainModule } from './generated/inspect-bindings.ts';
import packed from './generated/inspect-packed.js';
import { unpack } from './unpack.ts';

export type * from './generated/inspect-bindings.ts';

let instance: MainModule | undefined;

export function inspector(): MainModule {
  instance ??= instantiate(glue, compile(unpack(packed)));
  return instance;
}
