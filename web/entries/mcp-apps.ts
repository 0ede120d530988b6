export { type AppHost, createAppHost } from '../mcp-apps/host.ts';
export { sandboxPage } from '../mcp-apps/sandbox.ts';
export type { AppHostOptions, McpClient } from '../mcp-apps/server.ts';
