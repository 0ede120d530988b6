export interface GlueOptions {
  /** Emscripten's hook for making the instance. The build without wasm needs none. */
  instantiateWasm?(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
}

/** The script that Emscripten generates, as a function that gives the module's bindings. */
export type Glue<Bindings> = (options: GlueOptions) => Bindings;

/** An object that lives in wasm memory. */
export interface Handle {
  delete(): void;
}
