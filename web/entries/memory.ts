export {
  createMemory,
  type Memory,
  type MemoryItem,
  type MemoryOptions,
  type MemoryReply,
  type MemoryRequest,
  type MemorySnapshot,
} from '../memory/memory.ts';
export { type MemoryStrings, type MemoryViewOptions, memoryUse, mountMemory } from '../memory/view.ts';
