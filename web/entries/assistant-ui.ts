'use client';

export { type RuntimeOptions, useRunglassRuntime } from '../adapters/assistant-ui/runtime.ts';
