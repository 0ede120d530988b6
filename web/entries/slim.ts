export * from '../api.ts';
export { init } from '../wasm/slim.ts';
