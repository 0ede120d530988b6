// What threads need of the rest of the kit.
import type { FeedbackEvent } from '../../session/options.ts';
import type { Hooks } from '../hooks.ts';
import type { Json } from '../http.ts';
import type { AgentServerOptions, RunContext, ServerLimits } from '../options.ts';
import type { Logs, Store } from '../store.ts';
import type { ThreadLogs } from '../thread.ts';
import type { ThreadFiles } from './files.ts';
import type { Turns } from './pace.ts';
import type { ThreadTable } from './table.ts';
import type { Usage } from './usage.ts';

/** A leader's hold on a run that it has asked for. */
export interface Steering {
  /** Aborts once the thread is deleted. */
  deleted: AbortSignal;
  /** Hears what the agent passes to `guard`. */
  guarded(...given: Parameters<RunContext['guard']>): void;
  /** The run has events for the leader, which calls `read` when it wants them. */
  pace(read: () => void): void;
  /** The run has ended and its tools have returned, so it stores nothing more. */
  over(): Promise<void>;
}

/** The kit's routes, for an owner who is known. */
export interface Kit {
  options: AgentServerOptions;
  hooks: Hooks;
  limits: ServerLimits;
  logs: ThreadLogs;
  store: Store;
  /** These two never reject. */
  run(request: Request, owner: string, body: Json, steering: Steering): Promise<Response>;
  resume(request: Request, owner: string): Promise<Response>;
  feedback(owner: string, event: FeedbackEvent): Promise<unknown>;
  /** Removes a thread's ledger, and the events and traces of its runs. */
  erase(owner: string, threadId: string): Promise<void>;
}

export interface ThreadsHost extends Kit {
  table: ThreadTable;
  /** The way to the table for a core, which needs the content of files. */
  files: ThreadFiles;
  /** By lease, the actions that other servers have passed on to its holder. */
  inboxes: Logs;
  turns: Turns;
  usage: Usage;
}
