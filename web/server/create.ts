import type { AgentServer, AgentServerOptions } from './options.ts';
import { Server } from './server.ts';
import { fileStore } from './stores/files.ts';
import { ServerThreads } from './threads/routes.ts';

/** Wraps an agent's event stream with resume, cancel, look-up and feedback, and keeps its users' threads. */
export function createAgentServer(options: AgentServerOptions): AgentServer {
  return new Server(options, options.store ?? fileStore(), (kit, table) => new ServerThreads(kit, table));
}
