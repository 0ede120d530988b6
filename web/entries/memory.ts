export {
  createMemory,
  type Memory,
  type MemoryItem,
  type MemoryOptions,
  type MemoryReply,
  type MemoryRequest,
  type MemorySnapshot,
} from '../features/memory/memory.ts';
export { type MemoryStrings, type MemoryViewOptions, memoryUse, mountMemory } from '../features/memory/view.ts';
