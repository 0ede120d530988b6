export { type AppHost, createAppHost } from '../features/mcp-apps/host.ts';
export { sandboxPage } from '../features/mcp-apps/sandbox.ts';
export type { AppHostOptions, McpClient } from '../features/mcp-apps/server.ts';
