/** Counts the memory of every wasm instance made from now on, which no JavaScript heap figure includes. */
export function watchWasmMemory(): () => number {
  const memories: WebAssembly.Memory[] = [];
  WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(module: WebAssembly.Module, imports?: WebAssembly.Imports) {
      super(module, imports);
      memories.push(...Object.values(this.exports).filter((value) => value instanceof WebAssembly.Memory));
    }
  };
  return () => memories.reduce((bytes, memory) => bytes + memory.buffer.byteLength, 0);
}
