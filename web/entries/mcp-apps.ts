export { type AppHost, type AppHostOptions, createAppHost, type McpClient } from '../mcp-apps/host.ts';
export { sandboxPage } from '../mcp-apps/sandbox.ts';
