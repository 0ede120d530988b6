/** What Emscripten's module holds besides the bindings. */
export interface Runtime {
  /** Replaced whenever the memory grows, so never keep it. */
  readonly HEAPU8: Uint8Array;
  /** Reads up to a NUL. */
  UTF8ToString(address: number): string;
}

export interface GlueOptions {
  /** The build without wasm needs none. */
  instantiate?(imports: WebAssembly.Imports): WebAssembly.Instance;
}

/** The factory that Emscripten generates. */
export type Glue = (options: GlueOptions) => Runtime;

/** An object that lives in wasm memory. */
export interface Handle {
  delete(): void;
}
