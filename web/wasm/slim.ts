import { compile, instantiate, OR_NOWASM } from './compile.ts';
import { chooseCore } from './core.ts';
import glue from './generated/runglass.js';
import stamp from './generated/stamp.js';

/** Takes `runglass/wasm/PROTOCOL.wasm` or `runglass/runglass.wasm`, as bytes or compiled. Call it once, first. */
export function init(wasm: BufferSource | (WebAssembly.Module & object)): void {
  // By tag, as a test runner's realm has classes of its own.
  const kind = Object.prototype.toString.call(wasm).slice('[object '.length, -1);
  const isBytes = ArrayBuffer.isView(wasm) || kind === 'ArrayBuffer';
  if (!isBytes && kind !== 'WebAssembly.Module') {
    throw new TypeError(`Runglass: init() takes the wasm's bytes or a WebAssembly.Module, but got: ${kind}.`);
  }
  const module = isBytes ? compile(wasm as BufferSource, OR_NOWASM) : wasm;
  // The glue fits one build alone, and a cached file easily outlives an upgrade.
  if (WebAssembly.Module.customSections(module, stamp).length === 0) {
    throw new Error('Runglass: this wasm is from another version. Use a file of the installed one.');
  }
  chooseCore(() => instantiate(glue, module));
}
