// The sentence gate's own small module, compiled on first use.
import { compile, instantiate } from './compile.ts';
import { type Core, core } from './core.ts';
import glue from './generated/gate.js';
import type { MainModule } from './generated/gate-bindings.ts';
import packed from './generated/gate-packed.js';
import { unpack } from './unpack.ts';

export type { SentenceGate } from './generated/gate-bindings.ts';

let instance: MainModule | undefined;

export function gateModule(): MainModule {
  // A page that may not compile wasm finds the gate in the JavaScript core.
  instance ??= 'SentenceGate' in core() ? (core() as Core & MainModule) : instantiate(glue, compile(unpack(packed)));
  return instance;
}
