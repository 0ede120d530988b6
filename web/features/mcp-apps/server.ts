// The page's connection to one MCP server, which its tools and its views share.
import type { Client, Tool as McpTool } from '@modelcontextprotocol/client';
import type { ApprovalMode, Tool } from '../../session/options.ts';
import type { ConsentOptions } from './consent.ts';

export type McpClient = Pick<Client, 'listTools' | 'readResource' | 'callTool'> &
  Partial<Pick<Client, 'listResources'>>;

export interface AppHostOptions extends ConsentOptions {
  /** By the server's name for the tool. What a server says of its own tools is not trusted, so one that is not listed always asks. */
  risks?: Record<string, Pick<Tool, 'risk'>>;
  approvalMode?: ApprovalMode;
  /** Where the app serves `sandboxPage`. Only a page with a Content Security Policy needs it. */
  sandboxUrl?: string;
}

export interface Server {
  client: McpClient;
  options: AppHostOptions;
  tools: McpTool[];
}
