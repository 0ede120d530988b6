declare module '@jitl/quickjs-wasmfile-release-sync/wasm' {
  const url: string;
  export default url;
}
