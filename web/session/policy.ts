// The risk tiers, for calls that pass through no reducer: a server's own, and those of an MCP App's view.
import type { ApprovalMode, Tool } from './options.ts';

type Declared = Pick<Tool, 'risk'>;

/** A misspelt `ask` must not mean `auto`. */
export function checkedMode(mode: ApprovalMode | undefined): ApprovalMode | undefined {
  if (mode === undefined || mode === 'auto' || mode === 'ask') return mode;
  throw new TypeError(`Runglass: the approval mode is "auto" or "ask", not ${JSON.stringify(mode)}.`);
}

export function needsApproval(tool: Declared | undefined, mode?: ApprovalMode): boolean {
  const asksForReversible = checkedMode(mode) === 'ask';
  return tool?.risk === 'reversible' ? asksForReversible : tool?.risk !== 'read';
}

/** The AI SDK's `toolApproval` option. `risks` is the table that the page gives its session as `tools`. */
export function toolApproval(risks: Record<string, Declared>, mode?: ApprovalMode) {
  return ({ toolCall }: { toolCall: { toolName: string } }) =>
    needsApproval(risks[toolCall.toolName], mode) ? ('user-approval' as const) : ('not-applicable' as const);
}
