export { createAgentServer } from '../server/create.ts';
export { type GuardedTool, ToolCancelled } from '../server/guard.ts';
export { HttpError } from '../server/http.ts';
export type { AgentServer, AgentServerOptions, Events, RunContext, RunEnd, ServerLimits } from '../server/options.ts';
export type { LogOptions, Logs, Page, Store } from '../server/store.ts';
export { fileStore } from '../server/stores/files.ts';
export { memoryStore } from '../server/stores/memory.ts';
export type { CallAddress, CancelReply, FeedbackEvent, Operation } from '../session/options.ts';
