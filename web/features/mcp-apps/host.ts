// One MCP server's tools and views, in the shapes that a session and a chat take.
import type { Tool as McpTool } from '@modelcontextprotocol/client';
import { getToolUiResourceUri, isToolVisibilityAppOnly } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { Tool } from '../../session/options.ts';
import { checkedMode } from '../../session/policy.ts';
import type { ToolPart } from '../../session/snapshot.ts';
import type { Slot } from '../../views/dom/base/slot.ts';
import type { AppHostOptions, McpClient, Server } from './server.ts';
import { appView, textIn } from './view.ts';

export interface AppHost {
  /** For the chat's `tools` option. */
  views: Record<string, Slot<ToolPart>>;
  /** For the session's `tools` option, if the page, and not the backend, makes the model's calls. */
  tools: Record<string, Tool>;
}

function pageTool({ name, description, inputSchema }: McpTool, { client, options, results }: Server): Tool {
  return {
    description,
    risk: options.risks?.[name]?.risk,
    // The server checks its own input.
    input: { '~standard': { validate: (value) => ({ value }), jsonSchema: { input: () => inputSchema } } },
    async run(input, { signal, toolCallId }) {
      const result = await client.callTool({ name, arguments: input as Record<string, unknown> }, { signal });
      const { content, structuredContent, isError, _meta } = result;
      if (_meta) results.set(toolCallId, result);
      if (isError) throw new Error(textIn(content));
      return { content, structuredContent };
    },
  };
}

export async function createAppHost(client: McpClient, options: AppHostOptions = {}): Promise<AppHost> {
  checkedMode(options.approvalMode);
  const { tools } = await client.listTools();
  const server: Server = { client, options, tools, results: new Map() };
  const offered = tools.filter((tool) => !isToolVisibilityAppOnly(tool));
  const views = offered.flatMap((tool) => {
    const uri = getToolUiResourceUri(tool);
    return uri ? [[tool.name, appView(tool, uri, server)] as const] : [];
  });
  return {
    views: Object.fromEntries(views),
    tools: Object.fromEntries(offered.map((tool) => [tool.name, pageTool(tool, server)])),
  };
}
