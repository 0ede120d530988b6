// core/trust, as wasm/trust/trust_bindings.cpp exposes it. Structured values cross as JSON.
import { compile, instantiate } from '../wasm/compile.ts';
import glue from '../wasm/generated/trust.js';
import packed from '../wasm/generated/trust-packed.js';
import type { Handle, Runtime } from '../wasm/glue.ts';
import { unpack } from '../wasm/unpack.ts';

export interface ReviewHandle extends Handle {
  addRuns(log: string): string;
  addFeedback(log: string): string;
  addLabels(log: string): string;
  list(query: string): string;
  summary(): string;
}

interface Bindings {
  assess(answer: string): string;
  bindMarker(marker: string, sources: string): string;
  passageUrl(url: string, passage: string): string;
  findPassage(document: string, quote: string, claim: string): string;
  /** Below 0 past the limit. */
  editRatio(original: string, edited: string): number;
  calibrate(goldenSet: string): string;
  reduceMemory(state: string, action: string): string;
  reduceNotifications(state: string, action: string): string;
  Review: new () => ReviewHandle;
}

export interface Faults {
  count: number;
  first: { line: number; message: string }[];
}

let instance: Runtime | undefined;

/** A module of its own, compiled on first use. */
export function trustCore(): Bindings {
  instance ??= instantiate(glue, compile(unpack(packed)));
  return instance as Runtime & Bindings;
}
