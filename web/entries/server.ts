export { createAgentServer } from '../server/create.ts';
export type { GuardedTool, Risks } from '../server/guard.ts';
export { HttpError } from '../server/http.ts';
export type {
  AgentServer,
  AgentServerOptions,
  Events,
  NewThread,
  RemoteAgent,
  RunContext,
  RunEnd,
  ServerLimits,
  StoredThread,
  ThreadToImport,
} from '../server/options.ts';
export type { LogOptions, Logs, Losses, Page, Store } from '../server/store.ts';
export { fileStore } from '../server/stores/files.ts';
export { memoryStore } from '../server/stores/memory.ts';
export type { ThreadChange, ThreadEntry, ThreadHead, ThreadRow, ThreadTable } from '../server/threads/table.ts';
export { ToolCancelled } from '../session/errors.ts';
export type { ApprovalMode, CallAddress, CancelReply, FeedbackEvent, Operation } from '../session/options.ts';
export { needsApproval, toolApproval } from '../session/policy.ts';
