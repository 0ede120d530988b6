// The memory suite's child process, so that its heap holds nothing else.
import { createSession } from 'runglass';
import { fetchOf, toChunks } from './chunks.ts';
import { textStreams } from './streams.ts';
import { answer, tokens } from './text.ts';
import { watchWasmMemory } from './wasm-memory.ts';

const wasmBytes = watchWasmMemory();
const fetch = fetchOf(toChunks(textStreams['ai-sdk'](tokens(answer(4000))), 64));

async function megabytesAfter(sessions: number): Promise<number> {
  for (let count = 0; count < sessions; count++) {
    const session = createSession({ url: '/api/chat', fetch });
    await session.send('Question');
    session.dispose();
  }
  // Weak references hold until the event loop turns, and finalizers free more.
  for (let round = 0; round < 3; round++) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    globalThis.gc?.();
  }
  return (process.memoryUsage().heapUsed + wasmBytes()) / 1e6;
}

process.send?.([await megabytesAfter(300), await megabytesAfter(1000)], () => process.disconnect());
