import type { Glue } from './glue.ts';

/** Tells a ban on all wasm from a fault in one module, in any browser's wording. */
function isWasmAllowed(): boolean {
  try {
    return Boolean(new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)));
  } catch {
    return false;
  }
}

/** `otherFix` follows the advice to change the policy. */
export function compile(bytes: BufferSource, otherFix = ''): WebAssembly.Module {
  try {
    return new WebAssembly.Module(bytes);
  } catch (cause) {
    const problem = isWasmAllowed()
      ? 'the wasm did not compile. Check that the file is wasm, and not an error page.'
      : 'WebAssembly may not be compiled here. If the page has a Content Security Policy, ' +
        `add 'wasm-unsafe-eval' to its script-src${otherFix}.`;
    throw new Error(`Runglass: ${problem}`, { cause });
  }
}

export const OR_NOWASM = ", or import from 'runglass/nowasm'";

export function instantiate<Bindings>(glue: Glue<Bindings>, module: WebAssembly.Module): Bindings {
  // Emscripten calls the hook at once, but inside a promise, which would swallow an error.
  const errors: unknown[] = [];
  const bindings = glue({
    instantiateWasm(imports, receive) {
      try {
        receive(new WebAssembly.Instance(module, imports));
      } catch (error) {
        errors.push(error);
      }
    },
  });
  if (errors.length > 0) throw errors[0];
  return bindings;
}
