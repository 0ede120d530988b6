'use client';

export { type RuntimeOptions, useRunglassRuntime } from '../bindings/adapters/assistant-ui/runtime.ts';
