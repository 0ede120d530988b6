// The core's approval policy, for calls that pass through no reducer: a server's own, and those of an MCP App's view.
import { NEEDS_APPROVAL } from '../wasm/generated/vocabulary.ts';
import type { ApprovalMode, Tool } from './options.ts';
import type { Risk } from './snapshot.ts';

type Declared = Pick<Tool, 'risk'>;

/** A misspelt `ask` must not mean `auto`. */
export function checkedMode(mode: ApprovalMode | undefined): ApprovalMode | undefined {
  if (mode === undefined || mode === 'auto' || mode === 'ask') return mode;
  throw new TypeError(`Runglass: the approval mode is "auto" or "ask", not ${JSON.stringify(mode)}.`);
}

export function needsApproval(tool: Declared | undefined, mode?: ApprovalMode): boolean {
  const asked: readonly Risk[] = NEEDS_APPROVAL[checkedMode(mode) ?? 'auto'];
  // As in the core, a missing or misspelt risk counts as the highest.
  return asked.includes(tool?.risk === 'read' || tool?.risk === 'reversible' ? tool.risk : 'irreversible');
}

/** The AI SDK's `toolApproval` option. `risks` is the table that the page gives its session as `tools`. */
export function toolApproval(risks: Record<string, Declared>, mode?: ApprovalMode) {
  return ({ toolCall }: { toolCall: { toolName: string } }) =>
    needsApproval(risks[toolCall.toolName], mode) ? ('user-approval' as const) : ('not-applicable' as const);
}
