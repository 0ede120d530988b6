// core/trust, as wasm/trust/trust_bindings.cpp exposes it. Structured values cross as JSON.
import { compile, instantiate } from '../../wasm/compile.ts';
import glue from '../../wasm/generated/trust.js';
import type { MainModule } from '../../wasm/generated/trust-bindings.ts';
import packed from '../../wasm/generated/trust-packed.js';
import { unpack } from '../../wasm/unpack.ts';

export type { Review as ReviewHandle } from '../../wasm/generated/trust-bindings.ts';

export interface Faults {
  count: number;
  first: { line: number; message: string }[];
}

let instance: MainModule | undefined;

/** A module of its own, compiled on first use. */
export function trustCore(): MainModule {
  instance ??= instantiate(glue, compile(unpack(packed)));
  return instance;
}
