// The tools and the approval mode of a thread, as its agent and its devices have declared them.
import type { DeviceSetup } from '../../features/threads/remote/contract.ts';
import type { GuardedTool, Risks } from '../guard.ts';

/** By name, what the agent's `guard` has said of each tool, and whether reversible ones wait for approval. */
export interface Tiers {
  tools: Record<string, { risk?: string; executes?: boolean }>;
  asks?: boolean;
}

/** The same, from the devices that have acted in the current turn. */
export interface PageTools {
  tools: Record<string, unknown>;
  asks?: boolean;
}

export function withGuarded(
  before: Tiers,
  tools: Record<string, GuardedTool>,
  risks: Risks = {},
  mode?: string,
): Tiers {
  const known = new Map(Object.entries(before.tools));
  for (const name of new Set([...Object.keys(tools), ...Object.keys(risks)])) {
    const executes = Object.hasOwn(tools, name) ? Boolean(tools[name]?.execute) : known.get(name)?.executes;
    known.set(name, { risk: risks[name]?.risk, executes });
  }
  return { tools: Object.fromEntries(known), asks: mode === 'ask' };
}

/** A device that joins a turn adds to what the turn began with, and takes nothing away. */
export function withDevice(before: PageTools | undefined, { tools = {}, approvalMode }: DeviceSetup): PageTools {
  const known = new Map(Object.entries(before?.tools ?? {}));
  for (const [name, tool] of Object.entries(tools)) known.set(name, { ...Object(tool), ...Object(known.get(name)) });
  return { tools: Object.fromEntries(known), ...((before?.asks || approvalMode === 'ask') && { asks: true }) };
}
