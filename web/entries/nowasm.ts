// Importing it, even bare, moves every other entry onto the core that is compiled to JavaScript.
import { chooseCore } from '../wasm/core.ts';
import glue from '../wasm/generated/nowasm.js';

chooseCore(() => glue({}));

export * from '../api.ts';
