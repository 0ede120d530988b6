// One MCP server's tools and views, in the shapes that a session and a chat take.
import type { Tool as McpTool } from '@modelcontextprotocol/client';
import { getToolUiResourceUri, isToolVisibilityAppOnly } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { Tool } from '../../session/options.ts';
import { checkedMode } from '../../session/policy.ts';
import type { ToolPart } from '../../session/snapshot.ts';
import type { Slot } from '../../views/dom/base/slot.ts';
import { nameForModel } from './names.ts';
import { contentForModel, restForView, textIn } from './results.ts';
import type { AppHostOptions, McpClient, Server } from './server.ts';
import { appView } from './view.ts';

export interface AppHost {
  /** For the chat's `tools` option. */
  views: Record<string, Slot<ToolPart>>;
  /** For the session's `tools` option, if the page, and not the backend, makes the model's calls. */
  tools: Record<string, Tool>;
}

function pageTool(tool: McpTool, { client, options }: Server): Tool {
  const { name, description, inputSchema } = tool;
  const hasView = Boolean(getToolUiResourceUri(tool));
  return {
    description,
    risk: options.risks?.[name]?.risk,
    // The server checks its own input.
    input: { '~standard': { validate: (value) => ({ value }), jsonSchema: { input: () => inputSchema } } },
    async run(input, { signal, keepForView }) {
      const result = await client.callTool({ name, arguments: input as Record<string, unknown> }, { signal });
      const content = contentForModel(result, hasView);
      if (hasView) keepForView?.(restForView(result, content));
      if (result.isError) throw new Error(textIn(content));
      return { content };
    },
  };
}

export async function createAppHost(client: McpClient, options: AppHostOptions = {}): Promise<AppHost> {
  checkedMode(options.approvalMode);
  const { tools } = await client.listTools();
  const server: Server = { client, options, tools };
  const offered = tools.filter((tool) => !isToolVisibilityAppOnly(tool));
  const names = offered.map(({ name }) => name);
  const views = offered.flatMap((tool) => {
    const uri = getToolUiResourceUri(tool);
    const view = uri && appView(tool, uri, server);
    // A backend that makes the calls may use either name.
    return view ? [tool.name, nameForModel(tool.name, names)].map((name) => [name, view] as const) : [];
  });
  return {
    views: Object.fromEntries(views),
    tools: Object.fromEntries(offered.map((tool) => [nameForModel(tool.name, names), pageTool(tool, server)])),
  };
}
