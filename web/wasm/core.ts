// The one instance of the C++ core, compiled on first use.

import inlined from './generated/inlined.js';
import glue from './generated/runglass.js';
import type { Handle, Runtime } from './glue.ts';

let instance: Runtime | undefined;
let collector: FinalizationRegistry<Handle> | undefined;

function inlinedBytes(): Uint8Array<ArrayBuffer> {
  const text = atob(inlined);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** The module, typed by the bindings that the caller uses. */
export function core<Bindings>(): Runtime & Bindings {
  instance ??= glue({
    instantiate: (imports) => new WebAssembly.Instance(new WebAssembly.Module(inlinedBytes()), imports),
  });
  return instance as Runtime & Bindings;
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
