// The sentence gate's own small module, compiled on first use.
import { compile, instantiate } from './compile.ts';
import { core } from './core.ts';
import glue from './generated/gate.js';
import packed from './generated/gate-packed.js';
import type { Runtime } from './glue.ts';
import { unpack } from './unpack.ts';

let instance: Runtime | undefined;

export function gateModule(): Runtime {
  // A page that may not compile wasm finds the gate in the JavaScript core.
  instance ??= 'SentenceGate' in core() ? core() : instantiate(glue, compile(unpack(packed)));
  return instance;
}
